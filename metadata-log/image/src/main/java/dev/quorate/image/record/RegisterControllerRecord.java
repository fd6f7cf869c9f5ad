package dev.quorate.image.record;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Replaces a controller's registration. */
public record RegisterControllerRecord(
        int controllerId,
        UUID incarnationId,
        boolean zkMigrationReady,
        List<Endpoint> endpoints,
        List<FeatureRange> features)
        implements MetadataRecord {
    public @Nullable Endpoint endpoint(String listener) {
        return Endpoint.find(endpoints, listener);
    }

    public @Nullable FeatureRange feature(String name) {
        return FeatureRange.find(features, name);
    }

    @Override
    public RecordType type() {
        return RecordType.REGISTER_CONTROLLER;
    }
}
