package dev.quorate.tools.source;

import dev.quorate.node.replica.state.LogReplay;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.LoggedControl;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.Damage;
import dev.quorate.storage.Disk;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.Snapshot;
import dev.quorate.storage.SnapshotReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A node's directory as it was when opened. The node may be running, and the log's end may not have committed. */
public final class DirectorySource implements MetadataSource {
    private static final int READ_BYTES = 1024 * 1024;

    private final ReadOnlyDirectory directory;

    /** Closing the source closes the directory. */
    public DirectorySource(ReadOnlyDirectory directory) {
        this.directory = directory;
    }

    public static DirectorySource open(Path path) {
        return new DirectorySource(ReadOnlyDirectory.open(Disk.real(), path));
    }

    @Override
    public String clusterId() {
        return directory.meta().clusterId();
    }

    @Override
    public Timeline rewind(LogPoint point) {
        Snapshot chosen = null;
        for (Snapshot snapshot : directory.snapshots()) {
            boolean isEarliestStart = chosen == null && directory.startOffset() > 0;
            if (isEarliestStart || point.covers(snapshot.id().endOffset(), snapshot.timestampMs())) {
                chosen = snapshot;
            }
        }
        Committed start = Committed.NOTHING;
        if (chosen != null) {
            try (SnapshotReader reader = directory.openSnapshot(chosen.id())) {
                start = LogReplay.load(reader);
            }
        }
        return new Timeline(start, new Feed(start.endOffset()));
    }

    @Override
    public OptionalInt leaderIn(int epoch) {
        ElectionState election = directory.election();
        return election != null && election.epoch() == epoch && election.hasLeader()
                ? OptionalInt.of(election.leaderId())
                : OptionalInt.empty();
    }

    @Override
    public Optional<String> damage() {
        Damage loss = directory.loss();
        return loss != null
                ? Optional.of(loss.describe())
                : Optional.ofNullable(directory.repairReason()).map(reason -> "it was in repair because " + reason);
    }

    /** The newest voter set in its log. A static quorum keeps none there. */
    public VoterSet voters() {
        VoterSet newest = VoterSet.EMPTY;
        for (LoggedControl logged : directory.membershipRecords()) {
            if (logged.record() instanceof ControlRecord.Voters record) {
                newest = record.voters();
            }
        }
        return newest;
    }

    @Override
    public void close() {
        directory.close();
    }

    private final class Feed implements LogFeed {
        private long position;

        Feed(long position) {
            this.position = position;
        }

        @Override
        public long endOffset() {
            return directory.end().endOffset();
        }

        @Override
        public List<RecordBatch> next() {
            List<RecordBatch> batches = directory.batches(position, endOffset(), READ_BYTES);
            if (!batches.isEmpty()) {
                position = batches.get(batches.size() - 1).endOffset();
            }
            return batches;
        }
    }
}
