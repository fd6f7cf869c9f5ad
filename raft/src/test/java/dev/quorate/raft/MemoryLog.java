package dev.quorate.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A log that forgets what was not synced when it crashes, and checks log matching on every append. */
final class MemoryLog implements RaftLog {
    private static final int SNAPSHOT_SIZE = 5 * Entry.SIZE;

    private final List<Entry> table;
    private final List<LoggedControl> zeroCheckpoint = new ArrayList<>();
    private @Nullable Entry last;
    private @Nullable Entry snapshot;
    private long syncedOffset;
    private long generation;
    private long rememberedCommit;
    int truncations;
    /** Reads then come back empty. */
    boolean rotten;
    /** A snapshot from the leader then finds no room. */
    boolean full;

    MemoryLog(List<Entry> table, VoterSet initialVoters) {
        this.table = table;
        if (!initialVoters.isEmpty()) {
            zeroCheckpoint.add(new LoggedControl(-1, new ControlRecord.KRaftVersion(1)));
            zeroCheckpoint.add(new LoggedControl(-1, new ControlRecord.Voters(initialVoters)));
        }
    }

    static ByteBuffer batchOf(String value) {
        return StandardCharsets.UTF_8.encode(value);
    }

    @Nullable
    Entry last() {
        return last;
    }

    long syncedOffset() {
        return syncedOffset;
    }

    void synced(long offset, long syncGeneration) {
        if (syncGeneration == generation) {
            syncedOffset = Math.max(syncedOffset, offset);
        }
    }

    /** Keeps the batches that end by this offset, as a crash or a recovery from damage does. */
    void cutAt(long offset) {
        while (last != snapshot && last.endOffset() > offset) {
            last = last.previous;
        }
        syncedOffset = endOffset();
        rememberedCommit = Math.min(rememberedCommit, syncedOffset);
    }

    void rememberCommit(long offset) {
        rememberedCommit = offset;
    }

    @Override
    public long rememberedCommit() {
        return rememberedCommit;
    }

    /** Replaces the records below this committed offset by a snapshot. */
    void compactTo(long offset) {
        if (offset > startOffset()) {
            snapshot = Entry.find(last, offset - 1);
            syncedOffset = Math.max(syncedOffset, offset);
        }
    }

    @Override
    public long startOffset() {
        return snapshot == null ? 0 : snapshot.endOffset();
    }

    @Override
    public long endOffset() {
        return last == null ? 0 : last.endOffset();
    }

    @Override
    public int lastEpoch() {
        return last == null ? 0 : last.epoch();
    }

    @Override
    public @Nullable LogPosition endOfEpoch(int epoch) {
        Entry entry = last;
        while (entry != snapshot && entry.epoch() > epoch) {
            entry = entry.previous;
        }
        return entry == null || entry.epoch() > epoch ? null : entry.end();
    }

    @Override
    public long generation() {
        return generation;
    }

    @Override
    public Batch appendAsLeader(int epoch, ByteBuffer batch) {
        last = new Entry(
                table, last, epoch, StandardCharsets.UTF_8.decode(batch).toString(), List.of());
        return last;
    }

    @Override
    public Batch appendControl(int epoch, long wallMs, List<ControlRecord> records) {
        last = new Entry(table, last, epoch, null, records);
        return last;
    }

    @Override
    public List<Entry> appendAsFollower(int leaderEpoch, ByteBuffer batches) {
        List<Entry> taken = new ArrayList<>();
        while (batches.hasRemaining()) {
            Entry entry = decode(batches);
            if (entry.previous != last) {
                throw new AssertionError("Log matching is broken at offset " + entry.baseOffset());
            }
            last = entry;
            taken.add(entry);
        }
        return taken;
    }

    private Entry decode(ByteBuffer bytes) {
        int number = bytes.getInt();
        if (number < 0) {
            throw new CorruptDataException("bad checksum");
        }
        return table.get(number);
    }

    @Override
    public ByteBuffer read(long offset, int maxBytes) {
        assertThat(offset).isGreaterThanOrEqualTo(startOffset());
        if (rotten) {
            return ByteBuffer.allocate(0);
        }
        Deque<Entry> tail = new ArrayDeque<>();
        for (Entry entry = last; entry != null && entry.endOffset() > offset; entry = entry.previous) {
            tail.push(entry);
        }
        ByteBuffer bytes = ByteBuffer.allocate(Math.min(tail.size(), Math.max(1, maxBytes / Entry.SIZE)) * Entry.SIZE);
        while (bytes.hasRemaining()) {
            bytes.putInt(tail.pop().number);
        }
        return bytes.flip();
    }

    @Override
    public void truncateTo(long offset) {
        long synced = syncedOffset;
        cutAt(offset);
        syncedOffset = Math.min(synced, endOffset());
        generation++;
        truncations++;
    }

    @Override
    public List<LoggedControl> membershipRecords() {
        List<LoggedControl> records = new ArrayList<>(snapshot == null ? zeroCheckpoint : List.of());
        for (Entry entry : Entry.chain(last)) {
            long offset = entry.baseOffset();
            for (ControlRecord record : entry.controlRecords()) {
                records.add(new LoggedControl(Math.max(offset++, startOffset() - 1), record));
            }
        }
        return records;
    }

    @Override
    public @Nullable LogPosition newestSnapshot() {
        return snapshot == null ? null : snapshot.end();
    }

    @Override
    public @Nullable LogPosition oldestSnapshot() {
        return newestSnapshot();
    }

    @Override
    public @Nullable SnapshotChunk readSnapshot(LogPosition id, long position, int maxBytes) {
        if (!id.equals(newestSnapshot())) {
            return null;
        }
        int from = (int) Math.min(position, SNAPSHOT_SIZE);
        ByteBuffer file = ByteBuffer.allocate(SNAPSHOT_SIZE).putInt(SNAPSHOT_SIZE - Entry.SIZE, snapshot.number);
        return new SnapshotChunk(SNAPSHOT_SIZE, position, file.slice(from, Math.min(maxBytes, SNAPSHOT_SIZE - from)));
    }

    @Override
    public IncomingSnapshot receiveSnapshot(LogPosition id) {
        ByteBuffer file = ByteBuffer.allocate(SNAPSHOT_SIZE);
        return new IncomingSnapshot() {
            @Override
            public void append(ByteBuffer bytes) {
                if (full) {
                    throw new NoRoomException(new IllegalStateException("the disk is full"));
                }
                file.put(bytes);
            }

            @Override
            public void install() {
                snapshot = decode(file.position(SNAPSHOT_SIZE - Entry.SIZE));
                assertThat(snapshot.end()).isEqualTo(id);
                last = snapshot;
                syncedOffset = endOffset();
                generation++;
            }

            @Override
            public void abandon() {
                file.clear();
            }
        };
    }
}
