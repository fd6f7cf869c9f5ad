package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetadataVersionTest {
    @Test
    void levelsAndGatesAreKafkas() {
        assertThat(MetadataVersion.LATEST.level())
                .isEqualTo(org.apache.kafka.server.common.MetadataVersion.latestProduction()
                        .featureLevel());
        for (MetadataVersion ours : MetadataVersion.values()) {
            var kafka = org.apache.kafka.server.common.MetadataVersion.fromFeatureLevel(ours.level());
            assertThat(MetadataVersion.ofLevel(ours.level())).contains(ours);
            assertThat(MetadataVersion.ofRelease(kafka.version())).contains(ours);
            assertThat(List.of(
                            ours.changedMetadata(),
                            ours.hasZkMigration(),
                            ours.hasScram(),
                            ours.keepsLeaderEpochOnIsrShrink(),
                            ours.hasTransactions(),
                            ours.hasDelegationTokens(),
                            ours.hasControllerRegistration(),
                            ours.hasDirectories(),
                            ours.hasEligibleLeaderReplicas(),
                            ours.hasCordonedDirectories(),
                            ours.hasCidrAcls()))
                    .as(ours.releaseName())
                    .isEqualTo(List.of(
                            kafka.didMetadataChange(),
                            kafka.isMigrationSupported(),
                            kafka.isScramSupported(),
                            !kafka.isLeaderEpochBumpRequiredOnIsrShrink(),
                            kafka.isMetadataTransactionSupported(),
                            kafka.isDelegationTokenSupported(),
                            kafka.isControllerRegistrationSupported(),
                            kafka.isDirectoryAssignmentSupported(),
                            kafka.isElrSupported(),
                            kafka.isCordonedLogDirsSupported(),
                            kafka.isCidrAclSupported()));
            for (MetadataVersion target :
                    Arrays.copyOf(MetadataVersion.values(), ours.level() - MetadataVersion.OLDEST.level())) {
                assertThat(ours.losesMetadataGoingDownTo(target))
                        .isEqualTo(org.apache.kafka.server.common.MetadataVersion.checkIfMetadataChanged(
                                kafka,
                                org.apache.kafka.server.common.MetadataVersion.fromFeatureLevel(target.level())));
            }
        }
    }

    @Test
    void aReleaseMeansItsLastLevel() {
        assertThat(MetadataVersion.ofRelease("3.7")).contains(MetadataVersion.V3_7_IV4);
        assertThat(MetadataVersion.ofRelease("3.9.2")).contains(MetadataVersion.V3_9_IV0);
        assertThat(List.of("", "3", "3.", "4.5", "3.7-IV9", "3.2"))
                .allMatch(name -> MetadataVersion.ofRelease(name).isEmpty());
    }
}
