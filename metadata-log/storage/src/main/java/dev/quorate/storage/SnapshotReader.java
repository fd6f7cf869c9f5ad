package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Streams a snapshot's data, on any one thread. It goes on working if retention deletes the file. */
public final class SnapshotReader implements AutoCloseable {
    private final DiskFile file;
    private final SnapshotScanner scanner;

    SnapshotReader(DiskFile file, LogPosition id) {
        this.file = file;
        this.scanner = new SnapshotScanner(file, id, BatchScanner.LARGE_READ);
    }

    /** Opens a file in snapshot format that is outside any metadata directory. */
    public static SnapshotReader open(Disk disk, Path file) {
        LogPosition named = Layout.snapshotId(String.valueOf(file.getFileName()));
        return new SnapshotReader(
                disk.open(file, Disk.Access.READ),
                named != null ? named : new LogPosition(0, SnapshotScanner.ANY_EPOCH));
    }

    /**
     * The next batch of metadata records. Null comes only after the footer, so what was read is complete.
     *
     * @throws StorageException if the file is damaged or cut short
     */
    public @Nullable RecordBatch next() {
        if (scanner.nextData()) {
            return scanner.copy();
        }
        Damage damage = scanner.damage();
        if (damage != null) {
            throw damage.toException();
        }
        return null;
    }

    /** Its timestamp and membership are known once {@link #next} has been called. */
    public Snapshot snapshot() {
        return scanner.snapshot();
    }

    @Override
    public void close() {
        file.close();
    }
}
