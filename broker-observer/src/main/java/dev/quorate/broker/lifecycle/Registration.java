package dev.quorate.broker.lifecycle;

import dev.quorate.image.Brokers;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.catalog.feature.MetadataOnly;
import dev.quorate.storage.Uuids;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** What one run of a broker tells the controller about itself. */
public record Registration(
        String clusterId,
        int brokerId,
        UUID incarnationId,
        List<Endpoint> endpoints,
        @Nullable String rack) {
    /** "QuorateB" in ASCII. */
    private static final long DIRECTORY_ID_PREFIX = 0x51756f7261746542L;

    BrokerRegistrationRequestData request(long previousEpoch) {
        var request = new BrokerRegistrationRequestData()
                .setClusterId(clusterId)
                .setBrokerId(brokerId)
                .setIncarnationId(Uuids.toKafka(incarnationId))
                .setRack(rack)
                // Replicas here are empty, so a new disk loses none. The same id keeps them all online.
                .setLogDirs(List.of(new Uuid(DIRECTORY_ID_PREFIX, brokerId)))
                .setPreviousBrokerEpoch(previousEpoch);
        for (Endpoint endpoint : endpoints) {
            request.listeners()
                    .add(new BrokerRegistrationRequestData.Listener()
                            .setName(endpoint.listener())
                            .setHost(endpoint.host())
                            .setPort(endpoint.port())
                            .setSecurityProtocol(endpoint.securityProtocol()));
        }
        for (FeatureRange range : Feature.supportedRanges()) {
            request.features().add(supported(range));
        }
        request.features().add(supported(MetadataOnly.MARK));
        return request;
    }

    private static BrokerRegistrationRequestData.Feature supported(FeatureRange range) {
        return new BrokerRegistrationRequestData.Feature()
                .setName(range.name())
                .setMinSupportedVersion(range.min())
                .setMaxSupportedVersion(range.max());
    }

    /** The cause and the remedy of a refusal. */
    String explain(Errors error) {
        return switch (error) {
            case DUPLICATE_BROKER_REGISTRATION ->
                "another live process is broker " + brokerId + ". Stop it, or give this one another node.id";
            case INCONSISTENT_CLUSTER_ID ->
                "the controllers are not of cluster " + clusterId
                        + ". Correct their addresses, or format this node with their cluster id";
            case UNSUPPORTED_VERSION ->
                "the cluster uses a feature level that this release does not support. Upgrade Quorate";
            case INVALID_REGISTRATION ->
                "the controller found the registration invalid; its log says why. If the cluster has Apache Kafka"
                        + " brokers, set process.roles=observer";
            case CLUSTER_AUTHORIZATION_FAILED ->
                "it is not authorized. Give its principal the CLUSTER_ACTION permission on the cluster";
            default -> "the controller answered " + error + ". See the controller's log";
        };
    }

    /** Whether asking again cannot help. */
    static boolean isFinal(Errors error) {
        return error == Errors.INCONSISTENT_CLUSTER_ID
                || error == Errors.UNSUPPORTED_VERSION
                || error == Errors.INVALID_REGISTRATION;
    }

    public boolean isIn(@Nullable RegisterBrokerRecord record) {
        return record != null && record.incarnationId().equals(incarnationId);
    }

    /** Whether these brokers hold this very run, and not an earlier one, as unfenced. */
    public boolean isLiveIn(Brokers brokers) {
        RegisterBrokerRecord own = brokers.get(brokerId);
        return own != null && isIn(own) && !own.fenced();
    }
}
