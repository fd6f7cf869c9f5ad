package dev.quorate.server;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.SettingsAudit;
import dev.quorate.node.replica.LiveNode;
import dev.quorate.node.replica.NodeRuntime;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.node.role.Role;
import dev.quorate.storage.Disk;
import dev.quorate.storage.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a node on real threads, sockets and files, and opens it again for repair if it finds its files damaged. */
public final class Server implements AutoCloseable {
    private static final long FULL_DISK_RETRY_NANOS = 1_000_000_000;
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    private final NodeSettings settings;
    private final Function<Node, List<Role>> reporters;
    private final ReopenRule reopenRule = new ReopenRule();
    private final CompletableFuture<Void> termination = new CompletableFuture<>();
    private volatile @Nullable LiveNode live;
    private volatile boolean closing;
    private List<Role> roles = List.of();

    private Server(NodeSettings settings, Function<Node, List<Role>> reporters) {
        this.settings = settings;
        this.reporters = reporters;
    }

    /**
     * Returns once the listeners are open. While the disk is full it waits; any other failure leaves nothing running.
     *
     * @param reporters makes roles that only watch the node, and so start before its own and stop after them. The caller
     *     brings them because JMX names and an HTTP port belong to a process, which an embedded node does not own.
     */
    public static Server start(NodeSettings settings, Function<Node, List<Role>> reporters) {
        for (SettingsAudit.Ignored ignored : SettingsAudit.ignored(settings.raw())) {
            if (ignored.kind() != SettingsAudit.Kind.BROKER_ONLY) {
                LOG.warn("The setting {} has no effect. {}", ignored.key(), ignored.reason());
            }
        }
        var server = new Server(settings, reporters);
        server.open();
        return server;
    }

    private synchronized void open() {
        LiveNode opened = LiveNode.start(settings, Disk.real(), Clock.SYSTEM, this::openWhenThereIsRoom, node -> {
            roles = new ArrayList<>(reporters.apply(node));
            roles.addAll(Assembly.roles(node));
            return roles;
        });
        live = opened;
        LOG.info(
                "Node {} of cluster {} has started in {}",
                settings.nodeId(),
                opened.node().clusterId(),
                settings.directories().metadataDir());
        opened.termination().whenComplete((ignored, failure) -> onNodeStopped(failure));
    }

    private NodeRuntime openWhenThereIsRoom(Platform platform) {
        for (boolean first = true; ; first = false) {
            try {
                return Assembly.open(settings, platform);
            } catch (StorageException e) {
                if (e.kind() != StorageException.Kind.FULL
                        || closing
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                if (first) {
                    LOG.error("{}. This node starts as soon as there is room.", e.getMessage());
                }
                LockSupport.parkNanos(FULL_DISK_RETRY_NANOS);
            }
        }
    }

    private void onNodeStopped(@Nullable Throwable failure) {
        if (failure == null) {
            termination.complete(null);
        } else if (!closing && reopenRule.reopensAfter(failure, Clock.SYSTEM.monotonicMs())) {
            // This is one of the node's own threads, which reopening has to end.
            new Thread(this::reopen, "quorate-reopen").start();
        } else {
            termination.completeExceptionally(failure);
        }
    }

    private synchronized void reopen() {
        try {
            live().close();
            if (!closing) {
                open();
                return;
            }
        } catch (RuntimeException | Error failure) {
            if (!closing) {
                termination.completeExceptionally(failure);
            }
        }
        termination.complete(null);
    }

    private LiveNode live() {
        return Objects.requireNonNull(live);
    }

    /** The node that runs now. Reopening replaces it, and this waits for that. */
    public synchronized Node node() {
        return live().node();
    }

    /** The roles of {@link #node}. */
    public synchronized List<Role> roles() {
        return List.copyOf(roles);
    }

    /** Completes when the server has stopped for good, and fails with the cause if it had to. Call {@link #close} either way. */
    public CompletableFuture<Void> termination() {
        return termination;
    }

    /** Stops the node at once, as a crash would, even in the middle of {@link #close}. Any thread may call. */
    public void halt(String reason) {
        closing = true;
        live().node().fail(reason);
    }

    /** Stops the node cleanly if it still runs, and ends its threads. Not for one of those threads to call. */
    @Override
    public void close() {
        closing = true;
        synchronized (this) {
            live().close();
        }
        termination.exceptionally(reportedByTermination -> null).join();
    }
}
