package dev.quorate.node.rpc;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.types.RawTaggedField;
import org.jspecify.annotations.Nullable;

/** Quorate's additions to Kafka's messages. They travel in high-numbered tagged fields, which stock nodes skip. */
public enum Tags {
    /** On an Envelope response: the log end offset that a cache needs in order to show the request's effect. */
    COMMITTED_OFFSET(10_000);

    private final int number;

    Tags(int number) {
        this.number = number;
    }

    public void putLong(ApiMessage message, long value) {
        put(message, ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }

    public OptionalLong findLong(ApiMessage message) {
        byte[] value = find(message);
        return value == null || value.length != Long.BYTES
                ? OptionalLong.empty()
                : OptionalLong.of(ByteBuffer.wrap(value).getLong());
    }

    /** Only for flexible versions: older ones have no tagged fields. */
    public void put(ApiMessage message, byte[] value) {
        List<RawTaggedField> fields = message.unknownTaggedFields();
        fields.add(new RawTaggedField(number, value));
        fields.sort(Comparator.comparingInt(RawTaggedField::tag));
    }

    public byte @Nullable [] find(ApiMessage message) {
        for (RawTaggedField field : message.unknownTaggedFields()) {
            if (field.tag() == number) {
                return field.data();
            }
        }
        return null;
    }
}
