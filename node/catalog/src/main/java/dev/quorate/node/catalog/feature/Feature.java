package dev.quorate.node.catalog.feature;

import static dev.quorate.image.MetadataVersion.V3_9_IV0;
import static dev.quorate.image.MetadataVersion.V4_0_IV0;
import static dev.quorate.image.MetadataVersion.V4_0_IV1;
import static dev.quorate.image.MetadataVersion.V4_0_IV2;
import static dev.quorate.image.MetadataVersion.V4_1_IV0;
import static dev.quorate.image.MetadataVersion.V4_2_IV0;
import static dev.quorate.image.MetadataVersion.V4_2_IV1;
import static dev.quorate.image.MetadataVersion.V4_4_IV0;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.FeatureRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Kafka 4.4's features. Each but the metadata version starts at level 0, which means off. */
public enum Feature {
    ELIGIBLE_LEADER_REPLICAS("eligible.leader.replicas.version", V4_1_IV0),
    GROUP("group.version", V4_0_IV0),
    KRAFT("kraft.version", V3_9_IV0),
    METADATA(MetadataVersion.FEATURE_NAME),
    SHARE("share.version", V4_2_IV0, V4_4_IV0),
    STREAMS("streams.version", V4_2_IV1),
    TRANSACTION("transaction.version", V4_0_IV2, V4_0_IV2);

    private final String featureName;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<MetadataVersion> defaultFrom;

    /** Takes, for each level from 1 up, the first release in which a new cluster gets it. */
    Feature(String featureName, MetadataVersion... defaultFrom) {
        this.featureName = featureName;
        this.defaultFrom = List.of(defaultFrom);
    }

    public static Optional<Feature> named(String name) {
        for (Feature feature : values()) {
            if (feature.featureName.equals(name)) {
                return Optional.of(feature);
            }
        }
        return Optional.empty();
    }

    /** What ApiVersions and registrations announce, in order of name. */
    public static List<FeatureRange> supportedRanges() {
        var ranges = new ArrayList<FeatureRange>();
        for (Feature feature : values()) {
            ranges.add(feature.supported());
        }
        return ranges;
    }

    public String featureName() {
        return featureName;
    }

    public FeatureRange supported() {
        return this == METADATA
                ? new FeatureRange(featureName, MetadataVersion.OLDEST.level(), MetadataVersion.LATEST.level())
                : new FeatureRange(featureName, (short) 0, (short) defaultFrom.size());
    }

    /** The level that a cluster formatted at {@code release} gets. */
    public short defaultLevel(MetadataVersion release) {
        if (this == METADATA) {
            return release.level();
        }
        short level = 0;
        while (level < defaultFrom.size() && release.isAtLeast(defaultFrom.get(level))) {
            level++;
        }
        return level;
    }

    /** The oldest metadata version under which this level can be finalized. */
    public MetadataVersion requires(int level) {
        return this == ELIGIBLE_LEADER_REPLICAS && level > 0 ? V4_0_IV1 : MetadataVersion.OLDEST;
    }

    /** Why this build cannot finalize {@code level} under {@code release}, if it cannot. */
    public Optional<String> objectionTo(int level, MetadataVersion release) {
        FeatureRange range = supported();
        if (!range.contains(level)) {
            return Optional.of(featureName + " has no level " + level + ". Choose one from " + range.min() + " to "
                    + range.max() + ".");
        }
        if (!release.isAtLeast(requires(level))) {
            return Optional.of(featureName + " " + level + " needs metadata.version " + requires(level)
                    + " or later, not " + release + ". Raise that first.");
        }
        return Optional.empty();
    }

    /** The message for a name that {@link #named} does not know. */
    public static String unknown(String name) {
        var names = new ArrayList<String>();
        for (Feature feature : values()) {
            names.add(feature.featureName);
        }
        return "There is no feature '" + name + "'. Choose among " + String.join(", ", names) + ".";
    }
}
