package dev.quorate.benchmarks.replicas;

import dev.quorate.raft.LogPosition;
import java.nio.file.Path;
import org.apache.kafka.common.memory.MemoryPool;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.LogContext;
import org.apache.kafka.image.MetadataDelta;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.image.MetadataProvenance;
import org.apache.kafka.image.writer.ImageWriterOptions;
import org.apache.kafka.image.writer.RaftSnapshotWriter;
import org.apache.kafka.metadata.MetadataRecordSerde;
import org.apache.kafka.raft.KafkaRaftClient;
import org.apache.kafka.raft.internals.BatchMemoryPool;
import org.apache.kafka.server.common.KRaftVersion;
import org.apache.kafka.server.common.OffsetAndEpoch;
import org.apache.kafka.snapshot.FileRawSnapshotReader;
import org.apache.kafka.snapshot.FileRawSnapshotWriter;
import org.apache.kafka.snapshot.RecordsSnapshotReader;
import org.apache.kafka.snapshot.RecordsSnapshotWriter;

/** Writes and loads snapshots with Kafka's own classes. */
final class KafkaSnapshots {
    private static final int RECORDS_PER_APPEND = 1024;
    private static final int POOLED_BATCHES = 5;
    private static final int BATCH_BYTES = KafkaRaftClient.MAX_BATCH_SIZE_BYTES;

    private final MemoryPool pool = new BatchMemoryPool(POOLED_BATCHES, BATCH_BYTES);
    private final BufferSupplier buffers = BufferSupplier.create();
    private final OffsetAndEpoch id;

    KafkaSnapshots(LogPosition id) {
        this.id = new OffsetAndEpoch(id.endOffset(), id.epoch());
    }

    long write(MetadataImage image, Path folder) {
        var file = new RecordsSnapshotWriter.Builder()
                .setKraftVersion(KRaftVersion.KRAFT_VERSION_0)
                .setMaxBatchSizeBytes(BATCH_BYTES)
                .setMemoryPool(pool)
                .setRawSnapshotWriter(FileRawSnapshotWriter.create(folder, id))
                .build(MetadataRecordSerde.INSTANCE);
        var writer = new RaftSnapshotWriter(file, RECORDS_PER_APPEND);
        image.write(writer, new ImageWriterOptions.Builder(image).build());
        return writer.frozenSize().orElseThrow();
    }

    MetadataImage load(Path folder) {
        MetadataDelta delta =
                new MetadataDelta.Builder().setImage(MetadataImage.EMPTY).build();
        try (var file = FileRawSnapshotReader.open(folder, id);
                var reader = RecordsSnapshotReader.of(
                        file, MetadataRecordSerde.INSTANCE, buffers, BATCH_BYTES, true, new LogContext())) {
            reader.forEachRemaining(batch -> batch.forEach(record -> delta.replay(record.message())));
        }
        delta.finishSnapshot();
        return delta.apply(MetadataProvenance.EMPTY);
    }
}
