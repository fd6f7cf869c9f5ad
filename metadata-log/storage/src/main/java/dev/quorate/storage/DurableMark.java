package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A position that the log is known to have held durably, which tells rot from a torn write, and how much of that was
 * known to be committed. Both are lower bounds.
 *
 * <p>There are three slots, and the valid one with the highest sequence number counts. They take turns at being durable,
 * being synced on another thread, and taking writes, so a torn write never costs the durable value.
 *
 * <p>A slot is a sequence number, an offset, an epoch, the committed offset and a checksum. Format 1 has two slots, and
 * no committed offset in them.
 */
final class DurableMark implements AutoCloseable {
    private static final int SLOTS = 3;
    private static final int SLOT_SPACING = 4096;
    private static final int FORMAT_1_SLOTS = 2;
    private static final int FORMAT_1_CHECKED_BYTES = 2 * Long.BYTES + Integer.BYTES;
    private static final int CHECKED_BYTES = FORMAT_1_CHECKED_BYTES + Long.BYTES;
    private static final int SLOT_BYTES = CHECKED_BYTES + Integer.BYTES;

    /**
     * What the file says.
     *
     * @param whole false if a slot is unreadable, which may have been the newest
     * @param format1 the program that wrote it keeps no {@link StateSlots}
     */
    record Reading(LogPosition position, long committed, boolean whole, boolean format1) {}

    private final DiskFile file;
    private final ByteBuffer scratch = ByteBuffer.allocate(SLOT_BYTES);
    private final CRC32C checksum = new CRC32C();
    private LogPosition position;
    private long committed;
    private long writtenCommitted;
    private long sequence;
    private int slot;
    private boolean slotWritten;
    private boolean syncing;

    /** Durably replaces the file. It is never seen half made, so an unreadable one always means damage. */
    DurableMark(Layout layout, LogPosition position, long committed) {
        this.position = position;
        this.committed = committed;
        ByteBuffer content = ByteBuffer.allocate((SLOTS - 1) * SLOT_SPACING + SLOT_BYTES);
        for (int i = 0; i < SLOTS; i++) {
            content.position(i * SLOT_SPACING).put(nextSlot());
        }
        layout.replace(layout.durableMark(), content.array());
        file = layout.disk.open(layout.durableMark(), Disk.Access.WRITE);
    }

    /** Null if no slot is valid. */
    static @Nullable Reading parse(byte @Nullable [] content) {
        if (content == null) {
            return null;
        }
        // A start replaces the whole file, so a slot of format 1 is newer than any other.
        Reading format1 = newest(content, /* format1= */ true);
        return format1 != null ? format1 : newest(content, /* format1= */ false);
    }

    private static @Nullable Reading newest(byte[] content, boolean format1) {
        int slots = format1 ? FORMAT_1_SLOTS : SLOTS;
        ByteBuffer bytes = ByteBuffer.wrap(content);
        int valid = 0;
        int newest = -1;
        for (int at = 0; at < slots * SLOT_SPACING; at += SLOT_SPACING) {
            if (Checksums.follows(content, at, format1 ? FORMAT_1_CHECKED_BYTES : CHECKED_BYTES)) {
                valid++;
                newest = (newest < 0 || bytes.getLong(at) > bytes.getLong(newest)) ? at : newest;
            }
        }
        if (newest < 0) {
            return null;
        }
        bytes.position(newest + Long.BYTES);
        LogPosition position = new LogPosition(bytes.getLong(), bytes.getInt());
        return new Reading(position, format1 ? 0 : bytes.getLong(), valid == slots, format1);
    }

    /** If not, the snapshot covers what the mark vouches for, or comes from a later leader who overruled it. */
    static boolean isBeyond(LogPosition mark, LogPosition snapshot) {
        return mark.endOffset() > snapshot.endOffset() && mark.epoch() >= snapshot.epoch();
    }

    LogPosition position() {
        return position;
    }

    long committed() {
        return committed;
    }

    /** Costs no call to the disk: the offset travels with the next write of the mark. */
    void noteCommitted(long offset) {
        committed = Math.max(committed, offset);
    }

    /**
     * Notes a position that has just been synced. It survives a killed process at once, and a power cut later. Raised
     * before the sync, it would make an ordinary torn write look like damage, and after a power cut every voter would
     * wait for a repair.
     */
    void raise(LogPosition synced) {
        if (synced.endOffset() > position.endOffset()) {
            Invariant.check(synced.epoch() >= position.epoch(), "the mark's epoch rises with its offset");
            position = synced;
            write();
        }
    }

    /** Durably sets every slot, so that the loss of one cannot bring back a higher value. */
    void reset(LogPosition to) {
        sync();
        position = to;
        write();
        sync();
        write();
        takeNextSlot();
        write();
        sync();
    }

    /** Whether a power cut now would lose some of what is known. */
    boolean isBehind() {
        return slotWritten || hasNewCommit();
    }

    private boolean hasNewCommit() {
        return writtenCommitted < Math.min(committed, position.endOffset());
    }

    void sync() {
        if (hasNewCommit()) {
            write();
        }
        if (slotWritten || syncing) {
            file.sync();
            takeNextSlot();
        }
    }

    /** The caller syncs the file on any thread, and then calls {@link #finishSync}. Writes may go on meanwhile. */
    DiskFile startSync() {
        Invariant.check(!syncing, "one sync of the mark is in flight at a time");
        if (hasNewCommit()) {
            write();
        }
        takeNextSlot();
        syncing = true;
        return file;
    }

    void finishSync() {
        syncing = false;
    }

    private void takeNextSlot() {
        if (slotWritten) {
            slot = (slot + 1) % SLOTS;
            slotWritten = false;
        }
    }

    private void write() {
        file.write(nextSlot(), (long) slot * SLOT_SPACING);
        slotWritten = true;
    }

    private ByteBuffer nextSlot() {
        writtenCommitted = Math.min(committed, position.endOffset());
        scratch.clear().putLong(++sequence).putLong(position.endOffset()).putInt(position.epoch());
        scratch.putLong(writtenCommitted);
        checksum.reset();
        checksum.update(scratch.array(), 0, CHECKED_BYTES);
        return scratch.putInt((int) checksum.getValue()).flip();
    }

    @Override
    public void close() {
        file.close();
    }
}
