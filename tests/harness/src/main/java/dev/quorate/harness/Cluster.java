package dev.quorate.harness;

import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.node.protocol.codec.Tags;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;

/** Real processes on loopback. Closing it kills them and deletes their data; their logs stay. */
public final class Cluster implements AutoCloseable {
    private static final int IDS_PER_ROLE = 100;

    private final ClusterBuilder plan;
    private final Path directory;
    private final List<ClusterNode> nodes = new CopyOnWriteArrayList<>();
    private final List<ClusterNode> founders;
    private final Deque<Runnable> closers = new ArrayDeque<>();

    Cluster(ClusterBuilder plan) {
        this.plan = plan;
        try {
            directory = Files.createTempDirectory(Files.createDirectories(plan.parent), "cluster-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        plan.members.forEach(member -> create(member.role(), member.kind()));
        founders = controllers();
        nodes.forEach(this::configure);
    }

    public static ClusterBuilder builder() {
        return new ClusterBuilder();
    }

    public String id() {
        return plan.clusterId;
    }

    /** A place for a test's own files. */
    public Path directory() {
        return directory;
    }

    public List<ClusterNode> nodes() {
        return List.copyOf(nodes);
    }

    public ClusterNode node(int id) {
        return nodes.stream().filter(node -> node.id() == id).findFirst().orElseThrow();
    }

    public List<ClusterNode> controllers() {
        return withRole(Role.CONTROLLER);
    }

    public List<ClusterNode> brokers() {
        return withRole(Role.BROKER);
    }

    public List<ClusterNode> observers() {
        return withRole(Role.OBSERVER);
    }

    public String bootstrapControllers() {
        return join(controllers(), ClusterNode::address);
    }

    public String bootstrapServers() {
        return join(brokers(), ClusterNode::address);
    }

    /** One more node, formatted but not started. A controller is formatted to join a dynamic quorum later. */
    public ClusterNode add(Role role, Kind kind) {
        ClusterNode node = create(role, kind);
        configure(node);
        if (role == Role.CONTROLLER) {
            node.unset("controller.quorum.voters").set("controller.quorum.bootstrap.servers", bootstrapControllers());
        }
        formatToJoin(node);
        return node;
    }

    /** Formats every node as a founder. */
    public Cluster format() {
        nodes.parallelStream().forEach(this::format);
        return this;
    }

    /** Formats the node as the cluster's first formatting did. */
    public void format(ClusterNode node) {
        String voters = join(founders, each -> each.id() + "@" + each.address() + ":" + each.foundingDirectoryId());
        format(node, List.of("--initial-controllers", voters));
    }

    /** Formats the node for a quorum that already exists; it gets a new directory id. */
    public void formatToJoin(ClusterNode node) {
        format(node, List.of("--no-initial-controllers"));
    }

    /** Launches every node that is not running, and returns at once. */
    public Cluster start() {
        nodes.stream().filter(node -> !node.isRunning()).forEach(ClusterNode::start);
        return this;
    }

    /** Waits for a leader and its followers, and until every running broker lists all the running brokers. */
    public Cluster awaitReady() {
        List<ClusterNode> running =
                nodes.stream().filter(ClusterNode::isResponsive).toList();
        running.forEach(ClusterNode::awaitListening);
        awaitLeader();
        if (running.containsAll(controllers())) {
            awaitEveryVoter();
        }
        List<ClusterNode> brokers =
                running.stream().filter(node -> node.role() == Role.BROKER).toList();
        for (ClusterNode broker : brokers) {
            Await.that(broker + " is live and lists all brokers")
                    .failFast(broker::requireRunning)
                    .until(() -> hasRegistered(broker) && lists(broker, brokers));
        }
        return this;
    }

    /** After a crash a Quorate broker serves, and lists its last run, while it waits for that run's session to end. */
    private static boolean hasRegistered(ClusterNode broker) {
        return broker.kind() instanceof Kind.Kafka || broker.logOfThisRun().contains("is live at epoch");
    }

    private static boolean lists(ClusterNode broker, List<ClusterNode> wanted) {
        try (Wire wire = broker.connect()) {
            MetadataResponseData metadata = wire.call(new MetadataRequestData(), MetadataResponseData.class);
            return wanted.stream().allMatch(each -> metadata.brokers().find(each.id()) != null);
        }
    }

    /** A voter that starts after the first election cannot vote until it has caught up, so it cannot be relied on yet. */
    private void awaitEveryVoter() {
        try (ControllerClient client = new ControllerClient(this)) {
            Await.that("every voter can vote")
                    .until(() -> client.describeQuorum().currentVoters().stream()
                            .allMatch(voter -> voter.logEndOffset() > 0 && Tags.IN_REPAIR.find(voter) == null));
        }
    }

    /** The controller that says that it leads and has committed in its epoch. */
    public ClusterNode awaitLeader() {
        try (ControllerClient client = new ControllerClient(this)) {
            return node(client.describeQuorum().leaderId());
        }
    }

    /** A client of the active controller, for one thread. It is closed with the cluster. */
    public synchronized ControllerClient client() {
        ControllerClient client = new ControllerClient(this);
        closers.push(client::close);
        return client;
    }

    /** Registers brokers that only heartbeat, in three racks, and waits until they are unfenced. */
    public synchronized StandInBrokers standInBrokers(int count) {
        StandInBrokers brokers = new StandInBrokers(this, count, plan.standInFeatures);
        closers.push(brokers::close);
        return brokers;
    }

    /** As {@link #standInBrokers}, but each can die like a process. Use one kind or the other. */
    public synchronized List<ListeningStandIn> listeningStandIns(int count) {
        List<ListeningStandIn> brokers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            var broker = new ListeningStandIn(this, StandInBrokers.FIRST_ID + i);
            closers.push(broker::close);
            broker.start();
            brokers.add(broker);
        }
        return brokers;
    }

    /** Starts to follow what the controllers commit. It is stopped with the cluster. */
    public synchronized ClusterWatch watch() {
        ClusterWatch watch = new ClusterWatch(this);
        closers.push(watch::close);
        return watch;
    }

    /** Starts writing metadata in the background. It is stopped with the cluster. */
    public synchronized WriteLoad writeLoad(int writers) {
        WriteLoad load = new WriteLoad(this, writers);
        closers.push(load::close);
        return load;
    }

    /** Kafka's admin client, through the brokers if there are any. It is closed with the cluster. */
    public synchronized Admin admin() {
        Admin admin = Admin.create(
                brokers().isEmpty()
                        ? Map.<String, Object>of("bootstrap.controllers", bootstrapControllers())
                        : Map.<String, Object>of("bootstrap.servers", bootstrapServers()));
        closers.push(() -> admin.close(Duration.ZERO));
        return admin;
    }

    /** Sends SIGKILL to all the nodes before it waits for any. */
    public void killAll() {
        nodes.stream()
                .filter(ClusterNode::isRunning)
                .forEach(node -> node.process().destroyForcibly());
        nodes.forEach(ClusterNode::kill);
    }

    @Override
    public synchronized void close() {
        try {
            while (!closers.isEmpty()) {
                closers.pop().run();
            }
        } finally {
            killAll();
            nodes.forEach(ClusterNode::wipe);
        }
    }

    private ClusterNode create(Role role, Kind kind) {
        int firstId = switch (role) {
            case CONTROLLER -> 1;
            case BROKER -> IDS_PER_ROLE + 1;
            case OBSERVER -> 2 * IDS_PER_ROLE + 1;
        };
        ClusterNode node = new ClusterNode(firstId + withRole(role).size(), role, kind, directory);
        node.moveTo(plan.hosts.apply(node.id()));
        nodes.add(node);
        return node;
    }

    private void configure(ClusterNode node) {
        String listener = (node.role() == Role.CONTROLLER ? "CONTROLLER://" : "PLAINTEXT://") + node.address();
        node.set("node.id", node.id())
                .set("process.roles", node.role().name().toLowerCase(Locale.ROOT))
                .set("listeners", listener)
                .set("controller.listener.names", "CONTROLLER")
                .set("listener.security.protocol.map", "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT")
                .set("log.dirs", node.dataDirectory());
        if (plan.dynamic) {
            node.set("controller.quorum.bootstrap.servers", bootstrapControllers());
        } else {
            node.set("controller.quorum.voters", join(founders, each -> each.id() + "@" + each.address()));
        }
        if (node.role() == Role.BROKER && node.kind() instanceof Kind.Kafka) {
            shrinkStockBroker(node);
        }
        plan.adjustments.forEach(adjustment -> adjustment.accept(node));
    }

    /** Small internal topics and buffers, which a test machine starts quickly. */
    private void shrinkStockBroker(ClusterNode broker) {
        int copies = Math.min(3, brokers().size());
        broker.set("offsets.topic.num.partitions", 1)
                .set("offsets.topic.replication.factor", copies)
                .set("transaction.state.log.num.partitions", 1)
                .set("transaction.state.log.replication.factor", copies)
                .set("transaction.state.log.min.isr", Math.min(2, copies))
                .set("group.initial.rebalance.delay.ms", 0)
                .set("log.cleaner.dedupe.buffer.size", 2 << 20);
    }

    private void format(ClusterNode node, List<String> dynamicArguments) {
        if (node.role() == Role.BROKER && node.kind() instanceof Kind.Kafka) {
            Directories.formatBroker(node, id());
            return;
        }
        List<String> arguments = new ArrayList<>();
        if (node.role() == Role.CONTROLLER) {
            arguments.addAll(plan.formatArguments);
            arguments.addAll(node.settings().containsKey("controller.quorum.voters") ? List.of() : dynamicArguments);
        }
        node.format(id(), arguments).successfulOutput();
    }

    private List<ClusterNode> withRole(Role role) {
        return nodes.stream().filter(node -> node.role() == role).toList();
    }

    private static String join(List<ClusterNode> nodes, Function<ClusterNode, String> text) {
        return nodes.stream().map(text).collect(Collectors.joining(","));
    }
}
