package dev.quorate.embedded;

import dev.quorate.broker.ScratchDirectory;
import dev.quorate.node.foundation.settings.Roles;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Node;
import dev.quorate.storage.Uuids;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Real Quorate controllers and brokers in this JVM, on free loopback ports and a temporary directory. Kafka's admin
 * client and Quorate's observer can use it. Its brokers store no messages.
 *
 * <pre><code>
 * &#64;AutoClose
 * static final EmbeddedCluster CLUSTER = EmbeddedCluster.start();
 * </code></pre>
 */
public final class EmbeddedCluster implements AutoCloseable {
    private static final int FIRST_BROKER_ID = 101;
    private static final long PATIENCE_SECONDS = 60;
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final String clusterId = Uuids.text(UUID.randomUUID()).replace('-', 'q');
    private final ScratchDirectory directory = new ScratchDirectory("quorate-cluster-");
    private final List<EmbeddedNode> nodes = new CopyOnWriteArrayList<>();
    private volatile boolean closed;
    private boolean deleted;

    /** The size and the settings of a cluster. */
    public static final class Builder {
        private final Map<String, String> settings = new HashMap<>();
        private int controllers = 1;
        private int brokers = 1;

        private Builder() {}

        /** Sets the number of controllers, whose ids start at 1. The default is one. */
        public Builder controllers(int count) {
            if (count < 1 || count >= FIRST_BROKER_ID) {
                throw new IllegalArgumentException("A cluster cannot have " + count + " controllers. Choose 1 to 100.");
            }
            controllers = count;
            return this;
        }

        /** Sets the number of brokers, whose ids start at 101. The default is one, and none is allowed. */
        public Builder brokers(int count) {
            if (count < 0) {
                throw new IllegalArgumentException("A cluster cannot have " + count + " brokers. Choose 0 or more.");
            }
            brokers = count;
            return this;
        }

        /** Gives every node a setting, such as {@code authorizer.class.name}. Ids, listeners and directories are fixed. */
        public Builder set(String key, String value) {
            settings.put(key, value);
            return this;
        }

        /** Starts the cluster, and returns once it has a leader and every broker is live. */
        public EmbeddedCluster start() {
            var cluster = new EmbeddedCluster();
            try {
                cluster.launch(this);
                return cluster;
            } catch (RuntimeException e) {
                cluster.close();
                throw e;
            }
        }
    }

    private EmbeddedCluster() {}

    /** Starts one controller and one broker. */
    public static EmbeddedCluster start() {
        return builder().start();
    }

    /** Returns a builder, for more nodes or for settings. */
    public static Builder builder() {
        return new Builder();
    }

    private synchronized void launch(Builder plan) {
        for (int i = 0; i < plan.controllers; i++) {
            nodes.add(new EmbeddedNode(1 + i, Roles.CONTROLLER, directory.path()));
        }
        for (int i = 0; i < plan.brokers; i++) {
            nodes.add(new EmbeddedNode(FIRST_BROKER_ID + i, Roles.BROKER, directory.path()));
        }
        String voters = join(Roles.CONTROLLER, node -> node.id + "@" + node.address());
        nodes.forEach(node -> node.format(clusterId, voters, plan.settings));
        nodes.forEach(EmbeddedNode::start);
        awaitReady();
    }

    /** Returns the cluster's id. */
    public String clusterId() {
        return clusterId;
    }

    /** Returns the brokers' addresses, for a Kafka client's {@code bootstrap.servers}. */
    public String bootstrapServers() {
        return join(Roles.BROKER, EmbeddedNode::address);
    }

    /** Returns the controllers' addresses, for an observer or an admin client's {@code bootstrap.controllers}. */
    public String bootstrapControllers() {
        return join(Roles.CONTROLLER, EmbeddedNode::address);
    }

    /**
     * Returns the id of the active controller, waiting for an election if need be.
     *
     * @throws IllegalStateException if there is none within a minute
     */
    public synchronized int activeController() {
        return await("an active controller", this::active).settings().nodeId();
    }

    /** Stops a node in order. It keeps its port and its data. */
    public synchronized void stopNode(int id) {
        node(id).stop();
    }

    /** Starts a stopped node again, and returns without waiting for it: a quorum may need several. */
    public synchronized void startNode(int id) {
        node(id).start();
    }

    /**
     * Waits until every running node has caught up, every running controller can vote, and every running broker is live.
     *
     * @throws IllegalStateException if that takes more than a minute
     */
    public synchronized void awaitReady() {
        long target = await(
                        "an active controller",
                        () -> active().map(node -> node.replica().committed()))
                .endOffset();
        await(
                "nodes that are all ready",
                () -> Optional.of(running()).filter(all -> all.stream().allMatch(node -> isReady(node, target))));
    }

    private boolean isReady(Node node, long targetOffset) {
        Committed committed = node.replica().committed();
        return committed != null
                && committed.endOffset() >= targetOffset
                && node.quorum().status().repair() == null
                && nodes.stream()
                        .noneMatch(each -> each.isMissingFrom(committed.image().brokers()));
    }

    /** Stops every node at once and deletes the data. A call that is waiting on another thread then fails. */
    @Override
    public void close() {
        // An orderly stop waits for a quorum that may be gone, for the sake of data that is about to be deleted. And
        // this comes before the lock, which another thread may hold for as long as it waits for such a quorum.
        closed = true;
        nodes.forEach(EmbeddedNode::halt);
        synchronized (this) {
            if (deleted) {
                return;
            }
            deleted = true;
            for (EmbeddedNode node : nodes) {
                // That thread may have started it meanwhile.
                node.halt();
                node.close();
            }
            directory.close();
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("This cluster has been closed. Start another.");
        }
    }

    EmbeddedNode node(int id) {
        requireOpen();
        return nodes.stream()
                .filter(node -> node.id == id)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no node " + id
                        + ". Controllers start at 1, and brokers at " + FIRST_BROKER_ID + "."));
    }

    private Optional<Node> active() {
        return running().stream().filter(node -> node.replica().isActive()).findFirst();
    }

    private List<Node> running() {
        requireOpen();
        return nodes.stream().flatMap(node -> node.running().stream()).toList();
    }

    private String join(Roles role, Function<EmbeddedNode, String> text) {
        return nodes.stream().filter(node -> node.role == role).map(text).collect(Collectors.joining(","));
    }

    private static <T> T await(String what, Supplier<Optional<T>> look) {
        long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        Optional<T> found = look.get();
        while (found.isEmpty()) {
            if (System.nanoTime() - deadlineNanos > 0 || Thread.currentThread().isInterrupted()) {
                throw new IllegalStateException(
                        "Gave up waiting for " + what + ". Most of the controllers must be running.");
            }
            LockSupport.parkNanos(POLL_NANOS);
            found = look.get();
        }
        return found.get();
    }
}
