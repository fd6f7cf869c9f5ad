package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A position that the log is known to have held durably: a lower bound, which tells rot from a torn write.
 *
 * <p>There are two slots, and the valid one with the higher sequence number counts. Writes go to the slot that was not
 * synced last, so a torn write never costs the synced value.
 */
final class DurableMark implements AutoCloseable {
    private static final int SLOT_SPACING = 4096;
    private static final int CHECKED_BYTES = 2 * Long.BYTES + Integer.BYTES;
    private static final int SLOT_BYTES = CHECKED_BYTES + Integer.BYTES;

    private record Slot(int index, long sequence, LogPosition position) {}

    private final DiskFile file;
    private final ByteBuffer scratch = ByteBuffer.allocate(SLOT_BYTES);
    private final CRC32C checksum = new CRC32C();
    private LogPosition position = LogPosition.ZERO;
    private long sequence;
    private int spareSlot;
    private boolean unsynced;

    /** The file's entry in its directory is the caller's to sync. */
    DurableMark(Layout layout) {
        Slot newest = newest(layout.readSmall(layout.durableMark()));
        file = layout.disk.open(layout.durableMark(), Disk.Access.WRITE);
        if (newest != null) {
            position = newest.position();
            sequence = newest.sequence();
            spareSlot = 1 - newest.index();
            // The last process may have been killed before it synced that slot.
            unsynced = true;
        }
    }

    /** Null if neither slot is valid. */
    static @Nullable LogPosition parse(byte @Nullable [] content) {
        Slot newest = newest(content);
        return newest == null ? null : newest.position();
    }

    private static @Nullable Slot newest(byte @Nullable [] content) {
        Slot newest = null;
        for (int index = 0;
                content != null && index < 2 && index * SLOT_SPACING + SLOT_BYTES <= content.length;
                index++) {
            ByteBuffer bytes = ByteBuffer.wrap(content, index * SLOT_SPACING, SLOT_BYTES);
            Slot slot = new Slot(index, bytes.getLong(), new LogPosition(bytes.getLong(), bytes.getInt()));
            CRC32C checksum = new CRC32C();
            checksum.update(content, index * SLOT_SPACING, CHECKED_BYTES);
            if (bytes.getInt() == (int) checksum.getValue()
                    && (newest == null || slot.sequence() > newest.sequence())) {
                newest = slot;
            }
        }
        return newest;
    }

    /** If not, the snapshot covers what the mark vouches for, or comes from a later leader who overruled it. */
    static boolean isBeyond(LogPosition mark, LogPosition snapshot) {
        return mark.endOffset() > snapshot.endOffset() && mark.epoch() >= snapshot.epoch();
    }

    LogPosition position() {
        return position;
    }

    /** Notes a position that has just been synced. It survives a killed process at once, and a power cut later. */
    void raise(LogPosition synced) {
        if (synced.endOffset() > position.endOffset()) {
            write(synced);
        }
    }

    /** Durably sets both slots, so that the loss of one cannot bring back a higher value. */
    void reset(LogPosition to) {
        sync();
        for (int i = 0; i < 2; i++) {
            write(to);
            sync();
        }
    }

    private void write(LogPosition to) {
        scratch.clear().putLong(++sequence).putLong(to.endOffset()).putInt(to.epoch());
        checksum.reset();
        checksum.update(scratch.array(), 0, CHECKED_BYTES);
        file.write(scratch.putInt((int) checksum.getValue()).flip(), (long) spareSlot * SLOT_SPACING);
        position = to;
        unsynced = true;
    }

    void sync() {
        if (unsynced) {
            file.sync();
            synced();
        }
    }

    /** The file, if it needs a sync. The caller may run that on any thread, and then calls {@link #synced}. */
    @Nullable
    DiskFile unsyncedFile() {
        return unsynced ? file : null;
    }

    void synced() {
        if (unsynced) {
            spareSlot = 1 - spareSlot;
            unsynced = false;
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
