package dev.quorate.node.role.health;

import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.raft.RaftStatus;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.jspecify.annotations.Nullable;

/**
 * A controller's view of itself. It rides on every DescribeQuorum response, so that a tool can tell what is wrong when
 * there is no leader to ask.
 *
 * @param repair why the node is in repair, or null if it is not
 */
public record ReplicaReport(
        int nodeId,
        RaftStatus.State state,
        int epoch,
        int leaderId,
        long logEndOffset,
        long highWatermark,
        @Nullable String repair) {
    private static final int NUMBERS_BYTES = 3 * Integer.BYTES + 2 * Long.BYTES;

    public static ReplicaReport of(int nodeId, RaftStatus status) {
        return new ReplicaReport(
                nodeId,
                status.state(),
                status.leadership().epoch(),
                status.leadership().leaderId(),
                status.logEnd().endOffset(),
                status.highWatermark(),
                status.repair());
    }

    /** Null if the response holds none that we can read, as a stock controller's does not. */
    public static @Nullable ReplicaReport from(DescribeQuorumResponseData response) {
        byte[] field = Tags.REPLICA_REPORT.find(response);
        if (field == null) {
            return null;
        }
        try {
            ByteBuffer bytes = ByteBuffer.wrap(field);
            int nodeId = bytes.getInt();
            int epoch = bytes.getInt();
            int leaderId = bytes.getInt();
            long logEndOffset = bytes.getLong();
            long highWatermark = bytes.getLong();
            String text = StandardCharsets.UTF_8.decode(bytes).toString();
            int space = text.indexOf(' ');
            var state = RaftStatus.State.valueOf(space < 0 ? text : text.substring(0, space));
            return new ReplicaReport(
                    nodeId,
                    state,
                    epoch,
                    leaderId,
                    logEndOffset,
                    highWatermark,
                    space < 0 ? null : text.substring(space + 1));
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            return null;
        }
    }

    public void attachTo(DescribeQuorumResponseData response) {
        byte[] text = (repair == null ? state.name() : state.name() + " " + repair).getBytes(StandardCharsets.UTF_8);
        ByteBuffer bytes = ByteBuffer.allocate(NUMBERS_BYTES + text.length)
                .putInt(nodeId)
                .putInt(epoch)
                .putInt(leaderId)
                .putLong(logEndOffset)
                .putLong(highWatermark)
                .put(text);
        Tags.REPLICA_REPORT.put(response, bytes.array());
    }
}
