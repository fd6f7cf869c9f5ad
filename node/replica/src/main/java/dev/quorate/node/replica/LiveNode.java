package dev.quorate.node.replica;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.ThreadLoop;
import dev.quorate.node.foundation.loop.Turns;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.node.role.Role;
import dev.quorate.node.transport.NettyNetwork;
import dev.quorate.node.transport.security.Credentials;
import dev.quorate.storage.Disk;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A node on real threads, sockets and files. */
public final class LiveNode implements AutoCloseable {
    private final NettyNetwork network;
    private final List<ThreadLoop> workers = new ArrayList<>();
    private final Platform platform;
    private volatile @Nullable NodeRuntime runtime;
    private boolean released;

    private LiveNode(NodeSettings settings, Disk disk, Clock clock) {
        // An embedded node may dial before it has opened, to learn the cluster's id.
        network = NettyNetwork.forNode(
                settings,
                Credentials.of(
                        () -> runtime == null
                                ? MetadataImage.EMPTY
                                : node().replica().credentials(),
                        () -> runtime != null && node().replica().committed() != null),
                this::fail);
        platform = new Platform(
                clock,
                network.loop(),
                own(new ThreadLoop("quorate-state", this::fail, new Turns("quorate-state", clock))),
                worker("quorate-disk"),
                worker("quorate-mark"),
                worker("quorate-background"),
                worker("quorate-queries"),
                disk,
                network,
                new SecureRandom());
    }

    /**
     * Returns once the listeners are open. A failure leaves nothing running.
     *
     * @param open opens the node's directory on the platform that it is given
     * @param roles makes the node's roles, in the order in which they start
     */
    public static LiveNode start(
            NodeSettings settings,
            Disk disk,
            Clock clock,
            Function<Platform, NodeRuntime> open,
            Function<Node, List<? extends Role>> roles) {
        var server = new LiveNode(settings, disk, clock);
        try {
            NodeRuntime opened = open.apply(server.platform);
            server.runtime = opened;
            opened.start(roles.apply(opened.node()));
            return server;
        } catch (RuntimeException e) {
            server.release();
            throw e;
        }
    }

    private ThreadLoop worker(String name) {
        return own(new ThreadLoop(name, this::fail));
    }

    private ThreadLoop own(ThreadLoop worker) {
        workers.add(worker);
        return worker;
    }

    private void fail(Throwable cause) {
        Objects.requireNonNull(runtime).fail(cause);
    }

    public Node node() {
        return Objects.requireNonNull(runtime).node();
    }

    /** Completes when the node has stopped, and fails with the cause if it had to. Call {@link #close} either way. */
    public CompletableFuture<Void> termination() {
        return Objects.requireNonNull(runtime).termination();
    }

    /** Stops the node cleanly if it still runs, and ends its threads. Not for one of those threads to call. */
    @Override
    public void close() {
        Objects.requireNonNull(runtime)
                .stop()
                .exceptionally(reportedByTermination -> null)
                .join();
        release();
    }

    private synchronized void release() {
        if (!released) {
            released = true;
            network.close();
            workers.forEach(ThreadLoop::close);
            NodeRuntime opened = runtime;
            if (opened != null) {
                opened.release();
            }
        }
    }
}
