package dev.quorate.observer;

import dev.quorate.node.catalog.acl.AclRules;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Replica;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Turns the replica's images into views, and hands each to every subscription. */
final class ViewFeed implements Replica.Listener {
    private static final long DRAIN_SECONDS = 10;

    private final AclRules aclRules;
    private final ClusterView empty;
    private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
    private volatile ClusterView latest;
    private boolean ended;

    ViewFeed(AclRules aclRules) {
        this.aclRules = aclRules;
        empty = new ClusterView(Committed.NOTHING, aclRules);
        latest = empty;
    }

    ClusterView latest() {
        return latest;
    }

    @Override
    public boolean needsEveryBatch() {
        return true;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A batch that changes nothing leaves the very same image.
    public synchronized void onCommitted(Committed committed, boolean skippedHistory) {
        boolean changed = committed.image() != latest.image;
        latest = new ClusterView(committed, aclRules);
        if (changed || skippedHistory) {
            for (Subscription subscription : subscriptions) {
                subscription.offer(latest, skippedHistory);
            }
        }
    }

    /** @param last runs on the listener's thread after its last update */
    synchronized Subscription subscribe(Consumer<Update> listener, Runnable last) {
        if (ended) {
            throw new ObserverException("This observer has stopped. Open another.");
        }
        var subscription = new Subscription(empty, HeapRule.ofThisProcess().heapBytes() / 8, listener, finished -> {
            last.run();
            subscriptions.remove(finished);
        });
        subscription.offer(latest, /* replacesHistory= */ true);
        subscriptions.add(subscription);
        subscription.start();
        return subscription;
    }

    synchronized void end() {
        ended = true;
        subscriptions.forEach(Subscription::endAfterBacklog);
    }

    /** Gives listeners a while to finish their backlogs, and drops the rest. */
    void drain() {
        long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(DRAIN_SECONDS);
        try {
            for (Subscription subscription : subscriptions) {
                subscription.awaitEnd(deadlineNanos);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        subscriptions.forEach(Subscription::close);
    }
}
