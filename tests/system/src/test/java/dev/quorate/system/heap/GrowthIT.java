package dev.quorate.system.heap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Checkout;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Result;
import dev.quorate.harness.StandInBrokers;
import dev.quorate.harness.Wire;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cluster that grows until it is refused. A node that runs out of memory exits, which fails the test. */
@Timeout(300)
class GrowthIT {
    private static final String LARGE_VALUE = "0:1,".repeat(7000) + "0:1";

    @Test
    void everyKindOfGrowthIsRefusedAndTheRestGoesOn() {
        try (Cluster cluster = withAuthorizer().start()) {
            StandInBrokers brokers = cluster.standInBrokers(2);
            ControllerClient client = cluster.client();
            client.createTopic("orders", 1, 2);

            CreatableTopicResult refusal = fill(client, "large", 20, GrowthIT::withLargeConfig);
            assertThat(refusal.errorMessage()).contains("node 1's heap of 64 MiB", "-Xmx128m");
            assertThat(cluster.node(1).log()).containsSubsequence("Past that limit", "Refusing growth");
            Result health = Result.ofQuorate(
                    "metadata-quorum", "--bootstrap-controller", cluster.bootstrapControllers(), "health");
            assertThat(health.out()).contains("room for the cluster to grow", "node 1's heap of 64 MiB");
            fill(client, "single", 1, GrowthIT::withLargeConfig);
            fill(client, "small", 1, topic -> {});

            String name = "n".repeat(400);
            assertThat(List.of(
                            Requests.createTopics(List.of("rehearsed"), 100, 1).setValidateOnly(true),
                            morePartitions("orders"),
                            Requests.setTopicConfig("orders", "leader.replication.throttled.replicas", LARGE_VALUE),
                            Requests.setConfig(ConfigResource.Type.BROKER, "", "plugin.setting", LARGE_VALUE),
                            acl(name),
                            quota(name),
                            credential(name)))
                    .allSatisfy(
                            request -> assertThat(errors(client, request)).containsExactly(Errors.POLICY_VIOLATION));

            BrokerHeartbeatRequestData fence =
                    brokers.heartbeat(StandInBrokers.FIRST_ID).setWantFence(true);
            brokers.silence(StandInBrokers.FIRST_ID);
            assertThat(client.call(fence, BrokerHeartbeatResponseData.class).isFenced())
                    .isTrue();
            assertThat(errors(client, StandInBrokers.registration(cluster.id(), 2000)))
                    .containsExactly(Errors.NONE);
            var deletion = new DeleteTopicsRequestData();
            deletion.topics().add(new DeleteTopicsRequestData.DeleteTopicState().setName("large-0"));
            assertThat(errors(client, deletion)).containsExactly(Errors.NONE);
            assertThat(errors(client, acl(name))).containsExactly(Errors.NONE);
        }
    }

    @Test
    @Tag("long")
    void theVoterWithTheLeastHeapSetsTheLimitEvenWhileItIsDown() {
        try (Cluster cluster = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .eachNode(node -> node.jvmOptions(node.id() == 3 ? "-Xmx64m" : "-Xmx256m"))
                .start()) {
            cluster.standInBrokers(3);
            ControllerClient client = cluster.client();
            assertThat(fill(client, "topic", 2000, topic -> {}).errorMessage()).contains("node 3's heap of 64 MiB");

            // The remedy is a rolling restart, which a full heap must not rule out.
            Result.ofQuorate(
                            "metadata-quorum",
                            "--bootstrap-controller",
                            cluster.bootstrapControllers(),
                            "health",
                            "--can-stop",
                            "3",
                            "--wait",
                            "60")
                    .successfulOutput();

            ClusterNode small = cluster.node(3);
            small.requireRunning();
            small.stop();
            cluster.awaitLeader().stop();
            cluster.nodes().stream()
                    .filter(node -> node.id() != 3 && !node.isRunning())
                    .forEach(ClusterNode::start);
            assertThat(fill(client, "later", 2000, topic -> {}).errorMessage()).contains("node 3's heap of 64 MiB");

            small.jvmOptions("-Xmx128m").start();
            Await.that("there is room again")
                    .until(() -> errors(client, Requests.createTopics(List.of("wide"), 9999, 3))
                            .contains(Errors.NONE));
            assertThat(fill(client, "last", 2000, topic -> {}).errorMessage()).contains("node 3's heap of 128 MiB");
            cluster.nodes().forEach(ClusterNode::requireRunning);
        }
    }

    @Test
    @Tag("long")
    void theLargestRequestsForSmallTopicsFillA64MbHeapWithoutEndingIt() {
        try (Cluster cluster = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .jvmOptions("-Xmx64m")
                .start()) {
            StandInBrokers brokers = cluster.standInBrokers(3);
            ControllerClient client = cluster.client();

            fill(client, "topic", 5000, topic -> {});
            for (int id : brokers.ids()) {
                brokers.silence(id);
                assertThat(client.call(brokers.heartbeat(id).setWantFence(true), BrokerHeartbeatResponseData.class)
                                .errorCode())
                        .isZero();
            }

            assertThat(errors(client, new ElectLeadersRequestData().setTopicPartitions(null)))
                    .contains(Errors.PREFERRED_LEADER_NOT_AVAILABLE);
            cluster.nodes().forEach(ClusterNode::requireRunning);
        }
    }

    @ParameterizedTest
    @Tag("long")
    @CsvSource({"acl, 10", "acl, 20000", "credential, 10", "credential, 20000"})
    void aFullHeapSurvivesListingsOfEverything(String kind, int nameLength) throws Exception {
        try (Cluster cluster = withAuthorizer().start()) {
            int count = nameLength > 100 ? 20 : 1000;
            Set<Errors> errors = Set.of(Errors.NONE);
            for (int first = 0; errors.equals(Set.of(Errors.NONE)); first += count) {
                String[] names = IntStream.range(first, first + count)
                        .mapToObj(i -> i + "n".repeat(nameLength))
                        .toArray(String[]::new);
                errors = errors(
                        cluster.client(),
                        switch (kind) {
                            case "acl" -> acl(names);
                            default -> credential(names);
                        });
            }
            assertThat(errors).containsExactly(Errors.POLICY_VIOLATION);

            // A controller does not serve DescribeClientQuotas.
            ApiMessage listing = switch (kind) {
                case "acl" -> Requests.describeAllAcls();
                default -> new DescribeUserScramCredentialsRequestData().setUsers(null);
            };
            List<Wire> readers =
                    Stream.generate(cluster.node(1)::connect).limit(12).toList();
            try {
                // Nobody reads, so the replies pile up too.
                for (Wire reader : readers) {
                    reader.send(listing, reader.versionFor(listing));
                }
                assertThat(errors(cluster.client(), listing)).isSubsetOf(Errors.NONE, Errors.INVALID_REQUEST);
            } finally {
                readers.forEach(Wire::close);
            }
            cluster.node(1).requireRunning();
        }
    }

    @Test
    @Tag("long")
    void storageCheckAppliesTheRuleToTheHeapThatItIsGiven() {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .jvmOptions("-Xmx80m")
                .start()) {
            cluster.standInBrokers(1);
            fill(cluster.client(), "topic", 2000, topic -> {});
            cluster.node(1).stop();
            var check = new ProcessBuilder(
                    Checkout.launcher().toString(),
                    "storage",
                    "check",
                    "-c",
                    cluster.node(1).settingsFile().toString());

            check.environment().put("JAVA_OPTS", "-Xmx64m");
            assertThat(Processes.run(check).out()).contains("cannot take over", "heap of 64 MiB", "-Xmx192m");
            check.environment().put("JAVA_OPTS", "-Xmx192m");
            assertThat(Processes.run(check).successfulOutput()).contains("heap of 192 MiB");

            // In these heaps the metadata does not even load.
            check.environment().put("JAVA_OPTS", "-Xmx16m");
            Result starved = Processes.run(check);
            assertThat(starved.exitCode()).isOne();
            assertThat(starved.err()).contains("a larger -Xmx in JAVA_OPTS").hasLineCount(1);
            cluster.node(1).jvmOptions("-Xmx32m").start();
            Await.that("the node names the remedy")
                    .until(() ->
                            cluster.node(1).log().contains("may run out of memory. Restart it with a larger -Xmx"));
            cluster.node(1).kill();
        }
    }

    private static ClusterBuilder withAuthorizer() {
        return Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("super.users", "User:ANONYMOUS")
                .jvmOptions("-XX:TieredStopAtLevel=1", "-Xmx64m");
    }

    /** Creates topics until that is refused, and returns the refusal. */
    private static CreatableTopicResult fill(
            ControllerClient client, String prefix, int perRequest, Consumer<CreatableTopic> detail) {
        for (int first = 0; ; first += perRequest) {
            List<String> names = IntStream.range(first, first + perRequest)
                    .mapToObj(i -> prefix + "-" + i)
                    .toList();
            CreateTopicsRequestData request = Requests.createTopics(names, 1, -1);
            request.topics().forEach(detail);
            CreatableTopicResult result = client.call(request, CreateTopicsResponseData.class)
                    .topics()
                    .iterator()
                    .next();
            if (result.errorCode() == Errors.POLICY_VIOLATION.code()) {
                return result;
            }
            assertThat(Errors.forCode(result.errorCode())).isIn(Errors.NONE, Errors.TOPIC_ALREADY_EXISTS);
        }
    }

    private static void withLargeConfig(CreatableTopic topic) {
        topic.configs()
                .add(new CreateTopicsRequestData.CreatableTopicConfig()
                        .setName("leader.replication.throttled.replicas")
                        .setValue(LARGE_VALUE));
    }

    private static Set<Errors> errors(ControllerClient client, ApiMessage request) {
        ApiKeys api = ApiKeys.forId(request.apiKey());
        short version = api.latestVersion();
        ByteBufferAccessor bytes = MessageUtil.toByteBufferAccessor(client.call(request, ApiMessage.class), version);
        return AbstractResponse.parseResponse(api, bytes, version).errorCounts().keySet();
    }

    private static ApiMessage morePartitions(String topic) {
        var request = new CreatePartitionsRequestData();
        request.topics()
                .add(new CreatePartitionsRequestData.CreatePartitionsTopic()
                        .setName(topic)
                        .setCount(100)
                        .setAssignments(null));
        return request;
    }

    private static ApiMessage acl(String... names) {
        return new CreateAclsRequestData()
                .setCreations(Stream.of(names)
                        .map(name -> new CreateAclsRequestData.AclCreation()
                                .setResourceType(ResourceType.TOPIC.code())
                                .setResourceName(name)
                                .setResourcePatternType(PatternType.LITERAL.code())
                                .setPrincipal("User:" + name)
                                .setHost("*")
                                .setOperation(AclOperation.READ.code())
                                .setPermissionType(AclPermissionType.ALLOW.code()))
                        .toList());
    }

    private static ApiMessage quota(String... users) {
        return new AlterClientQuotasRequestData()
                .setEntries(Stream.of(users)
                        .map(user -> new AlterClientQuotasRequestData.EntryData()
                                .setEntity(List.of(new AlterClientQuotasRequestData.EntityData()
                                        .setEntityType("user")
                                        .setEntityName(user)))
                                .setOps(List.of(new AlterClientQuotasRequestData.OpData()
                                        .setKey("producer_byte_rate")
                                        .setValue(1000))))
                        .toList());
    }

    private static ApiMessage credential(String... users) {
        return new AlterUserScramCredentialsRequestData()
                .setUpsertions(Stream.of(users)
                        .map(user -> new AlterUserScramCredentialsRequestData.ScramCredentialUpsertion()
                                .setName(user)
                                .setMechanism((byte) 1)
                                .setIterations(4096)
                                .setSalt(new byte[16])
                                .setSaltedPassword(new byte[32]))
                        .toList());
    }
}
