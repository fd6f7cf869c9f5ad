package dev.quorate.controller.feature;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.BeginTransactionRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.EndTransactionRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.feature.InitialFeatures;
import dev.quorate.node.role.Head;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BootstrapTest {
    private static final Head EMPTY_LOG = new Head(MetadataImage.EMPTY, 0, 0, 0, 0);

    @Test
    void withNothingFormattedItWritesTheNewestDefaultsInATransaction() {
        assertThat(new Bootstrap(List.of(), 2).run(EMPTY_LOG))
                .startsWith(
                        new BeginTransactionRecord("Bootstrap records"),
                        new FeatureLevelRecord("metadata.version", (short) 33))
                .endsWith(
                        new ConfigRecord(ConfigRecord.BROKER, "", "min.insync.replicas", "2"),
                        new EndTransactionRecord());
    }

    @Test
    void aReleaseWithoutTransactionsGetsBareRecords() {
        List<MetadataRecord> formatted = InitialFeatures.records(MetadataVersion.V3_6_IV0, Map.of());
        assertThat(new Bootstrap(formatted, 1).run(EMPTY_LOG)).isEqualTo(formatted);
    }

    @Test
    void aLaterLeaderWritesNothing() {
        assertThat(new Bootstrap(List.of(), 1).run(new FormattedCluster(MetadataVersion.OLDEST).head()))
                .isEmpty();
    }
}
