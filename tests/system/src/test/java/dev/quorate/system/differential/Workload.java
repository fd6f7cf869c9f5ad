package dev.quorate.system.differential;

import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.security.auth.KafkaPrincipal;

/** The APIs under comparison, and how often each is drawn. */
final class Workload {
    private record Share(ApiMessageType api, int weight, Function<Draw, ApiMessage> maker) {}

    private static final List<Share> SHARES = List.of(
            new Share(ApiMessageType.BROKER_REGISTRATION, 8, BrokerRequests::registration),
            new Share(ApiMessageType.BROKER_HEARTBEAT, 22, BrokerRequests::heartbeat),
            new Share(ApiMessageType.UNREGISTER_BROKER, 1, BrokerRequests::unregistration),
            new Share(ApiMessageType.ALLOCATE_PRODUCER_IDS, 1, BrokerRequests::producerIds),
            new Share(ApiMessageType.ALTER_PARTITION, 14, PartitionRequests::isrUpdate),
            new Share(ApiMessageType.ELECT_LEADERS, 4, PartitionRequests::election),
            new Share(ApiMessageType.ALTER_PARTITION_REASSIGNMENTS, 6, PartitionRequests::reassignment),
            new Share(ApiMessageType.LIST_PARTITION_REASSIGNMENTS, 2, PartitionRequests::reassignmentListing),
            new Share(ApiMessageType.ASSIGN_REPLICAS_TO_DIRS, 4, PartitionRequests::directoryAssignment),
            new Share(ApiMessageType.CREATE_TOPICS, 9, TopicRequests::creation),
            new Share(ApiMessageType.CREATE_PARTITIONS, 2, TopicRequests::growth),
            new Share(ApiMessageType.DELETE_TOPICS, 2, TopicRequests::deletion),
            new Share(ApiMessageType.ALTER_CONFIGS, 3, ConfigRequests::replacement),
            new Share(ApiMessageType.INCREMENTAL_ALTER_CONFIGS, 7, ConfigRequests::increment),
            new Share(ApiMessageType.DESCRIBE_CONFIGS, 2, ConfigRequests::description),
            new Share(ApiMessageType.ALTER_CLIENT_QUOTAS, 3, ConfigRequests::quotas),
            new Share(ApiMessageType.UPDATE_FEATURES, 5, FeatureRequests::update),
            new Share(ApiMessageType.CONTROLLER_REGISTRATION, 2, FeatureRequests::controllerRegistration),
            new Share(ApiMessageType.UNREGISTER_CONTROLLER, 2, FeatureRequests::controllerUnregistration),
            new Share(ApiMessageType.DESCRIBE_CLUSTER, 1, FeatureRequests::clusterDescription),
            new Share(ApiMessageType.CREATE_ACLS, 4, SecurityRequests::aclCreation),
            new Share(ApiMessageType.DELETE_ACLS, 2, SecurityRequests::aclDeletion),
            new Share(ApiMessageType.DESCRIBE_ACLS, 2, SecurityRequests::aclDescription),
            new Share(ApiMessageType.ALTER_USER_SCRAM_CREDENTIALS, 2, SecurityRequests::scram),
            new Share(ApiMessageType.CREATE_DELEGATION_TOKEN, 1, SecurityRequests::tokenCreation),
            new Share(ApiMessageType.RENEW_DELEGATION_TOKEN, 2, SecurityRequests::tokenRenewal),
            new Share(ApiMessageType.EXPIRE_DELEGATION_TOKEN, 3, SecurityRequests::tokenExpiry));

    private static final List<Share> URN = SHARES.stream()
            .flatMap(share -> Collections.nCopies(share.weight(), share).stream())
            .toList();

    private Workload() {}

    static List<ApiMessageType> apis() {
        return SHARES.stream().map(Share::api).toList();
    }

    static Step next(Draw draw) {
        Share share = draw.among(URN);
        draw.chooseVersion(share.api());
        // Tokens are refused on a plaintext listener unless a broker has forwarded the request.
        boolean forwarded = ApiKeys.forId(share.api().apiKey()).forwardable
                && draw.percent(share.api().name().endsWith("TOKEN") ? 95 : 35);
        var user = new KafkaPrincipal(KafkaPrincipal.USER_TYPE, draw.among(SecurityRequests.USERS), draw.percent(4));
        KafkaPrincipal principal = draw.percent(20) ? KafkaPrincipal.ANONYMOUS : user;
        return new Step(share.maker().apply(draw), draw.version(), forwarded ? principal : null);
    }
}
