package dev.quorate.node.catalog.feature;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.FeatureRange;
import java.util.Map;
import org.apache.kafka.server.common.FeatureVersion;
import org.junit.jupiter.api.Test;

class FeatureTest {
    @Test
    void levelsDefaultsAndDependenciesAreKafkas() {
        var theirs = org.apache.kafka.server.common.Feature.PRODUCTION_FEATURES;
        assertThat(Feature.values()).hasSize(theirs.size() + 1);
        for (var their : theirs) {
            Feature ours = Feature.named(their.featureName()).orElseThrow();
            assertThat(ours.supported())
                    .isEqualTo(
                            new FeatureRange(their.featureName(), their.minimumProduction(), their.latestProduction()));
            for (MetadataVersion release : MetadataVersion.values()) {
                var theirRelease = org.apache.kafka.server.common.MetadataVersion.fromFeatureLevel(release.level());
                assertThat(ours.defaultLevel(release))
                        .as("%s at %s", ours, release)
                        .isEqualTo(their.defaultLevel(theirRelease));
            }
            for (FeatureVersion level : their.featureVersions()) {
                assertThat(ours.requires(level.featureLevel()).level())
                        .isEqualTo(
                                level.dependencies().getOrDefault("metadata.version", MetadataVersion.OLDEST.level()));
            }
        }
    }

    @Test
    void aNewClusterGetsItsReleasesDefaultsUnlessOthersAreChosen() {
        assertThat(InitialFeatures.records(
                        MetadataVersion.V4_0_IV3, Map.of("group.version", (short) 0, "share.version", (short) 1)))
                .containsExactly(
                        new FeatureLevelRecord("metadata.version", (short) 25),
                        new FeatureLevelRecord("share.version", (short) 1),
                        new FeatureLevelRecord("transaction.version", (short) 2));
    }

    @Test
    void impossibleChoicesAreRefused() {
        assertThatThrownBy(() -> choose("eligible.leader.replicas.version", 1))
                .hasMessageContaining("needs metadata.version 4.0-IV1");
        assertThatThrownBy(() -> choose("group.version", 2)).hasMessageContaining("from 0 to 1");
        assertThatThrownBy(() -> choose("groups.version", 1)).hasMessageContaining("no feature 'groups.version'");
    }

    private static void choose(String feature, int level) {
        InitialFeatures.records(MetadataVersion.V3_9_IV0, Map.of(feature, (short) level));
    }
}
