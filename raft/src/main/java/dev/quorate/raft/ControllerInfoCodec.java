package dev.quorate.raft;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a {@link ControllerInfo}. Every message between controllers carries one, and its lists hardly ever change, so
 * the lists that were last written and last read are kept together with their bytes.
 */
public final class ControllerInfoCodec {
    private static final int SETTLED = 1;
    private static final int LOST_RECORDS = 2;
    private static final int BYTES_BEFORE_LISTS = 1 + 3 * Integer.BYTES + 2 * Long.BYTES;

    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    private record Lists(List<Integer> configured, KnownVoters known, List<Long> vouchedFor, byte[] bytes) {}

    private @Nullable Lists lastWritten;
    private @Nullable Lists lastRead;

    public byte[] write(ControllerInfo controller) {
        Lists lists = lastWritten;
        if (lists == null || !hasLists(controller, lists)) {
            lists = writeLists(controller);
            lastWritten = lists;
        }
        LogPosition furthest = controller.furthestAcknowledged();
        int flags =
                (controller.historySettled() ? SETTLED : 0) | (controller.addresseeLostRecords() ? LOST_RECORDS : 0);
        return ByteBuffer.allocate(BYTES_BEFORE_LISTS + lists.bytes().length)
                .put((byte) flags)
                .putInt(controller.nodeId())
                .putLong(controller.incarnation())
                .putInt(controller.epoch())
                .putLong(furthest == null ? -1 : furthest.endOffset())
                .putInt(furthest == null ? -1 : furthest.epoch())
                .put(lists.bytes())
                .array();
    }

    @SuppressWarnings("ReferenceEquality") // A node replaces a list to change it, and an equal copy only costs time.
    private static boolean hasLists(ControllerInfo controller, Lists lists) {
        return controller.configuredVoters() == lists.configured()
                && controller.known() == lists.known()
                && controller.vouchedFor() == lists.vouchedFor();
    }

    private static Lists writeLists(ControllerInfo controller) {
        List<Integer> configured = controller.configuredVoters();
        List<Long> vouchedFor = controller.vouchedFor();
        byte[] known = controller.known().toBytes();
        ByteBuffer bytes = ByteBuffer.allocate(2 * Character.BYTES
                + Integer.BYTES * configured.size()
                + known.length
                + Long.BYTES * vouchedFor.size());
        KnownVoters.putIds(bytes, configured);
        bytes.put(known).putChar((char) vouchedFor.size());
        for (long vouched : vouchedFor) {
            bytes.putLong(vouched);
        }
        return new Lists(configured, controller.known(), vouchedFor, bytes.array());
    }

    /** Null if the field is absent or cut short. Bytes beyond those that are known here are skipped. */
    public @Nullable ControllerInfo read(byte @Nullable [] field) {
        if (field == null || field.length < BYTES_BEFORE_LISTS) {
            return null;
        }
        Lists lists = lastRead;
        if (lists == null
                || !Arrays.equals(field, BYTES_BEFORE_LISTS, field.length, lists.bytes(), 0, lists.bytes().length)) {
            lists = readLists(Arrays.copyOfRange(field, BYTES_BEFORE_LISTS, field.length));
            if (lists == null) {
                return null;
            }
            lastRead = lists;
        }
        ByteBuffer bytes = ByteBuffer.wrap(field);
        int flags = bytes.get();
        int nodeId = bytes.getInt();
        long incarnation = bytes.getLong();
        int epoch = bytes.getInt();
        LogPosition furthest = new LogPosition(bytes.getLong(), bytes.getInt());
        return new ControllerInfo(
                nodeId,
                incarnation,
                epoch,
                (flags & SETTLED) != 0,
                furthest.endOffset() < 0 ? null : furthest,
                (flags & LOST_RECORDS) != 0,
                lists.configured(),
                lists.known(),
                lists.vouchedFor());
    }

    private static @Nullable Lists readLists(byte[] encoded) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(encoded);
            List<Integer> configured = KnownVoters.getIds(bytes);
            KnownVoters known = KnownVoters.read(bytes);
            List<Long> vouchedFor = new ArrayList<>();
            for (int left = bytes.getChar(); left > 0; left--) {
                vouchedFor.add(bytes.getLong());
            }
            return new Lists(configured, known, vouchedFor, encoded);
        } catch (BufferUnderflowException e) {
            return null;
        }
    }
}
