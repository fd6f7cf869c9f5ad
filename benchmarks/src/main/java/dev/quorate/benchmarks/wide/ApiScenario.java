package dev.quorate.benchmarks.wide;

import static dev.quorate.benchmarks.wide.Operation.counted;

import dev.quorate.benchmarks.Contender;
import dev.quorate.benchmarks.Row;
import dev.quorate.benchmarks.Scenario;
import dev.quorate.benchmarks.Stage;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.jspecify.annotations.Nullable;

/** The same suites on one cluster, when it has 100 partitions and when it has grown to a million. */
public final class ApiScenario implements Scenario {
    public static final Scenario PLAINTEXT = new ApiScenario(Transport.PLAINTEXT);
    public static final Scenario TLS = new ApiScenario(Transport.TLS);

    static final String SMALL_TOPIC = "small";

    private static final double TARGET = 2;
    private static final int BULK = 1000;
    private static final String SMALL = "100 partitions";
    private static final String LARGE = "1,000,000 partitions";
    private static final String FILLER = "topic-";

    /** Reads whose time is all the wait for proof of leadership, which Kafka does not ask for. */
    private static final Set<String> WITHOUT_PEER = Set.of(
            counted("DescribeConfigs", 1, "topic"),
            counted("DescribeAcls by principal", 1, "ACL"),
            counted("ListPartitionReassignments by name", 1, "partition"),
            counted("ListPartitionReassignments of all topics", 1, "partition"));

    private static final List<Operation> ONLY_OURS = UserOperations.descriptions(BULK);

    private enum Transport {
        PLAINTEXT,
        TLS
    }

    private final Transport transport;

    private ApiScenario(Transport transport) {
        this.transport = transport;
    }

    @Override
    public String name() {
        return transport == Transport.TLS ? "apis-tls" : "apis";
    }

    @Override
    public Group group() {
        return Group.WIDE;
    }

    @Override
    public List<Row> rows() {
        return Stream.of(SMALL, LARGE)
                .flatMap(size -> suites(size, Contender.QUORATE).stream()
                        .flatMap(suite -> suite.operations().stream())
                        .flatMap(operation -> row(size, operation).stream()))
                .toList();
    }

    @Override
    public void run(Contender contender, Figures figures) {
        ClusterBuilder plan = contender
                .quorum()
                .set(AuthorizerSettings.CLASS_NAME, AuthorizerSettings.STANDARD)
                .set("super.users", "User:ANONYMOUS;" + Tls.NODE)
                .set("delegation.token.secret.key", "benchmark")
                // A heartbeat that waits behind a long request must not get its broker fenced.
                .set("broker.session.timeout.ms", 600_000);
        try {
            Tls tls = transport == Transport.TLS ? new Tls() : null;
            try (var stage = new Stage(tls == null ? plan : plan.eachNode(tls::configure))) {
                stage.cluster.client().call(AclOperations.grantAll(Tls.CLIENT), CreateAclsResponseData.class);
                stage.cluster.client().createTopic(SMALL_TOPIC, 99, Stage.REPLICAS);
                stage.writeConcurrently(16, Duration.ofSeconds(3));
                measure(stage, tls, SMALL, contender, figures);
                stage.createTopics(FILLER, 10_000, 50, 100, request -> {});
                measure(stage, tls, LARGE, contender, figures);
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private void measure(Stage stage, @Nullable Tls tls, String size, Contender contender, Figures figures)
            throws IOException, GeneralSecurityException {
        ClusterNode leader = stage.leader();
        try (var client =
                new Client(stage, tls == null ? new Socket(leader.host(), leader.port()) : tls.connect(leader))) {
            for (Suite suite : suites(size, contender)) {
                suite.run(client)
                        .forEach((operation, millis) ->
                                row(size, operation).ifPresent(row -> figures.record(row, millis)));
            }
        }
    }

    /** By the time that the cluster is large, its code has been compiled. */
    private List<Suite> suites(String size, Contender contender) {
        Duration warmUp = Duration.ofSeconds(size.equals(SMALL) ? 5 : 1);
        Duration measured = Duration.ofSeconds(2);
        List<Operation> singly = onItems(1);
        singly.addAll(NodeOperations.all());
        if (transport == Transport.TLS) {
            singly.addAll(UserOperations.lifeOfToken());
        }
        List<Suite> suites = new ArrayList<>();
        suites.add(new Suite(singly, warmUp, measured));
        suites.add(new Suite(onItems(BULK), warmUp, measured));
        if (transport == Transport.TLS) {
            if (contender == Contender.QUORATE) {
                suites.add(new Suite(ONLY_OURS, Duration.ofSeconds(1), Duration.ofSeconds(1)));
            }
            return suites;
        }
        suites.add(new Suite(ReadOperations.all(), Duration.ofSeconds(1), Duration.ofSeconds(1)));
        suites.add(
                new Suite(List.of(NodeOperations.electEverywhere()), Duration.ofMillis(500), Duration.ofMillis(500)));
        suites.add(Suite.once(List.of(AclOperations.createCrowd())));
        suites.add(new Suite(AclOperations.amongCrowd(), Duration.ofSeconds(1), Duration.ofSeconds(1)));
        suites.add(Suite.once(List.of(AclOperations.deleteCrowd())));
        suites.add(Suite.once(TopicOperations.hugeTopic()));
        suites.add(Suite.once(
                size.equals(SMALL)
                        ? TopicOperations.manyTopics()
                        : List.of(
                                TopicOperations.deleteTenThousand("delete them all, 1,000 topics a request", FILLER))));
        return suites;
    }

    private static List<Operation> onItems(int count) {
        List<Operation> all = new ArrayList<>(TopicOperations.lifeOf(count));
        all.addAll(PartitionOperations.lifeOf(count));
        all.addAll(AclOperations.lifeOf(count));
        all.addAll(UserOperations.lifeOf(count));
        return all;
    }

    private Optional<Row> row(String size, Operation operation) {
        boolean shownWithoutTls = transport == Transport.TLS && !operation.isWrite() && !ONLY_OURS.contains(operation);
        if (!operation.isTimed() || shownWithoutTls) {
            return Optional.empty();
        }
        String prefix = size + (transport == Transport.TLS ? ", TLS: " : ": ");
        return Optional.of(new Row(prefix + operation.name(), Row.Unit.MILLISECONDS, target(prefix, operation)));
    }

    private static Row.Target target(String prefix, Operation operation) {
        if (ReadOperations.isHeldToWrite(operation)) {
            return new Row.AtMostTimes(1, Row.millis(prefix + ReadOperations.WRITE.name(), TARGET));
        }
        return WITHOUT_PEER.contains(operation.name()) || ONLY_OURS.contains(operation)
                ? new Row.None()
                : new Row.BeatsKafka(TARGET);
    }
}
