package dev.quorate.storage;

import dev.quorate.raft.RaftStore;
import dev.quorate.raft.ReplicaKey;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A metadata directory that this process has locked and recovered. */
public final class StorageDirectory implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StorageDirectory.class);

    /** Enough for the state files and the first batches, so that a full disk shows before the node has joined in. */
    private static final int ROOM_TO_START = 64 * 1024;

    private final Disk.Lock lock;
    private final MetaProperties meta;
    private final StateFiles state;
    private final MetadataLog log;
    private final List<ByteBuffer> bootstrapRecords;
    private boolean closed;

    /**
     * Locks the directory and recovers its log, all of which is then durable. If acknowledged records may be missing,
     * {@link RaftStore#repairReason} says so.
     *
     * @param random for a directory id, if {@code meta.properties} has none
     * @throws StorageException having released everything. If the disk was full, try again later.
     */
    public static StorageDirectory open(
            Disk disk, Path directory, int nodeId, LogOptions options, RandomGenerator random) {
        Layout layout = new Layout(disk, directory);
        MetaProperties meta = MetaProperties.require(layout);
        meta.requireNode(nodeId, layout.root);
        Disk.Lock lock = layout.lock();
        try {
            prepareFolder(layout);
            if (meta.directoryId().equals(ReplicaKey.NO_DIRECTORY)) {
                meta = new MetaProperties(meta.clusterId(), nodeId, Uuids.random(random));
                layout.replace(layout.metaProperties(), meta.format());
            }
            return new StorageDirectory(layout, lock, meta, options);
        } catch (StorageException e) {
            lock.close();
            throw e;
        }
    }

    private StorageDirectory(Layout layout, Disk.Lock lock, MetaProperties meta, LogOptions options) {
        this.lock = lock;
        this.meta = meta;
        StoredState stored = new StoredState(layout);
        DirectoryContents contents = new DirectoryContents(layout, Disk.Access.WRITE, stored);
        try {
            if (Recovery.splitDamagedSegment(layout, contents)) {
                contents.close();
                stored = new StoredState(layout);
                contents = new DirectoryContents(layout, Disk.Access.WRITE, stored);
            }
            Damage damage = BootstrapRecords.check(layout);
            if (damage != null && !contents.holdsMetadata()) {
                throw damage.toException(
                        "copy the file from another controller, or empty the directory and format it again");
            } else if (damage != null) {
                LOG.warn("{}; setting it aside, since the cluster is past its first start", damage.describe());
                layout.setAside(damage.file());
            }
            state = StateFiles.recover(layout, stored, contents);
            log = Recovery.recover(layout, contents, options);
        } catch (StorageException e) {
            contents.close();
            throw e;
        }
        try {
            bootstrapRecords = BootstrapRecords.read(layout);
        } catch (StorageException e) {
            log.closeFiles();
            throw e;
        }
    }

    private static void prepareFolder(Layout layout) {
        layout.disk.createDirectories(layout.folder);
        // A killed process may have left names that a power cut could still take away.
        layout.disk.syncDirectory(layout.root);
        layout.disk.syncDirectory(layout.folder);
        for (String name : layout.disk.list(layout.folder)) {
            if (Layout.isLeftover(name)) {
                layout.disk.delete(layout.folder.resolve(name));
            }
        }
        Path probe = layout.folder.resolve("quorate-room.tmp");
        try (DiskFile file = layout.disk.open(probe, Disk.Access.OVERWRITE)) {
            file.write(ByteBuffer.allocate(ROOM_TO_START), 0);
        } catch (StorageException e) {
            throw e.kind() == StorageException.Kind.FULL ? StorageException.full(layout.root) : e;
        } finally {
            layout.disk.delete(probe);
        }
    }

    public MetaProperties meta() {
        return meta;
    }

    public MetadataLog log() {
        return log;
    }

    public RaftStore store() {
        return state;
    }

    /** Whether a power cut now would cost the mark or {@code quorum-state} something that they have been told. */
    public boolean needsMarkSync() {
        return log.mark().isBehind() || state.hasUnsyncedCopy();
    }

    /** The caller runs the job anywhere, and hands it to {@link #finishMarkSync} before it starts another. */
    public MarkSync startMarkSync() {
        return new MarkSync(log.mark().startSync(), state.takeCopySync());
    }

    public void finishMarkSync(MarkSync job) {
        Invariant.check(job.succeeded(), "a sync of the mark ends only once it has run");
        log.mark().finishSync();
    }

    /** Writes the state files that a full disk has held back, if there is room by now. */
    public void retryStateFiles() {
        state.retryCopies();
    }

    /** The values of the records that formatting left for the first leader. Possibly none. */
    public List<ByteBuffer> bootstrapRecords() {
        List<ByteBuffer> views = new ArrayList<>();
        for (ByteBuffer value : bootstrapRecords) {
            views.add(value.duplicate());
        }
        return views;
    }

    /** Makes the log durable and its files exact, then lets go. No sync job may be running. */
    @Override
    public void close() {
        try {
            if (!closed) {
                state.retryCopies();
                state.takeCopySync().run();
                log.flush();
            }
        } finally {
            abandon();
        }
    }

    /**
     * Lets go of the files and the lock without writing, as is right after a {@link StorageException}. A second sync
     * can succeed though the first lost data, and the mark would then vouch for records that are not on disk.
     */
    public void abandon() {
        if (!closed) {
            closed = true;
            try (lock) {
                log.closeFiles();
            }
        }
    }
}
