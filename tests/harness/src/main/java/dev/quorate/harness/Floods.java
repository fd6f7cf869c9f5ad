package dev.quorate.harness;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData.DeleteAclsFilter;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;

/** Floods of costly administrative requests, for a cluster with 10,000 topics of 10 partitions and 50,000 ACLs. */
public enum Floods {
    VALIDATE_PARTITIONS(
            "1,000 connections validate a topic of 9,000 partitions",
            1000,
            repeating(() -> Requests.createTopics(List.of("t"), 9000, 3).setValidateOnly(true))),
    SMALL_WRITES("1,000 connections change one config", 1000, () -> Floods::smallWrites),
    DELETE_ACLS("16 connections delete ACLs by 20,000 hosts", 16, repeating(Floods::deleteAclsByHost)),
    DESCRIBE_ACLS("16 connections list 50,000 ACLs", 16, repeating(Requests::describeAllAcls)),
    DESCRIBE_CONFIGS(
            "16 connections describe 10,000 topics' configs",
            16,
            repeating(() -> Requests.describeTopicConfig(topics(0, Floods.TOPICS), "retention.ms"))),
    ALTER_CONFIGS("16 connections change 10,000 topics' configs", 16, () -> Floods::largeWrites),
    VALIDATE_TOPICS(
            "16 connections validate 5,000 topics",
            16,
            repeating(() ->
                    Requests.createTopics(topics(Floods.TOPICS, 5000), 1, 3).setValidateOnly(true))),
    CREATE_AND_DELETE("16 connections create and delete 9,000 partitions", 16, () -> Floods::lifeOfTopic),
    ELECT_LEADERS(
            "64 connections ask for elections in all partitions",
            64,
            repeating(
                    () -> new ElectLeadersRequestData().setTopicPartitions(null).setElectionType((byte) 1)));

    private static final int TOPICS = 10_000;
    private static final int TOPICS_A_REQUEST = 500;
    private static final int ACLS = 50_000;
    private static final int ACLS_A_REQUEST = 10_000;
    private static final String KEY = "retention.ms";

    private final String description;
    private final int connections;

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas have no state.
    private final Supplier<IntFunction<List<ApiMessage>>> requests;

    Floods(String description, int connections, Supplier<IntFunction<List<ApiMessage>>> requests) {
        this.description = description;
        this.connections = connections;
        this.requests = requests;
    }

    public static ClusterBuilder withAuthorizer(ClusterBuilder plan) {
        return plan.set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("super.users", "User:ANONYMOUS");
    }

    /** The cluster needs three brokers. */
    public static void createTopics(ControllerClient client) {
        for (int first = 0; first < TOPICS; first += TOPICS_A_REQUEST) {
            var request = Requests.createTopics(topics(first, TOPICS_A_REQUEST), 10, 3);
            client.call(request, CreateTopicsResponseData.class)
                    .topics()
                    .forEach(topic -> ControllerClient.requireSuccess(topic.errorCode(), "creating topics"));
        }
    }

    public static void createAcls(ControllerClient client) {
        for (int first = 0; first < ACLS; first += ACLS_A_REQUEST) {
            var creations = IntStream.range(first, first + ACLS_A_REQUEST)
                    .mapToObj(i -> new AclCreation()
                            .setResourceType(ResourceType.TOPIC.code())
                            .setResourceName("topic-" + i % TOPICS)
                            .setResourcePatternType(PatternType.LITERAL.code())
                            .setPrincipal("User:" + i / TOPICS)
                            .setHost("*")
                            .setOperation(AclOperation.READ.code())
                            .setPermissionType(AclPermissionType.ALLOW.code()))
                    .toList();
            client.call(new CreateAclsRequestData().setCreations(creations), CreateAclsResponseData.class)
                    .results()
                    .forEach(result -> ControllerClient.requireSuccess(result.errorCode(), "creating ACLs"));
        }
    }

    /** 20,000 filters, each of which names only a host that no ACL has. */
    public static DeleteAclsRequestData deleteAclsByHost() {
        return new DeleteAclsRequestData()
                .setFilters(IntStream.range(0, 20_000)
                        .mapToObj(i -> new DeleteAclsFilter()
                                .setResourceTypeFilter(ResourceType.ANY.code())
                                .setResourceNameFilter(null)
                                .setPatternTypeFilter(PatternType.ANY.code())
                                .setPrincipalFilter(null)
                                .setHostFilter("10.0." + i / 256 + "." + i % 256)
                                .setOperation(AclOperation.ANY.code())
                                .setPermissionType(AclPermissionType.ANY.code()))
                        .toList());
    }

    public Flood start(ClusterNode node) {
        return Flood.start(node, connections, requests.get());
    }

    public int connections() {
        return connections;
    }

    public String description() {
        return description;
    }

    private static Supplier<IntFunction<List<ApiMessage>>> repeating(Supplier<ApiMessage> request) {
        return () -> {
            List<ApiMessage> same = List.of(request.get());
            return connection -> same;
        };
    }

    private static List<ApiMessage> smallWrites(int connection) {
        String topic = "topic-" + connection;
        return List.of(Requests.setTopicConfig(topic, KEY, "1000"), Requests.setTopicConfig(topic, KEY, "2000"));
    }

    /** Each request has a value of its own, so that all of them write. */
    private static List<ApiMessage> largeWrites(int connection) {
        return List.of(setOnAllTopics(2 * connection + 1), setOnAllTopics(2 * connection + 2));
    }

    private static ApiMessage setOnAllTopics(int value) {
        var request = new IncrementalAlterConfigsRequestData();
        for (String topic : topics(0, TOPICS)) {
            var one = Requests.setTopicConfig(topic, KEY, Integer.toString(value));
            request.resources().add(one.resources().iterator().next().duplicate());
        }
        return request;
    }

    private static List<ApiMessage> lifeOfTopic(int connection) {
        String name = "passing-" + connection;
        return List.of(
                Requests.createTopics(List.of(name), 9000, 3),
                new DeleteTopicsRequestData()
                        .setTimeoutMs(60_000)
                        .setTopics(List.of(new DeleteTopicState().setName(name))));
    }

    private static List<String> topics(int first, int count) {
        return IntStream.range(first, first + count).mapToObj(i -> "topic-" + i).toList();
    }
}
