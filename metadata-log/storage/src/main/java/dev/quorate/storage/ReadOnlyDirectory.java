package dev.quorate.storage;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.LoggedControl;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A metadata directory as it was at one moment, for tools. It takes no lock and changes nothing, so a node may be
 * running on it. The end of the log may not have committed.
 */
public final class ReadOnlyDirectory implements AutoCloseable {
    private static final int ATTEMPTS = 3;

    private final Layout layout;
    private final MetaProperties meta;
    private final StoredState state;
    private final DirectoryContents contents;

    private ReadOnlyDirectory(Layout layout) {
        this.layout = layout;
        this.meta = MetaProperties.require(layout);
        this.state = new StoredState(layout);
        this.contents = new DirectoryContents(layout, Disk.Access.READ, state);
    }

    /** Takes the directory that holds {@code meta.properties}, or the {@code __cluster_metadata-0} inside it. */
    public static ReadOnlyDirectory open(Disk disk, Path directory) {
        Path absolute = directory.toAbsolutePath().normalize();
        Layout layout = new Layout(
                disk,
                absolute.endsWith(Layout.LOG_FOLDER) ? absolute.resolve("..").normalize() : absolute);
        // A running node may delete or truncate a file while it is read. Real damage is there every time.
        for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
            try {
                ReadOnlyDirectory opened = new ReadOnlyDirectory(layout);
                if (opened.loss() == null && Objects.equals(opened.election(), new StoredState(layout).election())) {
                    return opened;
                }
                opened.close();
            } catch (StorageException e) {
                if (e.kind() != StorageException.Kind.FAILED) {
                    throw e;
                }
            }
        }
        return new ReadOnlyDirectory(layout);
    }

    public Path path() {
        return layout.root;
    }

    public MetaProperties meta() {
        return meta;
    }

    /** Null if the election state is absent or lost. */
    public @Nullable ElectionState election() {
        return state.election();
    }

    public @Nullable History history() {
        return state.history();
    }

    /** Null unless a repair has begun and not finished. */
    public @Nullable String repairReason() {
        RepairMarker repair = state.repair();
        return repair == null ? null : repair.reason();
    }

    /**
     * The furthest position that this directory can have acknowledged, counting sound batches beyond any damage and what
     * an unfinished repair has set aside. If it is beyond {@link #end}, records are missing. Null if it is unknown.
     */
    public @Nullable LogPosition ceiling() {
        LogPosition now = contents.loss() == null ? end() : contents.ceiling();
        return new RepairMarker("", now).after(state.repair()).ceiling();
    }

    /** The damage that may have cost acknowledged records, or null. The log shown here stops before it. */
    public @Nullable Damage loss() {
        return contents.loss();
    }

    public long startOffset() {
        return contents.continuesSnapshot() ? contents.segments().first().baseOffset : end().endOffset();
    }

    public LogPosition end() {
        return contents.end();
    }

    /** Those that the log continues, oldest first, without the zero checkpoint. */
    public List<Snapshot> snapshots() {
        List<Snapshot> usable = new ArrayList<>(contents.snapshots().all());
        usable.removeIf(snapshot -> snapshot.id().endOffset() < Math.max(1, startOffset()));
        return usable;
    }

    public SnapshotReader openSnapshot(LogPosition id) {
        return contents.snapshots().open(id);
    }

    /** As {@link MetadataLog#batches}. Empty at the end. */
    public List<RecordBatch> batches(long from, long to, int maxBytes) {
        return from >= end().endOffset()
                ? List.of()
                : contents.segments().read(from, to, maxBytes).orThrow();
    }

    /** As {@link RaftLog#membershipRecords}. */
    public List<LoggedControl> membershipRecords() {
        return contents.snapshots()
                .membershipRecords(contents.continuesSnapshot() ? contents.membershipInLog() : List.of());
    }

    /** As {@link StorageDirectory#bootstrapRecords}. */
    public List<ByteBuffer> bootstrapRecords() {
        return BootstrapRecords.read(layout);
    }

    /** Reads every byte of every file. */
    public Verification verify() {
        return Verification.of(layout, contents, state);
    }

    @Override
    public void close() {
        contents.close();
    }
}
