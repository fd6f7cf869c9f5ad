package dev.quorate.raft;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Stamp} in which a controller says who it is and what it takes the quorum to be.
 *
 * @param incarnation random, and new at every start of the process
 * @param historySettled whether a record has committed under the stamp's history id
 * @param furthestAcknowledged its vote proves nothing of a candidate whose log ends before this; null if it cannot know
 * @param addresseeLostRecords on a leader's response: the asker holds less than it has acknowledged
 * @param configuredVoters its static voter list, or while its log is empty the voters that it was formatted with
 * @param vouchedFor incarnations of which it knows that they have never promised anything
 */
public record Standing(
        int nodeId,
        long incarnation,
        int epoch,
        boolean historySettled,
        @Nullable LogPosition furthestAcknowledged,
        boolean addresseeLostRecords,
        List<Integer> configuredVoters,
        KnownVoters known,
        List<Long> vouchedFor) {
    private static final int SETTLED = 1;
    private static final int LOST_RECORDS = 2;
    private static final int FIXED_BYTES = 1 + 3 * Integer.BYTES + 2 * Long.BYTES + 2 * Character.BYTES;

    Standing tellingOfLoss() {
        return new Standing(
                nodeId,
                incarnation,
                epoch,
                historySettled,
                furthestAcknowledged,
                true,
                configuredVoters,
                known,
                vouchedFor);
    }

    public byte[] toBytes() {
        byte[] knownBytes = known.toBytes();
        int size = FIXED_BYTES
                + Integer.BYTES * configuredVoters.size()
                + knownBytes.length
                + Long.BYTES * vouchedFor.size();
        int flags = (historySettled ? SETTLED : 0) | (addresseeLostRecords ? LOST_RECORDS : 0);
        ByteBuffer bytes = ByteBuffer.allocate(size);
        bytes.put((byte) flags).putInt(nodeId).putLong(incarnation).putInt(epoch);
        bytes.putLong(furthestAcknowledged == null ? -1 : furthestAcknowledged.endOffset());
        bytes.putInt(furthestAcknowledged == null ? -1 : furthestAcknowledged.epoch());
        KnownVoters.putIds(bytes, configuredVoters);
        bytes.put(knownBytes);
        bytes.putChar((char) vouchedFor.size());
        for (long vouched : vouchedFor) {
            bytes.putLong(vouched);
        }
        return bytes.array();
    }

    /** Null if the field is absent or cut short. Bytes beyond those that are known here are skipped. */
    static @Nullable Standing fromBytes(byte @Nullable [] field) {
        if (field == null) {
            return null;
        }
        try {
            ByteBuffer bytes = ByteBuffer.wrap(field);
            int flags = bytes.get();
            int nodeId = bytes.getInt();
            long incarnation = bytes.getLong();
            int epoch = bytes.getInt();
            LogPosition furthest = new LogPosition(bytes.getLong(), bytes.getInt());
            List<Integer> configured = KnownVoters.getIds(bytes);
            KnownVoters known = KnownVoters.read(bytes);
            List<Long> vouchedFor = new ArrayList<>();
            for (int left = bytes.getChar(); left > 0; left--) {
                vouchedFor.add(bytes.getLong());
            }
            return new Standing(
                    nodeId,
                    incarnation,
                    epoch,
                    (flags & SETTLED) != 0,
                    furthest.endOffset() < 0 ? null : furthest,
                    (flags & LOST_RECORDS) != 0,
                    configured,
                    known,
                    vouchedFor);
        } catch (BufferUnderflowException e) {
            return null;
        }
    }
}
