package dev.quorate.storage;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.LoggedControl;
import dev.quorate.raft.RaftLog;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The snapshots that a log keeps, oldest first. The zero checkpoint, if there is one, is the first. */
final class Snapshots {
    private final Layout layout;
    private final List<Snapshot> kept;

    Snapshots(Layout layout, List<Snapshot> oldestFirst) {
        this.layout = layout;
        this.kept = new ArrayList<>(oldestFirst);
    }

    List<Snapshot> all() {
        return kept;
    }

    /** The newest, which may be the zero checkpoint. */
    @Nullable
    Snapshot base() {
        return kept.isEmpty() ? null : kept.get(kept.size() - 1);
    }

    /** Where the newest ends: all below it is covered. */
    LogPosition covered() {
        Snapshot base = base();
        return base == null ? LogPosition.ZERO : base.id();
    }

    @Nullable
    Snapshot find(LogPosition id) {
        for (Snapshot snapshot : kept) {
            if (snapshot.id().equals(id)) {
                return snapshot;
            }
        }
        return null;
    }

    /** What is known to precede a log that starts at this offset, or null. */
    @Nullable
    LogPosition endingAt(long offset) {
        for (Snapshot snapshot : kept) {
            if (snapshot.id().endOffset() == offset) {
                return snapshot.id();
            }
        }
        return offset == 0 ? LogPosition.ZERO : null;
    }

    /** The base's membership records, then those of the log that it does not cover. */
    List<LoggedControl> membershipRecords(List<LoggedControl> inLog) {
        List<LoggedControl> records = new ArrayList<>();
        long covered = covered().endOffset();
        Snapshot base = base();
        if (base != null) {
            for (ControlRecord record : base.membership()) {
                records.add(new LoggedControl(covered - 1, record));
            }
        }
        for (LoggedControl logged : inLog) {
            if (logged.offset() >= covered) {
                records.add(logged);
            }
        }
        return records;
    }

    /** Adds the batch's KRaftVersion and Voters records to the list. */
    static void collectMembership(RecordBatch batch, List<LoggedControl> into) {
        long offset = batch.baseOffset();
        for (ControlRecord record : batch.controlRecords()) {
            if (!(record instanceof ControlRecord.LeaderChange)) {
                into.add(new LoggedControl(offset, record));
            }
            offset++;
        }
    }

    void add(Snapshot snapshot) {
        kept.remove(find(snapshot.id()));
        int index = kept.size();
        while (index > 0 && kept.get(index - 1).id().endOffset() > snapshot.id().endOffset()) {
            index--;
        }
        kept.add(index, snapshot);
    }

    /** Forgets it, and returns its file. */
    Path remove(Snapshot snapshot) {
        kept.remove(snapshot);
        return layout.snapshot(snapshot.id());
    }

    long sizeInBytes() {
        long total = 0;
        for (Snapshot snapshot : kept) {
            total += snapshot.sizeInBytes();
        }
        return total;
    }

    SnapshotReader open(LogPosition id) {
        return new SnapshotReader(layout.disk.open(layout.snapshot(id), Disk.Access.READ), id);
    }

    RaftLog.SnapshotChunk chunk(Snapshot snapshot, long position, int maxBytes) {
        long left = position < 0 ? 0 : Math.max(0, snapshot.sizeInBytes() - position);
        ByteBuffer bytes =
                ByteBuffer.allocate((int) Math.min(left, Math.max(0, Math.min(maxBytes, RecordBatch.MAX_BYTES))));
        if (bytes.hasRemaining()) {
            try (DiskFile file = layout.disk.open(layout.snapshot(snapshot.id()), Disk.Access.READ)) {
                file.read(bytes, position);
            }
        }
        // A file that has been cut short is served padded with zeros, which the receiver rejects.
        return new RaftLog.SnapshotChunk(snapshot.sizeInBytes(), position, bytes.clear());
    }
}
