package dev.quorate.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The file {@code quorate-state}. It has a fixed size and is written in place, so a change costs one sync and needs no
 * free space.
 *
 * <p>Two pairs of slots take turns, so that a torn write never costs the value before it. Both slots of a pair get the
 * same bytes: with one, rot in the newest vote would pass for a torn write, and the node could vote again.
 */
final class StateSlots {
    private static final int SLOT_BYTES = 4096;
    private static final int SLOTS = 4;
    private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES;
    private static final int ABSENT = -1;

    /** The content of {@code quorum-state}, {@code quorate-history} and the repair marker. Null where there is none. */
    static final class Content {
        final byte @Nullable [] election;
        final byte @Nullable [] history;
        final byte @Nullable [] repair;

        /** Has no file of its own: a node that loses it has lost its vote too, and learns both again in a repair. */
        final byte @Nullable [] knownVoters;

        Content(
                byte @Nullable [] election,
                byte @Nullable [] history,
                byte @Nullable [] repair,
                byte @Nullable [] knownVoters) {
            this.election = election;
            this.history = history;
            this.repair = repair;
            this.knownVoters = knownVoters;
        }
    }

    private final Layout layout;
    private long sequence;

    /** Durably replaces the file. It is never seen half made, so an unreadable one always means damage. */
    StateSlots(Layout layout, Content content) {
        this.layout = layout;
        ByteBuffer slot = encode(sequence, content);
        ByteBuffer file = ByteBuffer.allocate(SLOTS * SLOT_BYTES);
        for (int i = 0; i < SLOTS; i++) {
            file.position(i * SLOT_BYTES).put(slot.duplicate());
        }
        layout.replace(layout.stateSlots(), file.array());
    }

    /** Durable when it returns. */
    void write(Content content) {
        ByteBuffer slot = encode(++sequence, content);
        try (DiskFile file = layout.disk.open(layout.stateSlots(), Disk.Access.WRITE)) {
            for (long i = sequence % 2; i < SLOTS; i += 2) {
                file.write(slot.duplicate(), i * SLOT_BYTES);
            }
            file.sync();
        }
    }

    private static ByteBuffer encode(long sequence, Content content) {
        ByteBuffer slot = ByteBuffer.allocate(SLOT_BYTES).putInt(0).putLong(sequence);
        for (byte[] part : Arrays.asList(content.election, content.history, content.repair, content.knownVoters)) {
            if (part == null) {
                slot.putInt(ABSENT);
            } else {
                Invariant.check(part.length + 4 * Integer.BYTES <= slot.remaining(), "the state fits its slot");
                slot.putInt(part.length).put(part);
            }
        }
        int length = slot.position();
        slot.putInt(0, length);
        return slot.putInt(Checksums.of(slot.array(), 0, length)).flip();
    }

    /** Null if the file is absent or cut short, or has no valid slot. */
    static @Nullable Content parse(byte @Nullable [] file) {
        if (file == null || file.length != SLOTS * SLOT_BYTES) {
            return null;
        }
        Content newest = null;
        long newestSequence = -1;
        for (int at = 0; at < file.length; at += SLOT_BYTES) {
            ByteBuffer slot = ByteBuffer.wrap(file).position(at);
            int length = slot.getInt();
            long sequence = slot.getLong();
            if (length >= HEADER_BYTES && sequence > newestSequence && Checksums.follows(file, at, length)) {
                newest = new Content(part(slot), part(slot), part(slot), part(slot));
                newestSequence = sequence;
            }
        }
        return newest;
    }

    private static byte @Nullable [] part(ByteBuffer slot) {
        int length = slot.getInt();
        if (length == ABSENT) {
            return null;
        }
        byte[] part = new byte[length];
        slot.get(part);
        return part;
    }
}
