package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.harness.StandInBrokers;
import dev.quorate.harness.Wire;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a running quorum must withstand. */
class RunningIT {
    @Test
    void aLeaderThatWakesUpDeposedGivesNoStaleAnswer() {
        try (Cluster cluster = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("super.users", "User:ANONYMOUS")
                .start()) {
            for (int acls = 1; acls <= 5; acls++) {
                ClusterNode frozen = cluster.awaitReady().awaitLeader();
                try (Wire wire = frozen.connect()) {
                    short version = wire.versionFor(Requests.describeAllAcls());
                    frozen.pause();
                    assertThat(cluster.client()
                                    .call(createAcl("topic-" + acls), CreateAclsResponseData.class)
                                    .results()
                                    .get(0)
                                    .errorCode())
                            .isZero();
                    wire.send(Requests.describeAllAcls(), version);
                    frozen.resume();

                    DescribeAclsResponseData answer = wire.receive(DescribeAclsResponseData.class);
                    if (answer.errorCode() != Errors.NOT_CONTROLLER.code()) {
                        assertThat(answer.resources()).hasSize(acls);
                    }
                }
            }
        }
    }

    @Test
    @Tag("long")
    void aFollowerThatKeepsPausingChangesNeitherLeaderNorEpoch() throws InterruptedException {
        try (Cluster cluster = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .set("controller.quorum.fetch.timeout.ms", 2000)
                .start()) {
            var before = cluster.client().describeQuorum();
            ClusterNode follower = cluster.node(before.leaderId() % 3 + 1);
            for (int i = 0; i < 4; i++) {
                follower.pause();
                Thread.sleep(3000);
                follower.resume();
                Thread.sleep(500);
            }

            var after = cluster.client().describeQuorum();
            assertThat(List.of(after.leaderId(), after.leaderEpoch()))
                    .containsExactly(before.leaderId(), before.leaderEpoch());
        }
    }

    @Test
    @Tag("long")
    void fencingABrokerThatLeadsTwoHundredThousandPartitionsDisturbsNobodyElse() {
        try (Cluster cluster = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .set("broker.session.timeout.ms", 4000)
                .start()) {
            StandInBrokers brokers = cluster.standInBrokers(2);
            ControllerClient client = cluster.client();
            IntStream.range(0, 50).forEach(i -> client.createTopic("topic-" + i, 8000, 2));
            var before = client.describeQuorum();

            brokers.silence(StandInBrokers.FIRST_ID);
            Await.that("its partitions have moved").until(() -> {
                assertThat(isFenced(client, brokers, StandInBrokers.FIRST_ID + 1))
                        .isFalse();
                return client.describeQuorum().highWatermark() > before.highWatermark() + 400_000;
            });

            var after = client.describeQuorum();
            assertThat(after.leaderEpoch()).isEqualTo(before.leaderEpoch());
            assertThat(after.highWatermark())
                    .as("a second fencing would add as much again")
                    .isLessThan(before.highWatermark() + 401_000);
        }
    }

    /** The followers stop, so nothing commits, while clients send twice the heap in writes. */
    @Test
    @Tag("long")
    void anOverloadedControllerSlowsItsClientsAndKeepsItsBrokers() {
        int writers = 150;
        try (Cluster cluster = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .set("controller.quorum.fetch.timeout.ms", 20_000)
                .set("broker.session.timeout.ms", 3000)
                .eachNode(node -> node.addJvmOptions("-Xmx256m"))
                .start()) {
            StandInBrokers brokers = cluster.standInBrokers(1);
            ControllerClient client = cluster.client();
            List<String> topics =
                    IntStream.range(0, 120).mapToObj(i -> "topic-" + i).toList();
            client.call(Requests.createTopics(topics, 1, 1), CreateTopicsResponseData.class);
            ClusterNode leader = cluster.awaitLeader();
            List<ClusterNode> followers = cluster.controllers().stream()
                    .filter(node -> !node.equals(leader))
                    .toList();
            ExecutorService threads = Executors.newFixedThreadPool(writers);

            followers.forEach(ClusterNode::pause);
            List<CompletableFuture<Boolean>> writes = IntStream.range(0, writers)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> writeLargeValues(leader, topics, i), threads))
                    .toList();
            threads.shutdown();
            Await.that("the broker stays unfenced")
                    .during(Duration.ofSeconds(5))
                    .until(() -> !isFenced(client, brokers, StandInBrokers.FIRST_ID));
            assertThat(writes).noneMatch(CompletableFuture::isDone);
            followers.forEach(ClusterNode::resume);

            assertThat(writes).allMatch(CompletableFuture::join);
            cluster.controllers().forEach(ClusterNode::requireRunning);
        }
    }

    private static boolean writeLargeValues(ClusterNode leader, List<String> topics, int writer) {
        var request = new IncrementalAlterConfigsRequestData();
        String value = (writer + ":1,").repeat(30_000 / (writer + ":1,").length()) + "0:0";
        for (String topic : topics) {
            var one = Requests.setTopicConfig(topic, "leader.replication.throttled.replicas", value);
            request.resources().add(one.resources().iterator().next().duplicate());
        }
        try (Wire wire = leader.connect().timeout(Await.PATIENCE.multipliedBy(2))) {
            return wire.call(request, IncrementalAlterConfigsResponseData.class).responses().stream()
                    .allMatch(each -> each.errorCode() == 0);
        }
    }

    private static boolean isFenced(ControllerClient client, StandInBrokers brokers, int id) {
        return client.call(brokers.heartbeat(id), BrokerHeartbeatResponseData.class)
                .isFenced();
    }

    private static CreateAclsRequestData createAcl(String topic) {
        return new CreateAclsRequestData()
                .setCreations(List.of(new CreateAclsRequestData.AclCreation()
                        .setResourceType(ResourceType.TOPIC.code())
                        .setResourceName(topic)
                        .setResourcePatternType(PatternType.LITERAL.code())
                        .setPrincipal("User:reader")
                        .setHost("*")
                        .setOperation(AclOperation.READ.code())
                        .setPermissionType(AclPermissionType.DENY.code())));
    }
}
