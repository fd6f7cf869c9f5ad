package dev.quorate.system.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Wire;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.DefaultPrincipalSerde;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.api.SampleRequests;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.transport.RawClient;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Walks whatever the listeners advertise, so that a new API is tested without being named here. */
class EveryApiIsGuardedIT {
    private static final Pattern ERROR_CODE = Pattern.compile("\\berrorCode=(-?\\d+)");

    /** These set a connection up. */
    private static final Set<String> BEFORE_LOGIN = Set.of("ApiVersions", "SaslHandshake");

    /** These tell the caller nothing, or only of tokens that are its own. */
    private static final Set<String> NO_PERMISSION = Set.of(
            "ApiVersions",
            "SaslHandshake",
            "SaslAuthenticate",
            "RenewDelegationToken",
            "ExpireDelegationToken",
            "DescribeDelegationToken");

    /** As in Kafka, anyone may list the brokers; the rest answer that a Quorate broker stores no messages. */
    private static final Set<String> NO_PERMISSION_ON_BROKERS =
            Set.of("DescribeCluster", "Produce", "Fetch", "FindCoordinator", "InitProducerId");

    /** Each has one user, who may do that on the cluster and nothing else. */
    private static final Map<AclOperation, Set<String>> ON_CLUSTER = Map.of(
            AclOperation.CLUSTER_ACTION,
                    Set.of(
                            "Fetch",
                            "FetchSnapshot",
                            "Vote",
                            "BeginQuorumEpoch",
                            "EndQuorumEpoch",
                            "UpdateRaftVoter",
                            "BrokerRegistration",
                            "ControllerRegistration",
                            "BrokerHeartbeat",
                            "AlterPartition",
                            "AssignReplicasToDirs",
                            "AllocateProducerIds",
                            "ReportLostBrokers",
                            "Envelope"),
            AclOperation.ALTER,
                    Set.of(
                            "AddRaftVoter",
                            "RemoveRaftVoter",
                            "CheckAddVoter",
                            "CheckRemoveVoter",
                            "TransferLeadership",
                            "UnregisterBroker",
                            "UnregisterController",
                            "UpdateFeatures",
                            "ElectLeaders",
                            "AlterPartitionReassignments",
                            "AlterUserScramCredentials",
                            "DescribeCluster",
                            "CreateAcls",
                            "DeleteAcls"),
            AclOperation.DESCRIBE,
                    Set.of(
                            "DescribeQuorum",
                            "ListPartitionReassignments",
                            "DescribeAcls",
                            "DescribeUserScramCredentials"),
            AclOperation.ALTER_CONFIGS, Set.of("AlterClientQuotas"));

    private static SecuredCluster secured;
    private static ClusterNode controller;

    @BeforeAll
    static void start() throws Exception {
        String[] users = ON_CLUSTER.keySet().stream().map(AclOperation::name).toArray(String[]::new);
        var plan = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .brokers(1, Kind.QUORATE)
                .set("delegation.token.secret.key", Scheme.SECRET);
        secured = new SecuredCluster(
                plan.eachNode(node -> node.addJvmOptions("-Dquorate.log.level=DEBUG")),
                new Passwords(SecurityProtocol.SASL_PLAINTEXT, "PLAIN", users));
        secured.start();
        controller = secured.cluster.node(1);
        var cluster = new ResourcePattern(ResourceType.CLUSTER, Permissions.CLUSTER_NAME, PatternType.LITERAL);
        secured.adminThroughBrokers(secured.settingsOf("admin"))
                .createAcls(ON_CLUSTER.keySet().stream()
                        .map(operation -> new AclBinding(
                                cluster,
                                new AccessControlEntry("User:" + operation, "*", operation, AclPermissionType.ALLOW)))
                        .toList())
                .all()
                .get();
    }

    @AfterAll
    static void stop() {
        secured.close();
    }

    private static List<Api<?, ?>> advertisedBy(ClusterNode node) {
        try (Wire wire = node.connect()) {
            return wire.apiVersions().apiKeys().stream()
                    .<Api<?, ?>>map(range -> Apis.all().stream()
                            .filter(api -> api.key() == range.apiKey())
                            .findFirst()
                            .orElseThrow(() -> new AssertionError("Apis lacks " + range)))
                    .toList();
        }
    }

    @Test
    void nothingIsServedWithoutALogin() throws IOException {
        for (ClusterNode node : secured.cluster.nodes()) {
            for (Api<?, ?> api : advertisedBy(node)) {
                if (!BEFORE_LOGIN.contains(api.name())) {
                    try (var client = new RawClient(node.port())) {
                        client.write(RawClient.withLength(SampleRequests.frame(api, api.maxVersion())));
                        assertThat(client.awaitClose())
                                .as("%s on %s", api.name(), node)
                                .isZero();
                    }
                }
            }
        }
    }

    @Test
    void nothingIsServedWithoutPermission() throws Exception {
        var softly = new SoftAssertions();
        for (ClusterNode node : secured.cluster.nodes()) {
            Connection guest = secured.connect(node, secured.settingsOf("guest"));
            assertThat(advertisedBy(node)).hasSizeGreaterThan(30);
            for (Api<?, ?> api : advertisedBy(node)) {
                if (!NO_PERMISSION.contains(api.name())
                        && (node == controller || !NO_PERMISSION_ON_BROKERS.contains(api.name()))) {
                    softly.assertThat(isDenied(guest, api))
                            .as("%s on %s is denied", api.name(), node)
                            .isTrue();
                }
            }
        }
        softly.assertAll();
    }

    @Test
    void eachClusterApiNeedsKafkasOperationAndNoOther() throws Exception {
        var softly = new SoftAssertions();
        for (AclOperation held : ON_CLUSTER.keySet()) {
            Connection connection = secured.connect(controller, secured.settingsOf(held.name()));
            ON_CLUSTER.forEach((needed, names) -> {
                boolean allowed = held == needed || (held == AclOperation.ALTER && needed == AclOperation.DESCRIBE);
                List<Api<?, ?>> apis = advertisedBy(controller).stream()
                        .filter(api -> names.contains(api.name()))
                        .toList();
                softly.assertThat(apis).hasSameSizeAs(names);
                apis.forEach(api -> softly.assertThat(isDenied(connection, api))
                        .as("%s is denied to %s", api.name(), held)
                        .isEqualTo(!allowed));
            });
        }
        softly.assertAll();
    }

    @Test
    void anEnvelopeNeedsPermissionForItsCarrierAndItsClient() throws Exception {
        assertThat(forward("guest", "admin").errorCode()).isEqualTo(Errors.CLUSTER_AUTHORIZATION_FAILED.code());
        assertThat(innerError(forward("node", "guest"))).isEqualTo(Errors.CLUSTER_AUTHORIZATION_FAILED);
        assertThat(innerError(forward("CLUSTER_ACTION", "DESCRIBE"))).isEqualTo(Errors.NONE);
    }

    private static EnvelopeResponseData forward(String carrier, String client) throws Exception {
        var envelope = new EnvelopeRequestData()
                .setRequestData(Frames.request(Apis.DESCRIBE_QUORUM, (short) 0, 1, "", Requests.describeQuorum()))
                .setRequestPrincipal(DefaultPrincipalSerde.INSTANCE.serialize(new KafkaPrincipal("User", client)))
                .setClientHostAddress(InetAddress.getLoopbackAddress().getAddress());
        return answer(SecuredCluster.call(
                secured.connect(controller, secured.settingsOf(carrier)), Apis.ENVELOPE, version -> envelope));
    }

    private static Errors innerError(EnvelopeResponseData envelope) {
        assertThat(envelope.errorCode()).isZero();
        return Errors.forCode(Frames.readResponse(Apis.DESCRIBE_QUORUM, (short) 0, envelope.responseData())
                .errorCode());
    }

    /** Whether something in the reply was denied. The other items may be invalid, but none may succeed. */
    private static <Q extends ApiMessage> boolean isDenied(Connection connection, Api<Q, ?> api) {
        ApiMessage response = answer(SecuredCluster.call(connection, api, version -> sample(api, version)));
        List<Errors> errors = ERROR_CODE
                .matcher(response.toString())
                .results()
                .map(code -> Errors.forCode(Short.parseShort(code.group(1))))
                .toList();
        return errors.stream().anyMatch(error -> error.exception() instanceof AuthorizationException);
    }

    private static <Q extends ApiMessage> Q sample(Api<Q, ?> api, short version) {
        Q request = SampleRequests.of(api, version);
        if (request instanceof DeleteTopicsRequestData deletion) {
            deletion.topics().forEach(topic -> topic.setTopicId(Uuid.ZERO_UUID));
        } else if (request instanceof MetadataRequestData metadata) {
            metadata.topics().forEach(topic -> topic.setTopicId(Uuid.ZERO_UUID));
        } else if (request instanceof DescribeTopicPartitionsRequestData description) {
            description.setCursor(null);
        } else if (request instanceof CreateDelegationTokenRequestData token) {
            token.setOwnerPrincipalType("User").setRenewers(List.of());
        }
        return request;
    }

    private static <R> R answer(Outcome<R> outcome) {
        assertThat(outcome).isInstanceOf(Outcome.Answered.class);
        return ((Outcome.Answered<R>) outcome).response();
    }
}
