package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.record.AbortTransactionRecord;
import dev.quorate.image.record.BeginTransactionRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.EndTransactionRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.image.record.ZkMigrationStateRecord;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final UUID ID = new UUID(1, 1);
    private static final MetadataRecord BEGIN = new BeginTransactionRecord("test");
    private static final MetadataRecord END = new EndTransactionRecord();
    private static final MetadataRecord ABORT = new AbortTransactionRecord("test");

    private final Replay replay = new Replay(MetadataImage.EMPTY);

    @Test
    void aTransactionShowsOnlyWhenItEnds() {
        replay.applyAll(List.of(new ProducerIdsRecord(1, 1, 1000), BEGIN, new TopicRecord("t", ID)));

        assertThat(replay.inTransaction()).isTrue();
        assertThat(replay.visible().nextProducerId()).isEqualTo(1000);
        assertThat(replay.visible().topics().count()).isZero();
        assertThat(replay.latest().topics().count()).isOne();

        replay.apply(END);
        assertThat(replay.visible().topics().byId(ID).name()).isEqualTo("t");
    }

    @Property(tries = 20, seed = "1")
    void anAbortedTransactionLeavesNoTrace(@ForAll Random random) {
        RandomHistory history = new RandomHistory(random);
        Replay log = new Replay(MetadataImage.EMPTY);
        List<MetadataRecord> kept = Images.advance(log, history, 100);
        log.apply(BEGIN);
        Images.advance(log, history, 100);
        log.apply(ABORT);
        kept.addAll(Images.advance(log, history, 20));

        assertThat(Images.records(log.visible())).isEqualTo(Images.records(MetadataImage.EMPTY.apply(kept)));
    }

    @Test
    void resourcesShareEqualConfigsAndNoOthers() {
        for (String topic : List.of("a", "b", "c")) {
            // "Aa" and "BB" have one hash code.
            replay.apply(new ConfigRecord(ConfigRecord.TOPIC, topic, "first", topic.equals("c") ? "BB" : "Aa"));
            replay.apply(new ConfigRecord(ConfigRecord.TOPIC, topic, "second", "1"));
        }
        Configs configs = replay.visible().configs();

        assertThat(configs.of(ConfigRecord.TOPIC, "b"))
                .isSameAs(configs.of(ConfigRecord.TOPIC, "a"))
                .isEqualTo(Map.of("first", "Aa", "second", "1"));
        assertThat(configs.of(ConfigRecord.TOPIC, "c")).isEqualTo(Map.of("first", "BB", "second", "1"));
    }

    @Test
    void markersMustMatch() {
        for (List<MetadataRecord> records :
                List.of(List.of(END), List.of(ABORT), List.of(BEGIN, BEGIN), List.of(BEGIN, END, END))) {
            assertThatThrownBy(() -> MetadataImage.EMPTY.apply(records))
                    .isInstanceOf(BadRecordException.class)
                    .hasMessageContaining("transaction");
        }
    }

    @Test
    void aLogFromANewerKafkaIsRefusedClearly() {
        assertThatThrownBy(() -> replay.apply(new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, (short) 34)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("level 34", "newer Kafka", "4.4-IV2");
    }

    @Test
    void aNameCannotBelongToTwoTopics() {
        replay.apply(new TopicRecord("t", ID));

        assertThatThrownBy(() -> replay.apply(new TopicRecord("t", new UUID(2, 2))))
                .hasMessageContaining("exists under another id");
        assertThat(replay.visible().topics().byName("t").id()).isEqualTo(ID);
    }

    @Test
    void theMigrationStateSurvivesASnapshot() {
        MetadataImage image =
                MetadataImage.EMPTY.apply(new ZkMigrationStateRecord(ZkMigrationStateRecord.POST_MIGRATION));

        assertThat(MetadataImage.EMPTY.apply(Images.records(image)).zkMigrationState())
                .isEqualTo(ZkMigrationStateRecord.POST_MIGRATION);
    }

    @Test
    void aNoOpKeepsTheVeryImage() {
        MetadataImage image = Images.withTopics(2, 2);

        assertThat(image.apply(new NoOpRecord())).isSameAs(image);
    }
}
