package dev.quorate.image.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.quorate.image.BadRecordException;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.RandomRecords;
import dev.quorate.image.Replay;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RecordType;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.TopicRecord;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays its seeds in a normal run. With {@code JAZZER_FUZZ=1} in the environment it searches for new inputs. */
class RecordCodecFuzzTest {
    private static final UUID TOPIC_ID = new UUID(0, 0);
    private static final MetadataImage STATE = MetadataImage.EMPTY.apply(List.of(
            new TopicRecord("t", TOPIC_ID),
            PartitionRecord.created(TOPIC_ID, 0, new int[] {0, 1}, new int[] {0}, List.of()),
            new RegisterBrokerRecord(0, 0, TOPIC_ID, List.of(), List.of(), null, true, false, false, List.of(), null)));

    static Stream<byte[]> seeds() {
        RandomRecords records = new RandomRecords(new Random(1), MetadataVersion.LATEST);
        return Stream.concat(
                        Arrays.stream(RecordType.values()).map(records::next),
                        Stream.of(
                                STATE.topics().byName("t").partition(0),
                                PartitionChangeRecord.of(TOPIC_ID, 0)
                                        .leader(1)
                                        .isr(new int[] {1})
                                        .build()))
                .map(record -> RecordCodec.toBytes(record, MetadataVersion.LATEST));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "40s")
    void anyBytesAreARecordOrACleanError(byte[] bytes) {
        check(bytes);
    }

    @Test
    void soAreSeedsCutShortOrWithAByteChanged() {
        Random random = new Random(2);
        seeds().forEach(seed -> {
            for (int i = 0; i < Math.min(seed.length, 100); i++) {
                ByteBuffer cut = ByteBuffer.wrap(seed, 0, i);
                assertThatThrownBy(() -> RecordCodec.read(cut)).isInstanceOf(BadRecordException.class);
                byte[] changed = seed.clone();
                changed[i] = (byte) random.nextInt();
                check(changed);
            }
        });
    }

    private static void check(byte[] bytes) {
        MetadataRecord record;
        MetadataImage image;
        try {
            record = RecordCodec.readAttributed(ByteBuffer.wrap(bytes)).record();
            RecordCodec.toBytes(record, MetadataVersion.LATEST);
        } catch (BadRecordException refused) {
            return;
        }
        assertThat(RecordCodec.read(ByteBuffer.wrap(RecordCodec.toBytes(record, MetadataVersion.LATEST))))
                .isEqualTo(record);
        try {
            image = STATE.apply(record);
        } catch (BadRecordException refused) {
            return;
        }
        Replay reloaded = new Replay(MetadataImage.EMPTY);
        image.forEachRecord(reloaded::apply);
        assertThat(reloaded.visible()).isEqualTo(image);
    }
}
