package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Snapshots that are large, cut short or rotten. */
class DamagedSnapshotIT {
    private static ClusterBuilder withAcls(int controllers) {
        return Cluster.builder()
                .controllers(controllers, Kind.QUORATE)
                .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("super.users", "User:ANONYMOUS")
                .set("metadata.log.max.record.bytes.between.snapshots", 50_000);
    }

    /** Returns an offset that a snapshot must reach to hold them all. */
    private static long createAcls(Cluster cluster, int count, int nameLength) {
        ControllerClient client = cluster.client();
        long before = client.describeQuorum().highWatermark();
        List<AclCreation> acls = IntStream.range(0, count)
                .mapToObj(i -> new AclCreation()
                        .setResourceType(ResourceType.TOPIC.code())
                        .setResourceName(i + "x".repeat(nameLength))
                        .setResourcePatternType(PatternType.LITERAL.code())
                        .setPrincipal("User:alice")
                        .setHost("*")
                        .setOperation(AclOperation.READ.code())
                        .setPermissionType(AclPermissionType.ALLOW.code()))
                .toList();
        assertThat(client.call(new CreateAclsRequestData().setCreations(acls), CreateAclsResponseData.class)
                        .results())
                .hasSize(count)
                .allMatch(result -> result.errorCode() == Errors.NONE.code());
        return before + count;
    }

    private static Path awaitSnapshot(ClusterNode node, long offset) {
        return Await.that(node + " has a snapshot")
                .until(
                        () -> Harm.newest(node, ".checkpoint"),
                        file -> Long.parseLong(file.getFileName().toString().substring(0, 20)) >= offset);
    }

    /** The first answer that is not a refusal must be whole. */
    private static void assertServes(ClusterNode node, int acls) {
        DescribeAclsResponseData answer = Await.that(node + " answers")
                .until(
                        () -> {
                            try (Wire wire = node.connect()) {
                                return wire.call(Requests.describeAllAcls(), DescribeAclsResponseData.class);
                            }
                        },
                        response -> response.errorCode() == Errors.NONE.code());
        assertThat(answer.resources().size()).isEqualTo(acls);
    }

    @Tag("long")
    @ParameterizedTest(name = "cut short: {0}")
    @ValueSource(booleans = {true, false})
    void theLeadersSnapshotReplacesTheOnlyOne(boolean cutShort) throws IOException {
        try (Cluster cluster = withAcls(3)
                .set("internal.metadata.log.segment.bytes", 10_000)
                .set("metadata.max.retention.bytes", 1)
                .start()) {
            ClusterNode node = Checks.followers(cluster).get(0);
            awaitSnapshot(node, createAcls(cluster, 2300, 100));
            Await.that("the old log is deleted")
                    .until(() -> !Files.exists(node.metadataDirectory().resolve("00000000000000000000.log")));
            node.stop();
            Path snapshot = Harm.newest(node, ".checkpoint");
            if (cutShort) {
                Harm.cut(snapshot, Files.size(snapshot) * 95 / 100);
            } else {
                Harm.flipBit(snapshot, Files.size(snapshot) / 2);
            }

            assertThat(Checks.verify(node).out()).contains(snapshot + ": damaged at position");
            assertServes(node.start(), 2300);
            node.awaitLog(snapshot.toString()).awaitLog("its repair is over");
            Checks.awaitSound(node);
        }
    }

    @Test
    void aLoneVoterHealsRotWhileItRunsAndFallsBackAfterARestart() throws IOException {
        try (Cluster cluster = withAcls(1).set("quorate.scrub.interval.ms", 1).start()) {
            ClusterNode node = cluster.node(1);
            Path rotten = awaitSnapshot(node, createAcls(cluster, 2300, 100));
            Harm.flipBit(rotten, Files.size(rotten) / 2);
            node.awaitLog(rotten + ": damaged at position");
            Checks.awaitSound(node);

            node.stop();
            Path cut = Harm.newest(node, ".checkpoint");
            Harm.cut(cut, Files.size(cut) * 95 / 100);
            assertServes(node.start(), 2300);
            assertThat(node.log()).contains(cut + ": damaged at position").doesNotContain("will not vote");
        }
    }

    @Tag("long")
    @Test
    void largeRecordsFitInSnapshots() {
        try (Cluster cluster = withAcls(1).start()) {
            ClusterNode node = cluster.node(1);
            Path snapshot = awaitSnapshot(node, createAcls(cluster, 400, 30_000));
            node.kill();
            assertThat(snapshot.toFile().length()).isGreaterThan(400 * 30_000);
            assertServes(node.start(), 400);
            assertThat(Checks.verify(node).exitCode()).isZero();
        }
    }
}
