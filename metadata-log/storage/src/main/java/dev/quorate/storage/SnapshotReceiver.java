package dev.quorate.storage;

import dev.quorate.raft.CorruptDataException;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.NoRoomException;
import dev.quorate.raft.RaftLog;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;

/**
 * Stores the leader's snapshot, and lets it into the log only if it is whole and sound. It is checked as it arrives, so
 * that no step holds up the log's thread for longer than a chunk takes.
 */
final class SnapshotReceiver implements RaftLog.IncomingSnapshot {
    private final SnapshotDraft draft;
    private final SnapshotScanner scanner;
    private final BiConsumer<Snapshot, SnapshotDraft> installer;

    SnapshotReceiver(Layout layout, LogPosition id, BiConsumer<Snapshot, SnapshotDraft> installer) {
        if (id.endOffset() <= 0 || id.epoch() < 0) {
            throw new CorruptDataException("no snapshot can have the id " + id);
        }
        this.installer = installer;
        try {
            this.draft = new SnapshotDraft(layout, layout.incomingSnapshot(id), layout.snapshot(id));
        } catch (StorageException e) {
            throw forRaft(e);
        }
        this.scanner = new SnapshotScanner(draft.file(), id, BatchScanner.LARGE_READ);
    }

    @Override
    public void append(ByteBuffer bytes) {
        try {
            draft.append(bytes.duplicate());
        } catch (StorageException e) {
            throw forRaft(e);
        }
        scanner.checkUpTo(draft.size());
    }

    private static RuntimeException forRaft(StorageException e) {
        return e.kind() == StorageException.Kind.FULL ? new NoRoomException(e) : e;
    }

    @Override
    public void install() {
        try (draft) {
            // Installing deletes our log, so a damaged snapshot would leave this node with no copy at all.
            Damage damage = scanner.checkToEnd();
            if (damage != null) {
                throw new CorruptDataException("the leader's snapshot is damaged at position " + damage.position()
                        + " (" + damage.cause() + ")");
            }
            draft.sync();
            installer.accept(scanner.snapshot(), draft);
        }
    }

    @Override
    public void abandon() {
        draft.close();
    }
}
