package dev.quorate.storage;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.CorruptDataException;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.LoggedControl;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftLog;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The metadata log and its snapshots, for one thread.
 *
 * <p>Appends only buffer. Once a turn the driver calls {@link #startSync}, runs the job anywhere, and hands it to
 * {@link #finishSync}. About twice a second it calls {@link #maintain}.
 */
public final class MetadataLog implements RaftLog {
    /** How often {@link #maintain} should be called. */
    public static final int MAINTENANCE_INTERVAL_MS = 500;

    private final Layout layout;
    private final LogOptions options;
    private final Segments segments;
    private final Snapshots snapshots;
    private final LogWriter writer;
    private final Retention retention;
    private final Scrubber scrubber;
    private final List<LoggedControl> membership;
    private final TailCache tail = new TailCache();
    private final BatchBuilder controlBuilder = new BatchBuilder();
    private long endOffset;
    private long endOffsetAtLastTick;
    private @Nullable SharedRead lastRead;

    /** Fetchers that keep up all ask for the same bytes, which are then gathered once. */
    private record SharedRead(long offset, int maxBytes, long logEnd, ByteBuffer bytes) {}

    MetadataLog(Layout layout, LogOptions options, DirectoryContents recovered, LogWriter writer) {
        this.layout = layout;
        this.options = options;
        this.segments = recovered.segments();
        this.snapshots = recovered.snapshots();
        this.membership = recovered.membershipInLog();
        this.writer = writer;
        this.retention = new Retention(layout, segments, snapshots, options);
        this.scrubber = new Scrubber(layout, segments, snapshots, options.scrubIntervalMs());
        this.endOffset = writer.writtenOffset();
        retention.dropSnapshotsBeforeLog();
    }

    @Override
    public long startOffset() {
        return segments.first().baseOffset;
    }

    @Override
    public long endOffset() {
        return endOffset;
    }

    @Override
    public int lastEpoch() {
        return segments.epochs.last();
    }

    @Override
    public @Nullable LogPosition endOfEpoch(int epoch) {
        return segments.epochs.endOf(epoch, endOffset);
    }

    @Override
    public long rememberedCommit() {
        return writer.mark().committed();
    }

    /** Has the log remember that it is committed below this offset. It costs no call to the disk. */
    public void noteCommitted(long offset) {
        Invariant.check(offset <= endOffset, "only records that the log holds count as committed");
        writer.mark().noteCommitted(offset);
    }

    DurableMark mark() {
        return writer.mark();
    }

    @Override
    public long generation() {
        return writer.generation();
    }

    /** Of the segments, as far as they are written. */
    public long sizeInBytes() {
        return segments.sizeInBytes();
    }

    /** Takes the {@link RecordBatch#bytes} of a batch from a {@link BatchBuilder}, whose own offset and epoch go stale. */
    @Override
    public RecordBatch appendAsLeader(int epoch, ByteBuffer batch) {
        RecordBatch stamped = RecordBatch.stamp(batch, endOffset, epoch);
        String misfit = LeaderEpochs.misfit(stamped, lastEpoch());
        if (misfit != null) {
            throw new IllegalArgumentException(misfit);
        }
        append(stamped);
        return stamped;
    }

    @Override
    public RecordBatch appendControl(int epoch, long wallMs, List<ControlRecord> records) {
        for (ControlRecord record : records) {
            ControlCodec.add(controlBuilder, record);
        }
        return appendAsLeader(
                epoch, controlBuilder.build(endOffset, epoch, wallMs).bytes());
    }

    @Override
    public List<RecordBatch> appendAsFollower(int leaderEpoch, ByteBuffer fetched) {
        List<RecordBatch> batches = RecordBatch.split(fetched);
        if (!batches.isEmpty() && batches.get(0).baseOffset() != endOffset) {
            throw new CorruptDataException(
                    "the " + batches.get(0) + " does not continue a log that ends at " + endOffset);
        }
        int previousEpoch = lastEpoch();
        int taken = 0;
        // Batches of a later epoch are left for later. Our log would otherwise hold an epoch that we have not stored,
        // which a start takes for damage.
        for (; taken < batches.size() && batches.get(taken).epoch() <= leaderEpoch; taken++) {
            RecordBatch batch = batches.get(taken);
            String misfit = LeaderEpochs.misfit(batch, previousEpoch);
            if (misfit != null) {
                throw new CorruptDataException(misfit + ", at offset " + batch.baseOffset());
            }
            if (batch.isControl() && batch.controlRecords().size() != batch.count()) {
                throw new CorruptDataException("the " + batch + " holds a snapshot's header or footer");
            }
            previousEpoch = batch.epoch();
        }
        batches.subList(taken, batches.size()).clear();
        for (RecordBatch batch : batches) {
            append(batch);
        }
        return batches;
    }

    private void append(RecordBatch batch) {
        Invariant.check(batch.baseOffset() == endOffset, "offsets have no gap");
        Invariant.check(batch.epoch() >= lastEpoch(), "epochs never go back");
        if (batch.isControl()) {
            Snapshots.collectMembership(batch, membership);
        }
        segments.epochs.add(batch.epoch(), batch.baseOffset());
        tail.add(batch);
        endOffset = batch.endOffset();
    }

    /** Damaged batches are never served: the read comes back empty until a snapshot has taken their place. */
    @Override
    public ByteBuffer read(long offset, int maxBytes) {
        SharedRead read = lastRead;
        if (read == null || read.offset() != offset || read.maxBytes() != maxBytes || read.logEnd() != endOffset) {
            if (offset >= endOffset) {
                return ByteBuffer.allocate(0);
            }
            read = new SharedRead(
                    offset,
                    maxBytes,
                    endOffset,
                    RecordBatch.join(find(offset, endOffset, maxBytes).batches()));
            lastRead = read;
        }
        return read.bytes().duplicate();
    }

    /**
     * For the state loop: from the batch that holds {@code from}, those that end by {@code to}; all that fit in
     * {@code maxBytes}, or else one. It may stop early at the end of a segment.
     *
     * @throws StorageException if the first batch is damaged
     */
    public List<RecordBatch> batches(long from, long to, int maxBytes) {
        return find(from, to, maxBytes).orThrow();
    }

    private Segments.Read find(long from, long to, int maxBytes) {
        if (tail.covers(from)) {
            return new Segments.Read(tail.read(from, to, maxBytes), null);
        }
        Segments.Read read = segments.read(from, to, maxBytes);
        if (read.damage() != null) {
            report(read.damage());
        }
        return read;
    }

    @Override
    public void truncateTo(long offset) {
        if (offset < snapshots.covered().endOffset()) {
            throw new IllegalArgumentException("Offset " + offset + " is inside the snapshot " + snapshots.covered());
        }
        // A client may have been told that these are safe. Only a broken election can lead here, and stopping keeps
        // this copy of them.
        Invariant.check(offset >= rememberedCommit(), "committed records are never truncated");
        List<RecordBatch> unwritten = offset < writer.writtenOffset() ? List.of() : tail.read(offset, endOffset, 0);
        writer.truncateTo(offset);
        if (offset < endOffset) {
            endOffset = unwritten.isEmpty()
                    ? writer.writtenOffset()
                    : unwritten.get(0).baseOffset();
        }
        tail.truncateTo(endOffset);
        segments.epochs.truncateTo(endOffset);
        membership.removeIf(logged -> logged.offset() >= endOffset);
        lastRead = null;
    }

    /**
     * Writes what has been appended, and does not sync it. An observer calls this each turn in place of {@link
     * #startSync}. On a full disk it throws, having written nothing, and may be called again.
     */
    public void write() {
        long written = writer.writtenOffset();
        writer.write(written == endOffset ? List.of() : tail.read(written, endOffset, Long.MAX_VALUE));
        tail.evict(options.tailBytes(), endOffset);
    }

    /** Writes what has been appended. Null if there is nothing to sync, or if a sync is in flight. */
    public @Nullable SyncJob startSync() {
        if (writer.isSyncing()) {
            return null;
        }
        write();
        return writer.startSync();
    }

    /** Takes back a job that has run, before Raft is told of it. */
    public void finishSync(SyncJob job) {
        writer.finishSync(job);
    }

    /**
     * Applies retention and moves the scrub on.
     *
     * @param background runs slow work that needs no answer
     * @throws StorageException if damage has waited too long for a snapshot
     */
    public void maintain(long wallMs, Executor background) {
        writer.tick(wallMs);
        tail.evict(0, Math.min(endOffsetAtLastTick, writer.writtenOffset()));
        endOffsetAtLastTick = endOffset;
        lastRead = null;
        Damage found = scrubber.collect(generation());
        if (found != null) {
            report(found);
        }
        retention.enforce(wallMs);
        runIfAny(retention.takeDeletions(), background);
        runIfAny(scrubber.nextStep(wallMs, generation()), background);
    }

    private static void runIfAny(@Nullable Runnable work, Executor background) {
        if (work != null) {
            background.execute(work);
        }
    }

    private void report(Damage damage) {
        retention.report(damage);
        if (damage.file().equals(segments.last().file.path())) {
            writer.rollSoon();
        }
    }

    /** Whether a snapshot that ends here would heal damage that has been found. Write one if so. */
    public boolean needsSnapshot(long committedOffset) {
        long needed = retention.snapshotNeededAt();
        return needed >= 0 && committedOffset >= needed;
    }

    @Override
    public List<LoggedControl> membershipRecords() {
        return snapshots.membershipRecords(membership);
    }

    @Override
    public @Nullable LogPosition newestSnapshot() {
        LogPosition covered = snapshots.covered();
        return covered.endOffset() == 0 ? null : covered;
    }

    @Override
    public @Nullable LogPosition oldestSnapshot() {
        for (Snapshot snapshot : snapshots.all()) {
            if (snapshot.id().endOffset() >= Math.max(1, startOffset())) {
                return snapshot.id();
            }
        }
        return null;
    }

    /** Opens a snapshot that the log keeps. Another thread may then read it. */
    public SnapshotReader openSnapshot(LogPosition id) {
        return snapshots.open(id);
    }

    /**
     * Starts a snapshot of committed state. Any thread may call this.
     *
     * @param id must end on a batch boundary
     * @param membership as of that offset
     * @param timestampMs of the last record that it covers
     */
    public SnapshotWriter createSnapshot(LogPosition id, Membership membership, long timestampMs) {
        return new SnapshotWriter(layout, layout.snapshot(id), id, membership, timestampMs);
    }

    /** Takes in a snapshot that a {@link SnapshotWriter} has finished. */
    public void addSnapshot(Snapshot snapshot) {
        long end = snapshot.id().endOffset();
        // A snapshot lets retention delete the log below it, so one of another history would replace our records.
        if (end > endOffset
                || (end > startOffset()
                        && segments.epochs.at(end - 1) != snapshot.id().epoch())) {
            throw new IllegalArgumentException("The log holds no prefix " + snapshot.id());
        }
        retention.add(snapshot);
        membership.removeIf(logged -> logged.offset() < end);
    }

    @Override
    public @Nullable SnapshotChunk readSnapshot(LogPosition id, long position, int maxBytes) {
        Snapshot snapshot = id.endOffset() == 0 ? null : snapshots.find(id);
        if (snapshot == null || retention.isDamaged(layout.snapshot(id))) {
            return null;
        }
        if (position == 0) {
            scrubber.checkSoon(id);
        }
        retention.onDownload(id);
        return snapshots.chunk(snapshot, position, maxBytes);
    }

    @Override
    public IncomingSnapshot receiveSnapshot(LogPosition id) {
        return new SnapshotReceiver(layout, id, this::install);
    }

    private void install(Snapshot snapshot, SnapshotDraft draft) {
        // Installing discards the whole log, so an older snapshot would take back committed records.
        if (snapshot.id().endOffset() < snapshots.covered().endOffset()) {
            throw new CorruptDataException(
                    "the snapshot " + snapshot.id() + " is older than ours, " + snapshots.covered());
        }
        Invariant.check(snapshot.id().endOffset() >= rememberedCommit(), "a snapshot never takes back a commit");
        writer.restartAt(snapshot.id(), draft::publish);
        retention.add(snapshot);
        endOffset = snapshot.id().endOffset();
        tail.truncateTo(0);
        membership.clear();
        lastRead = null;
    }

    /** Makes everything durable and leaves the files exact. */
    void flush() {
        write();
        writer.seal();
    }

    void closeFiles() {
        scrubber.close();
        writer.close();
    }
}
