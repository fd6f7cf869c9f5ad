package dev.quorate.node.protocol.codec;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.types.RawTaggedField;
import org.jspecify.annotations.Nullable;

/** Quorate's additions to Kafka's messages. They travel in high-numbered tagged fields, which stock nodes skip. */
public enum Tags {
    /**
     * On an Envelope response: the end offset that a cache needs in order to show the request's effect. On a
     * DescribeQuorum request it asks for the same on the response, from a linearizable read.
     */
    COMMITTED_OFFSET(10_000),
    /** On every Raft request and response: the sender's history id and the state of its disk. */
    SENDER_INFO(10_001),
    /** On a refusal for the wrong cluster id: the right one. */
    CLUSTER_ID(10_002),
    /** On a DescribeQuorum response: the responder's view of itself, whether or not it leads. */
    REPLICA_REPORT(10_003),
    /** On one replica in a DescribeQuorum response. */
    IN_REPAIR(10_004),
    /** On a voter's report of lost brokers: those brokers. On the response: those of them that the leader has heard from. */
    LOST_BROKERS(10_030),
    /** On a DescribeQuorum request it asks the leader to write a record that changes nothing; on the response, agrees. */
    TEST_WRITE(10_020),
    /** On a DescribeQuorum request it asks for the responder's full account of itself, which the response carries. */
    NODE_HEALTH(10_021),
    /** On every Raft request and response of a controller: who it is, and what it takes the quorum to be. */
    CONTROLLER_INFO(10_005);

    private final int number;

    Tags(int number) {
        this.number = number;
    }

    public void putLong(Message message, long value) {
        put(message, ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }

    public OptionalLong findLong(Message message) {
        byte[] value = find(message);
        return value == null || value.length != Long.BYTES
                ? OptionalLong.empty()
                : OptionalLong.of(ByteBuffer.wrap(value).getLong());
    }

    /** Only for flexible versions: older ones have no tagged fields. */
    public void put(Message message, byte[] value) {
        List<RawTaggedField> fields = message.unknownTaggedFields();
        int place = fields.size();
        while (place > 0 && fields.get(place - 1).tag() > number) {
            place--;
        }
        fields.add(place, new RawTaggedField(number, value));
    }

    public byte @Nullable [] find(Message message) {
        for (RawTaggedField field : message.unknownTaggedFields()) {
            if (field.tag() == number) {
                return field.data();
            }
        }
        return null;
    }
}
