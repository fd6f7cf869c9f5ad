package dev.quorate.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a file's batches in order, in large reads, checking each one alone and for its offset. */
final class BatchScanner {
    static final int LARGE_READ = 256 * 1024;

    private final DiskFile file;
    private long limit;
    private byte[] buffer;
    private int at;
    private int filled;
    private int size;
    private long position;
    private long offset;
    private long nextOffset;
    private int epoch;
    private @Nullable Damage damage;

    /** Scans from {@code position}, where a batch with this offset must start, up to byte {@code limit}. */
    BatchScanner(DiskFile file, long position, long offset, long limit, int readSize) {
        this.file = file;
        this.position = position;
        this.nextOffset = offset;
        this.limit = limit;
        this.buffer = new byte[(int) Math.max(0, Math.min(readSize, limit - position))];
    }

    /** Moves to the next batch. False at the limit, and at damage. */
    boolean next() {
        at += size;
        position += size;
        size = 0;
        offset = nextOffset;
        if (damage != null || position >= limit) {
            return false;
        }
        String flaw = load();
        if (flaw != null) {
            size = 0;
            damage = damageHere(flaw);
            return false;
        }
        nextOffset += BatchFormat.count(buffer, at);
        epoch = BatchFormat.epoch(buffer, at);
        return true;
    }

    /** For a file that is still being written: raises the limit, and says whether the next batch lies below it. */
    boolean nextHasArrived(long newLimit) {
        limit = newLimit;
        long start = position + size;
        if (limit - start < BatchFormat.PREFIX_BYTES) {
            return false;
        }
        byte[] prefix = new byte[BatchFormat.PREFIX_BYTES];
        file.read(ByteBuffer.wrap(prefix), start);
        return BatchFormat.size(prefix, 0) <= limit - start;
    }

    private @Nullable String load() {
        if (!have(BatchFormat.PREFIX_BYTES)) {
            return "the file ends inside a batch";
        }
        size = BatchFormat.size(buffer, at);
        if (size > 0 && !have(size)) {
            return "a batch runs past the end of the file";
        }
        String flaw = BatchFormat.flaw(buffer, at, size);
        return flaw != null ? flaw : BatchFormat.misfit(buffer, at, offset);
    }

    private boolean have(int needed) {
        if (filled - at >= needed) {
            return true;
        }
        if (needed > limit - position) {
            return false;
        }
        byte[] target = needed > buffer.length ? new byte[needed] : buffer;
        System.arraycopy(buffer, at, target, 0, filled - at);
        buffer = target;
        filled -= at;
        at = 0;
        ByteBuffer free = ByteBuffer.wrap(buffer, filled, (int) Math.min(buffer.length, limit - position) - filled);
        file.read(free, position + filled);
        filled = free.position();
        return filled >= needed;
    }

    /** Why {@link #next} stopped short of the limit, or null. */
    @Nullable
    Damage damage() {
        return damage;
    }

    Damage damageHere(String cause) {
        return new Damage(file.path(), position, offset, cause);
    }

    long position() {
        return position;
    }

    long baseOffset() {
        return offset;
    }

    long endOffset() {
        return nextOffset;
    }

    int epoch() {
        return epoch;
    }

    int size() {
        return size;
    }

    long timestampMs() {
        return BatchFormat.timestampMs(buffer, at);
    }

    boolean isControl() {
        return BatchFormat.isControl(buffer, at);
    }

    /** The batch, valid only until {@link #next}. */
    RecordBatch borrow() {
        return new RecordBatch(buffer, at, size);
    }

    RecordBatch copy() {
        return new RecordBatch(Arrays.copyOfRange(buffer, at, at + size), 0, size);
    }

    /** Whether a sound batch lies at or after the damage, which a write that was merely cut short cannot cause. */
    static boolean soundBatchFollows(DiskFile file, Damage damage) {
        long wanted = Math.min(file.size() - damage.position(), 2L * RecordBatch.MAX_BYTES);
        byte[] rest = new byte[(int) Math.max(0, wanted)];
        file.read(ByteBuffer.wrap(rest), damage.position());
        for (int at = 0; at + BatchFormat.HEADER_BYTES <= rest.length; at++) {
            int size = BatchFormat.size(rest, at);
            long skipped = BatchFormat.baseOffset(rest, at) - damage.offset();
            if (size > 0
                    && size <= rest.length - at
                    && skipped >= 0
                    && skipped <= at
                    && BatchFormat.flaw(rest, at, size) == null) {
                return true;
            }
        }
        return false;
    }
}
