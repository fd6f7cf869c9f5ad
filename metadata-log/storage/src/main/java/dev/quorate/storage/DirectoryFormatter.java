package dev.quorate.storage;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.VoterSet;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Prepares new directories. {@code meta.properties} is drafted first and gets its name last, so an interrupted run
 * leaves nothing that starts, and the next run can tell its remains from a log that must be kept.
 */
public final class DirectoryFormatter {
    private static final Membership STATIC = new Membership(0, VoterSet.EMPTY);

    /**
     * The state that a restored, recovered or imported quorum starts from.
     *
     * @param id the snapshot's name, with an offset above 0
     * @param content adds the snapshot's records
     */
    public record Seed(
            LogPosition id,
            Membership membership,
            long timestampMs,
            UUID historyId,
            Consumer<SnapshotWriter> content) {}

    private final Layout layout;
    private final MetaProperties meta;

    public DirectoryFormatter(Disk disk, Path directory, MetaProperties meta) {
        this.layout = new Layout(disk, directory);
        this.meta = meta;
    }

    /** For a broker or an observer, and for a directory that holds no metadata log. */
    public void formatPlain() {
        format(() -> {});
    }

    /**
     * Uses the layout that Kafka 3.9 to 4.4 all understand: the records in {@code bootstrap.checkpoint}, and only the
     * voters in the zero checkpoint.
     *
     * @param bootstrapRecords the values of the records that the first leader writes
     * @param initialVoters empty for a static quorum, and for a controller that will join a dynamic one
     */
    public void formatController(List<ByteBuffer> bootstrapRecords, VoterSet initialVoters, long wallMs) {
        format(() -> {
            writeSnapshot(layout.bootstrapCheckpoint(), LogPosition.ZERO, STATIC, wallMs, writer -> {
                for (ByteBuffer value : bootstrapRecords) {
                    writer.add(value.remaining()).put(value.duplicate());
                }
            });
            if (!initialVoters.isEmpty()) {
                layout.disk.createDirectories(layout.folder);
                writeSnapshot(
                        layout.snapshot(LogPosition.ZERO),
                        LogPosition.ZERO,
                        new Membership(1, initialVoters),
                        wallMs,
                        writer -> {});
            }
        });
    }

    /** Leaves a directory that can elect: a snapshot, an election state at its epoch, and a settled history id. */
    public void formatSeeded(Seed seed) {
        if (seed.id().endOffset() <= 0) {
            throw new IllegalArgumentException("A seed must end above offset 0");
        }
        format(() -> {
            layout.disk.createDirectories(layout.folder);
            writeSnapshot(layout.snapshot(seed.id()), seed.id(), seed.membership(), seed.timestampMs(), seed.content());
            byte[] election =
                    QuorumStateFile.format(ElectionState.unattached(seed.id().epoch()), seed.membership());
            StateFiles.create(layout, election, new History(seed.historyId(), true), null);
        });
    }

    /** Throws what formatting would throw because of what the directory holds. Changes nothing. */
    public void requireUnformatted() {
        if (layout.disk.exists(layout.metaProperties())) {
            throw StorageException.refused(
                    layout.root, "already formatted", "use another directory, or empty this one");
        }
        if (!layout.disk.exists(draft()) && layout.holdsLog()) {
            throw StorageException.refused(
                    layout.root,
                    "holds a metadata log but no meta.properties",
                    "restore that file, or move " + Layout.LOG_FOLDER + " away to start afresh");
        }
    }

    private Path draft() {
        return Layout.withSuffix(layout.metaProperties(), ".unfinished");
    }

    private void format(Runnable writeContent) {
        requireUnformatted();
        layout.disk.createDirectories(layout.root);
        Disk.Lock lock = layout.lock();
        try (lock) {
            requireUnformatted();
            layout.writeSynced(draft(), meta.format());
            removeRemains();
            writeContent.run();
            layout.publish(draft(), layout.metaProperties());
        }
    }

    private void removeRemains() {
        layout.disk.delete(layout.bootstrapCheckpoint());
        layout.disk.syncDirectory(layout.root);
        if (layout.disk.exists(layout.folder)) {
            for (String name : layout.disk.list(layout.folder)) {
                if (Layout.snapshotId(name) != null) {
                    layout.disk.delete(layout.folder.resolve(name));
                }
            }
            for (Path file : List.of(
                    layout.stateSlots(),
                    layout.quorumState(),
                    layout.history(),
                    layout.durableMark(),
                    layout.repairMarker())) {
                layout.disk.delete(file);
            }
            layout.disk.syncDirectory(layout.folder);
        }
    }

    private void writeSnapshot(
            Path file, LogPosition id, Membership membership, long timestampMs, Consumer<SnapshotWriter> content) {
        try (SnapshotWriter writer = new SnapshotWriter(layout, file, id, membership, timestampMs)) {
            content.accept(writer);
            writer.finish();
        }
    }
}
