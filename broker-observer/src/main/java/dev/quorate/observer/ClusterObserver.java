package dev.quorate.observer;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Keeps a live copy of a cluster's metadata in this process, by tailing the log of its Quorate or Apache Kafka
 * controllers. It rides out failovers and outages by itself. Any thread may use it.
 *
 * <pre>{@code
 * try (ClusterObserver observer = ClusterObserver.open("controller-1:9093,controller-2:9093")) {
 *     observer.view().partition("orders", 0).ifPresent(partition -> System.out.println(partition.leader()));
 * }
 * }</pre>
 */
public final class ClusterObserver implements AutoCloseable {
    private final ObserverRole role;
    private final Runnable release;
    private final AtomicBoolean closed = new AtomicBoolean();

    ClusterObserver(ObserverRole role, Runnable release) {
        this.role = role;
        this.release = release;
    }

    ObserverRole role() {
        return role;
    }

    /**
     * Opens an observer with the default options, and returns once it has caught up.
     *
     * @param controllers {@code HOST:PORT} of one or more controllers, with commas between them
     * @throws ObserverException if it has not caught up within 30 seconds
     */
    public static ClusterObserver open(String controllers) {
        return builder(controllers).open();
    }

    /**
     * Returns a builder, for security settings, a lasting directory or a registration as a broker.
     *
     * @param controllers {@code HOST:PORT} of one or more controllers, with commas between them
     */
    public static ObserverBuilder builder(String controllers) {
        return new ObserverBuilder(controllers);
    }

    /** Returns the cluster's id. */
    public String clusterId() {
        return role.node().clusterId();
    }

    /** Returns the newest view, without waiting. While no controller answers, and after closing, that is the last one. */
    public ClusterView view() {
        return role.feed().latest();
    }

    /**
     * Returns a view that holds every write that was acknowledged, to anyone, before this call. It waits for up to
     * {@code request.timeout.ms}, by default 30 seconds.
     *
     * @throws ObserverException if no active controller answers in time, or the thread is interrupted
     */
    public ClusterView sync() {
        return Waits.await(role.sync());
    }

    /** As {@link #sync}, without blocking. A failure is an {@link ObserverException}. */
    public CompletableFuture<ClusterView> syncAsync() {
        return Waits.handOut(role.sync());
    }

    /**
     * Returns how long ago the view was last known to be complete. On a healthy cluster that is under a second, idle or
     * not. It grows while this process is cut off or the quorum is down.
     */
    public Duration staleness() {
        return role.staleness();
    }

    /**
     * Calls the listener with the current view, and then with each later change in the order of the log.
     *
     * @throws ObserverException if this observer has stopped
     */
    public Subscription subscribe(Consumer<Update> listener) {
        return role.feed().subscribe(Objects.requireNonNull(listener), () -> {});
    }

    /** Returns a stage that completes on closing, or fails with an {@link ObserverException} if the observer had to stop. */
    public CompletionStage<Void> termination() {
        return Waits.handOut(role.waits().termination());
    }

    /** Stops tailing, gives listeners up to ten seconds for their backlogs, and ends the observer's threads. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            release.run();
            role.feed().drain();
        }
    }
}
