package dev.quorate.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.raft.ControlRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

class RecordBatchTest {
    @Property(tries = 100, seed = "1")
    void batchesAreByteForByteKafkas(
            @ForAll @Size(min = 1, max = 80) List<@IntRange(min = 1, max = 9000) Integer> sizes,
            @ForAll @LongRange(max = 1L << 50) long baseOffset,
            @ForAll @IntRange int epoch,
            @ForAll @LongRange long timestampMs) {
        Random random = new Random(baseOffset);
        BatchBuilder builder = new BatchBuilder();
        List<byte[]> values = new ArrayList<>();
        int predictedSize = builder.sizeInBytes();
        for (int size : sizes) {
            byte[] value = new byte[size];
            random.nextBytes(value);
            predictedSize += BatchBuilder.recordSize(size, values.size());
            values.add(value);
            builder.add(size).put(value);
        }
        SimpleRecord[] records = values.stream()
                .map(value -> new SimpleRecord(timestampMs, value))
                .toArray(SimpleRecord[]::new);
        ByteBuffer kafkas = MemoryRecords.withRecords(baseOffset, Compression.NONE, epoch, records)
                .buffer();

        assertThat(builder.build(baseOffset, epoch, timestampMs).bytes()).isEqualTo(kafkas);
        assertThat(kafkas.remaining()).isEqualTo(predictedSize);
        RecordCursor cursor = RecordBatch.split(kafkas).get(0).records();
        for (int i = 0; i < values.size(); i++) {
            assertThat(cursor.next()).isTrue();
            assertThat(cursor.offset()).isEqualTo(baseOffset + i);
            assertThat(cursor.value()).isEqualTo(ByteBuffer.wrap(values.get(i)));
        }
        assertThat(cursor.next()).isFalse();
    }

    @Test
    void aBuilderIsFullByBytesOrByCount() {
        BatchBuilder builder = new BatchBuilder(200, 3);
        assertThat(builder.fits(5000))
                .as("alone, a record may pass the soft limit")
                .isTrue();
        assertThat(builder.fits(RecordBatch.MAX_BYTES)).isFalse();
        builder.add(100).put(new byte[100]);
        assertThat(builder.fits(100)).isFalse();
        builder.add(1).put((byte) 1);
        builder.add(1).put((byte) 1);
        assertThat(builder.fits(1)).isFalse();
        assertThatThrownBy(() -> builder.add(1)).isInstanceOf(IllegalArgumentException.class);
        assertThat(builder.build(0, 1, 0).count()).isEqualTo(3);
        assertThat(builder.isEmpty()).isTrue();
    }

    @Test
    void aValueShorterThanAnnouncedNeverReachesABatch() {
        BatchBuilder builder = new BatchBuilder();
        builder.add(4).put((byte) 1);
        assertThatThrownBy(() -> builder.build(0, 1, 0)).hasMessageContaining("3 bytes short");
    }

    @Test
    void aResponseCutAnywhereYieldsItsWholeBatches() {
        RecordBatch first = TestLog.batch(0, 1, 2, 0);
        ByteBuffer both = RecordBatch.join(List.of(first, TestLog.batch(2, 1, 3, 0)));
        for (int length = 0; length < both.remaining(); length++) {
            assertThat(RecordBatch.split(both.slice(0, length))).hasSize(length < first.sizeInBytes() ? 0 : 1);
        }
        assertThat(RecordBatch.split(both)).extracting(RecordBatch::endOffset).containsExactly(2L, 5L);
    }

    @Test
    void controlRecordsSurviveTheirEncoding() {
        List<ControlRecord> records = List.of(
                new ControlRecord.LeaderChange(2, List.of(1, 2, 3), List.of(2, 3)),
                new ControlRecord.KRaftVersion(1),
                new ControlRecord.Voters(TestLog.voters(3)));
        BatchBuilder builder = new BatchBuilder();
        records.forEach(record -> ControlCodec.add(builder, record));
        assertThat(RecordBatch.split(builder.build(5, 2, 0).bytes()).get(0).controlRecords())
                .isEqualTo(records);
    }
}
