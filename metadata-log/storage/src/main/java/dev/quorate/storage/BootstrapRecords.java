package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records that the first leader writes, from either of the two places where Kafka's formatters put them. */
final class BootstrapRecords {
    private BootstrapRecords() {}

    /** The zero checkpoint's if it has any, as in Kafka 4.4, and otherwise those of {@code bootstrap.checkpoint}. */
    static List<ByteBuffer> read(Layout layout) {
        List<ByteBuffer> values = read(layout, layout.snapshot(LogPosition.ZERO));
        return values.isEmpty() ? read(layout, layout.bootstrapCheckpoint()) : values;
    }

    private static List<ByteBuffer> read(Layout layout, Path file) {
        List<ByteBuffer> values = new ArrayList<>();
        if (layout.disk.exists(file)) {
            try (SnapshotReader reader = SnapshotReader.open(layout.disk, file)) {
                for (RecordBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    for (RecordCursor records = batch.records(); records.next(); ) {
                        values.add(records.value().slice());
                    }
                }
            }
        }
        return values;
    }

    /** The first damage in {@code bootstrap.checkpoint}, or null. */
    static @Nullable Damage check(Layout layout) {
        if (!layout.disk.exists(layout.bootstrapCheckpoint())) {
            return null;
        }
        try (DiskFile file = layout.disk.open(layout.bootstrapCheckpoint(), Disk.Access.READ)) {
            return new SnapshotScanner(file, new LogPosition(0, SnapshotScanner.ANY_EPOCH), BatchScanner.LARGE_READ)
                    .checkToEnd();
        }
    }
}
