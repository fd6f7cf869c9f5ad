package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RecordType;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.image.MetadataDelta;
import org.apache.kafka.image.MetadataProvenance;
import org.apache.kafka.image.writer.ImageWriterOptions;
import org.apache.kafka.image.writer.RecordListWriter;
import org.junit.jupiter.api.Test;

class ReplayAgainstKafkaTest {
    private static final MetadataRecord LATEST =
            new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, MetadataVersion.LATEST.level());

    @Test
    void acceptsTheSameRecordsAndReachesTheSameState() {
        Map<RecordType, Integer> accepted = new EnumMap<>(RecordType.class);
        Map<RecordType, Integer> refused = new EnumMap<>(RecordType.class);
        for (int seed = 0; seed < 25; seed++) {
            RandomHistory history = new RandomHistory(new Random(seed));
            Replay ours = new Replay(MetadataImage.EMPTY);
            var kafka = org.apache.kafka.image.MetadataImage.EMPTY;
            for (int step = 0; step < 400; step++) {
                MetadataRecord record = history.next();
                var before = kafka;
                Throwable ourRefusal = catchThrowable(() -> ours.apply(record));
                Throwable kafkasRefusal = catchThrowable(() -> replay(before, List.of(record)));
                assertThat(ourRefusal == null)
                        .as("seed %d, %s: we said %s, Kafka %s", seed, record, ourRefusal, kafkasRefusal)
                        .isEqualTo(kafkasRefusal == null);
                if (ourRefusal == null) {
                    kafka = replay(before, List.of(record));
                } else {
                    assertThat(ourRefusal).isInstanceOf(BadRecordException.class);
                }
                (ourRefusal == null ? accepted : refused).merge(record.type(), 1, Integer::sum);
                if (step % 20 == 19) {
                    assertThat(loadedByKafka(ours.visible()))
                            .as("seed %d", seed)
                            .isEqualTo(kafka);
                }
            }
        }
        // All but the transaction markers and the migration state, which Kafka's image does not see.
        assertThat(accepted)
                .hasSize(RecordType.values().length - 4)
                .allSatisfy((type, count) -> assertThat(count).isGreaterThan(20));
        assertThat(refused)
                .containsKeys(
                        RecordType.PARTITION,
                        RecordType.PARTITION_CHANGE,
                        RecordType.REMOVE_TOPIC,
                        RecordType.CLEAR_ELR,
                        RecordType.FEATURE_LEVEL,
                        RecordType.BROKER_REGISTRATION_CHANGE,
                        RecordType.REMOVE_ACCESS_CONTROL_ENTRY);
    }

    @Property(tries = 10, seed = "1")
    void snapshotsHaveKafkasOrder(@ForAll Random random) {
        MetadataImage image = Images.after(new RandomHistory(random), 400).apply(LATEST);
        RecordListWriter writer = new RecordListWriter();
        loadedByKafka(image)
                .write(
                        writer,
                        new ImageWriterOptions.Builder(
                                        org.apache.kafka.server.common.MetadataVersion.latestProduction())
                                .setEligibleLeaderReplicasEnabled(true)
                                .build());

        List<MetadataRecord> ours = Images.records(image);
        assertThat(ours.get(0)).isEqualTo(LATEST);
        assertThat(ours.stream().map(record -> section(record.type().id())).toList())
                .isEqualTo(writer.records().stream()
                        .map(record -> section(record.message().apiKey()))
                        .toList());
    }

    /** Topics come in no fixed order, each followed by its partitions. */
    private static int section(int typeId) {
        return typeId == RecordType.PARTITION.id() ? RecordType.TOPIC.id() : typeId;
    }

    private static org.apache.kafka.image.MetadataImage loadedByKafka(MetadataImage image) {
        return replay(org.apache.kafka.image.MetadataImage.EMPTY, Images.records(image));
    }

    private static org.apache.kafka.image.MetadataImage replay(
            org.apache.kafka.image.MetadataImage image, List<MetadataRecord> records) {
        MetadataDelta delta = new MetadataDelta.Builder().setImage(image).build();
        records.forEach(record -> delta.replay(KafkaRecords.of(record)));
        return delta.apply(MetadataProvenance.EMPTY);
    }
}
