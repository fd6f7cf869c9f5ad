package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Result;
import dev.quorate.harness.Wire;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Kafka's tools and ours, side by side on one quiet Quorate quorum. */
class KafkaToolsIT {
    private static Cluster cluster;
    private static QuorumTool tool;

    @BeforeAll
    static void start() {
        cluster = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .observers(1)
                .dynamic()
                .set("metadata.max.idle.interval.ms", 0)
                .set("metadata.log.max.record.bytes.between.snapshots", 2048)
                .set("broker.session.timeout.ms", 600_000)
                .start();
        tool = new QuorumTool(cluster);
        cluster.standInBrokers(3);
        cluster.client().createTopic("orders", 50, 3);
        cluster.client().setTopicConfig("orders", "retention.ms", "4242");
        tool.awaitObserver(cluster.observers().get(0));
        tool.awaitHealthy();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void statusIsPrintedAsKafkaPrintsIt() {
        assertSameOutput("describe", "--status");
    }

    @Test
    void replicationIsPrintedAsKafkaPrintsIt() {
        assertSameOutput("describe", "--replication");
    }

    @Test
    void anyOneNodeLeadsTheToolToTheLeader() {
        int leader = cluster.awaitLeader().id();
        for (ClusterNode node : cluster.nodes()) {
            String flag = node.role() == ClusterNode.Role.CONTROLLER ? "--bootstrap-controller" : "--bootstrap-server";
            assertThat(Result.ofQuorate("metadata-quorum", flag, node.address(), "describe", "--status")
                            .successfulOutput())
                    .contains("ClusterId:              " + cluster.id(), "LeaderId:               " + leader);
        }
    }

    @Test
    void theWrongKindOfAddressIsNamed() {
        Result result = Result.ofQuorate(
                "metadata-quorum", "--bootstrap-server", cluster.awaitLeader().address(), "describe", "--status");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("--bootstrap-controller");
    }

    @Test
    void dumpLogReadsSegmentsAndSnapshots() {
        ClusterNode node = cluster.awaitLeader();
        Await.that("a snapshot is written")
                .until(() -> !MetadataFiles.snapshots(node).isEmpty());
        List<Path> files = new ArrayList<>(MetadataFiles.segments(node));
        files.addAll(MetadataFiles.snapshots(node));

        Result dump = Kind.KAFKA.run(
                "dump-log",
                "--cluster-metadata-decoder",
                "--files",
                files.stream().map(Path::toString).collect(Collectors.joining(",")));

        assertThat(dump.successfulOutput())
                .contains("LeaderChange", "KRaftVoters", "SnapshotHeader", "SnapshotFooter", "isvalid: true")
                .contains("REGISTER_BROKER_RECORD", "PARTITION_RECORD", "\"name\":\"orders\"", "\"value\":\"4242\"")
                .doesNotContain("isvalid: false", "Error", "invalid bytes");
        assertThat(dump.err()).isEmpty();
    }

    @Test
    void aMalformedRequestCostsOnlyItsConnection() throws IOException {
        byte[] negativeLength = {-1, -1, -1, -1};
        byte[] unknownApi = {0, 0, 0, 10, 0x7f, 0x7f, 0, 0, 0, 0, 0, 1, -1, -1};
        byte[] truncatedCreateTopics = {0, 0, 0, 14, 0, 19, 0, 2, 0, 0, 0, 1, -1, -1, 0, 0, 0, 9};
        byte[] http = "GET / HTTP/1.1\r\n\r\n".getBytes(StandardCharsets.US_ASCII);
        ClusterNode leader = cluster.awaitLeader();
        try (Wire bystander = leader.connect()) {
            bystander.apiVersions();
            for (byte[] request : List.of(negativeLength, unknownApi, truncatedCreateTopics, http)) {
                try (Socket socket = new Socket(leader.host(), leader.port())) {
                    socket.setSoTimeout((int) Await.PATIENCE.toMillis());
                    socket.getOutputStream().write(request);
                    assertThat(socket.getInputStream().read()).isEqualTo(-1);
                }
            }
            assertThat(bystander
                            .call(Requests.describeQuorum(), DescribeQuorumResponseData.class)
                            .errorCode())
                    .isZero();
        }
    }

    /** Only times may differ. Anything else that changed between the two runs is gone at the next try. */
    private static void assertSameOutput(Object... arguments) {
        Await.that("both tools print the same")
                .untilAsserted(() ->
                        assertThat(withoutTimes(tool.ours(arguments))).isEqualTo(withoutTimes(tool.kafkas(arguments))));
    }

    private static String withoutTimes(Result result) {
        return result.successfulOutput().replaceAll("\\d{13}", "TIME").replaceAll("(LagTimeMs: +)\\d+", "$1TIME");
    }
}
