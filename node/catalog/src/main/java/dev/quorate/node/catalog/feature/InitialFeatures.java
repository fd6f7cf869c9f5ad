package dev.quorate.node.catalog.feature;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The feature records that a new cluster starts with. */
public final class InitialFeatures {
    private InitialFeatures() {}

    /**
     * The metadata version, then each feature that is on, by name. The quorum's own level gets no record.
     *
     * @param chosen levels that replace the release's defaults; the caller turns a metadata version into {@code release}
     * @throws IllegalArgumentException with a message for the user, for an unknown feature or an impossible level
     */
    public static List<MetadataRecord> records(MetadataVersion release, Map<String, Short> chosen) {
        for (String name : chosen.keySet()) {
            if (Feature.named(name).isEmpty()) {
                throw new IllegalArgumentException(Feature.unknown(name));
            }
        }
        var records = new ArrayList<MetadataRecord>();
        records.add(new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, release.level()));
        for (Feature feature : Feature.values()) {
            short level = chosen.getOrDefault(feature.featureName(), feature.defaultLevel(release));
            Optional<String> objection = feature.objectionTo(level, release);
            if (objection.isPresent()) {
                throw new IllegalArgumentException(objection.get());
            }
            if (level > 0 && feature != Feature.METADATA && feature != Feature.KRAFT) {
                records.add(new FeatureLevelRecord(feature.featureName(), level));
            }
        }
        return records;
    }
}
