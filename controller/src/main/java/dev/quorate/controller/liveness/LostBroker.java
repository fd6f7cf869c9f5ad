package dev.quorate.controller.liveness;

import dev.quorate.node.protocol.codec.Tags;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.protocol.Message;

/**
 * One line of a voter's report to the leader.
 *
 * @param lostForMs a duration, since the two clocks cannot be compared
 */
record LostBroker(int id, long epoch, int lostForMs) {
    private static final int BYTES = Integer.BYTES + Long.BYTES + Integer.BYTES;

    static void attach(List<LostBroker> brokers, Message message) {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES * brokers.size());
        for (LostBroker broker : brokers) {
            bytes.putInt(broker.id).putLong(broker.epoch).putInt(broker.lostForMs);
        }
        Tags.LOST_BROKERS.put(message, bytes.array());
    }

    static List<LostBroker> in(Message message) {
        byte[] value = Tags.LOST_BROKERS.find(message);
        List<LostBroker> brokers = new ArrayList<>();
        for (ByteBuffer bytes = ByteBuffer.wrap(value == null ? new byte[0] : value); bytes.remaining() >= BYTES; ) {
            brokers.add(new LostBroker(bytes.getInt(), bytes.getLong(), bytes.getInt()));
        }
        return brokers;
    }
}
