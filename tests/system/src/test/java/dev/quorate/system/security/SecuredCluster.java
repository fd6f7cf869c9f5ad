package dev.quorate.system.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Result;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.transport.NettyNetwork;
import dev.quorate.node.transport.TestAuthority;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.PartitionData;
import org.apache.kafka.common.protocol.ApiMessage;

/** A cluster under one {@link Scheme}, with ACLs on. Closing it checks that no node has logged a secret. */
final class SecuredCluster implements AutoCloseable {
    final Cluster cluster;
    private final Scheme scheme;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Map<String, Map<String, String>> clients = new HashMap<>();
    private final Map<ClusterNode, Connection> toControllers = new HashMap<>();

    /** Configures the nodes, and leaves formatting and starting to {@link #start}. */
    SecuredCluster(ClusterBuilder builder, Scheme scheme) throws Exception {
        this.scheme = scheme;
        cluster = builder.hosts(id -> "localhost")
                .formatWith(scheme.formatArguments().toArray(String[]::new))
                .build();
        scheme.systemProperties().forEach(System::setProperty);
        for (ClusterNode node : cluster.nodes()) {
            secure(node, scheme);
            node.set("authorizer.class.name", AuthorizerSettings.STANDARD)
                    .set("super.users", "User:node;User:admin")
                    .set(
                            "listener.security.protocol.map",
                            "CONTROLLER:" + scheme.protocol() + ",CLIENTS:" + scheme.protocol())
                    .addJvmOptions(jvmOptions().toArray(String[]::new));
            if (node.role() != Role.CONTROLLER) {
                node.set("listeners", "CLIENTS://" + node.address()).set("inter.broker.listener.name", "CLIENTS");
            }
        }
    }

    /** Writes the node's stores, over any that it has. */
    void secure(ClusterNode node, Scheme with) throws Exception {
        for (String listener :
                node.role() == Role.CONTROLLER ? List.of("controller") : List.of("controller", "clients")) {
            with.nodeSettings(
                            "listener.name." + listener + ".",
                            cluster.directory().resolve("stores-" + node.id()))
                    .forEach(node::set);
        }
    }

    private List<String> jvmOptions() {
        return scheme.systemProperties().entrySet().stream()
                .map(property -> "-D" + property)
                .toList();
    }

    /** Formats and starts every node, and waits until every voter has caught up. */
    PartitionData start() {
        cluster.format().start().nodes().forEach(ClusterNode::awaitListening);
        return awaitAllVoters();
    }

    PartitionData awaitAllVoters() {
        long committed = Await.that("a leader")
                .until(this::quorum, quorum -> quorum.highWatermark() > 0)
                .highWatermark();
        return Await.that("every voter catches up")
                .until(
                        this::quorum,
                        quorum -> quorum.currentVoters().stream().allMatch(voter -> voter.logEndOffset() > committed));
    }

    private PartitionData quorum() throws Exception {
        for (ClusterNode node : cluster.controllers()) {
            if (!toControllers.containsKey(node)) {
                toControllers.put(node, connect(node, settingsOf("admin")));
            }
            Optional<PartitionData> view =
                    quorumSeenBy(toControllers.get(node)).filter(quorum -> quorum.errorCode() == 0);
            if (view.isPresent()) {
                return view.get();
            }
        }
        throw new IllegalStateException("No controller leads");
    }

    /** Empty if the connection fails or the request is refused as a whole. */
    static Optional<PartitionData> quorumSeenBy(Connection connection) {
        return call(connection, Apis.DESCRIBE_QUORUM, version -> Requests.describeQuorum())
                        instanceof Outcome.Answered<DescribeQuorumResponseData> answered
                ? answered.response().topics().stream()
                        .findFirst()
                        .map(topic -> topic.partitions().get(0))
                : Optional.empty();
    }

    Map<String, String> settingsOf(String user) throws Exception {
        if (!clients.containsKey(user)) {
            clients.put(user, settingsOf(user, scheme));
        }
        return new HashMap<>(clients.get(user));
    }

    Map<String, String> settingsOf(String user, Scheme with) throws Exception {
        var settings = new HashMap<>(with.clientSettings(user, Files.createTempDirectory(cluster.directory(), user)));
        settings.put("security.protocol", with.protocol().name);
        return settings;
    }

    /** Kafka's admin client, through the brokers, once the first of them is unfenced. */
    Admin adminThroughBrokers(Map<String, String> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("bootstrap.servers", cluster.bootstrapServers());
        Admin admin = Admin.create(all);
        closers.push(() -> admin.close(Duration.ZERO));
        Await.that("a broker serves")
                .until(() -> !admin.describeCluster().nodes().get().isEmpty());
        return admin;
    }

    /** Quorate's own client, which can send any request. */
    Connection connect(ClusterNode node, Map<String, String> settings) {
        NettyNetwork network = NettyNetwork.forClient(settings, "test");
        closers.push(network::close);
        return network.connect(node.host(), node.port());
    }

    static <Q extends ApiMessage, R extends ApiMessage> Outcome<R> call(
            Connection connection, Api<Q, R> api, Connection.Versioned<Q> request) {
        var outcome = new CompletableFuture<Outcome<R>>();
        connection.send(api, request, Await.PATIENCE.toMillis(), outcome::complete);
        return outcome.join();
    }

    /** Writes the user's settings, for {@code --command-config}. */
    Path commandConfig(String user) throws Exception {
        Path file = cluster.directory().resolve(user + ".properties");
        var properties = new Properties();
        properties.putAll(settingsOf(user));
        try (Writer writer = Files.newBufferedWriter(file)) {
            properties.store(writer, null);
        }
        return file;
    }

    /** Runs {@code metadata-quorum} against the controllers, as a process. */
    Result quorumTool(Kind kind, String user, String... arguments) throws Exception {
        Path file = commandConfig(user);
        List<String> words = new ArrayList<>(
                List.of("--bootstrap-controller", cluster.bootstrapControllers(), "--command-config", file.toString()));
        words.addAll(List.of(arguments));
        List<String> options = Stream.concat(kind.cheapJvmOptions().stream(), jvmOptions().stream())
                .toList();
        Result result = Processes.run(kind.command(options, "metadata-quorum", words));
        assertNoSecret(result.out() + result.err());
        return result;
    }

    private static void assertNoSecret(String text) {
        assertThat(text.lines())
                .noneMatch(line -> Stream.of(Scheme.SECRET, TestAuthority.STORE_PASSWORD, "PRIVATE KEY")
                        .anyMatch(line::contains));
    }

    @Override
    public void close() {
        try (scheme;
                cluster) {
            closers.forEach(Runnable::run);
            scheme.systemProperties().keySet().forEach(System::clearProperty);
        }
        cluster.nodes().stream()
                .filter(node -> node.kind().equals(Kind.QUORATE))
                .map(ClusterNode::log)
                .forEach(SecuredCluster::assertNoSecret);
    }
}
