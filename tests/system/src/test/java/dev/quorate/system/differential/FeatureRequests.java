package dev.quorate.system.differential;

import dev.quorate.image.record.FeatureRange;
import dev.quorate.node.catalog.feature.Feature;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ControllerRegistrationRequestData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.UnregisterControllerRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.server.common.MetadataVersion;

/** Requests about feature levels and the controllers that must support them. */
final class FeatureRequests {
    private static final String METADATA_VERSION = MetadataVersion.FEATURE_NAME;
    private static final String ELR = "eligible.leader.replicas.version";
    private static final int NEWEST = MetadataVersion.latestProduction().featureLevel();
    private static final int UPGRADE = 1;
    private static final int SAFE_DOWNGRADE = 2;

    private FeatureRequests() {}

    /** What a node claims to support: mostly what Kafka 4.4 does. */
    static List<FeatureRange> supported(Draw draw) {
        List<FeatureRange> ranges = new ArrayList<>(Feature.supportedRanges());
        if (draw.percent(8)) {
            FeatureRange dropped = ranges.remove(draw.between(0, ranges.size() - 1));
            short from = (short) draw.between(0, 1);
            ranges.addAll(draw.oneOf(
                    List.of(),
                    List.of(new FeatureRange(dropped.name(), dropped.min(), (short) (dropped.max() - 1))),
                    List.of(dropped, new FeatureRange("future.version", from, (short) 1))));
        }
        return ranges;
    }

    static ApiMessage update(Draw draw) {
        var request = new UpdateFeaturesRequestData().setValidateOnly(draw.version() >= 1 && draw.percent(10));
        request.featureUpdates().addAll(draw.few(() -> {
            String name = draw.percent(50)
                    ? METADATA_VERSION
                    : draw.oneOf(
                            ELR,
                            ELR,
                            ELR,
                            "group.version",
                            "transaction.version",
                            "share.version",
                            "streams.version",
                            "future.version");
            int current = name.equals(METADATA_VERSION)
                    ? draw.image().features().metadataVersionOrThrow().featureLevel()
                    : draw.image().features().finalizedVersions().getOrDefault(name, (short) 0);
            int level = name.equals(METADATA_VERSION)
                    ? draw.mostly(Math.min(newestForNow(draw), current + draw.oneOf(-1, 1, 1, 2, 3)), NEWEST + 1, 0)
                    : draw.mostly(draw.oneOf(0, 1, 1, 1), -1, 2, 3);
            int direction = draw.mostly(level < current ? SAFE_DOWNGRADE : UPGRADE, 0, 1, 2, 3);
            var update = new UpdateFeaturesRequestData.FeatureUpdateKey()
                    .setFeature(name)
                    .setMaxVersionLevel((short) level);
            return draw.version() == 0
                    ? update.setAllowDowngrade(direction != UPGRADE)
                    : update.setUpgradeType((byte) direction);
        }));
        return request;
    }

    /** The climb through the metadata versions takes the first half of a run, however long that is. */
    private static int newestForNow(Draw draw) {
        int oldest = MetadataVersion.MINIMUM_VERSION.featureLevel();
        return Math.min(NEWEST, oldest + (int) (2 * draw.progress() * (NEWEST - oldest)));
    }

    static ApiMessage controllerRegistration(Draw draw) {
        var request = new ControllerRegistrationRequestData()
                .setControllerId(draw.between(2, 3))
                .setIncarnationId(new Uuid(1, draw.anyLong()));
        request.listeners()
                .add(new ControllerRegistrationRequestData.Listener()
                        .setName("CONTROLLER")
                        .setHost("controller.invalid")
                        .setPort(draw.between(9093, 9094)));
        for (FeatureRange range : supported(draw)) {
            request.features()
                    .add(new ControllerRegistrationRequestData.Feature()
                            .setName(range.name())
                            .setMinSupportedVersion(range.min())
                            .setMaxSupportedVersion(range.max()));
        }
        return request;
    }

    static ApiMessage controllerUnregistration(Draw draw) {
        return new UnregisterControllerRequestData().setControllerId(draw.oneOf(1, 2, 2, 3, 3));
    }

    static ApiMessage clusterDescription(Draw draw) {
        return new DescribeClusterRequestData()
                .setIncludeClusterAuthorizedOperations(draw.percent(50))
                .setEndpointType((byte) (draw.version() < 1 ? 1 : draw.oneOf(2, 2, 2, 1, 9)));
    }
}
