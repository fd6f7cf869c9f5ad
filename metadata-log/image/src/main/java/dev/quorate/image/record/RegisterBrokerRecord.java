package dev.quorate.image.record;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Replaces a broker's registration. The image keeps registrations in this form, with later changes folded in. */
public record RegisterBrokerRecord(
        int brokerId,
        long brokerEpoch,
        UUID incarnationId,
        List<Endpoint> endpoints,
        List<FeatureRange> features,
        @Nullable String rack,
        boolean fenced,
        boolean inControlledShutdown,
        boolean migratingZkBroker,
        List<UUID> logDirs,
        @Nullable List<UUID> cordonedLogDirs)
        implements MetadataRecord {
    /** Whether the broker may lead partitions and join an ISR. */
    public boolean isActive() {
        return !fenced && !inControlledShutdown;
    }

    public @Nullable Endpoint endpoint(String listener) {
        return Endpoint.find(endpoints, listener);
    }

    public @Nullable FeatureRange feature(String name) {
        return FeatureRange.find(features, name);
    }

    @Override
    public RecordType type() {
        return RecordType.REGISTER_BROKER;
    }
}
