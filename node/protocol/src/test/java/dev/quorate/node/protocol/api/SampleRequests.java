package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.codec.MeteredReader;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.Struct;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** A request of any API and version, with two items in each array, built from Kafka's schemas. */
public final class SampleRequests {
    private int serial;

    private SampleRequests() {}

    public static <Q extends ApiMessage> Q of(Api<Q, ?> api, short version) {
        return api.readRequest(new MeteredReader(bytesOf(sample(api, version)), Long.MAX_VALUE), version);
    }

    public static MeteredReader encoded(Message message, short version) {
        return new MeteredReader(
                MessageUtil.toByteBufferAccessor(message, version).buffer(), Long.MAX_VALUE);
    }

    /** "Aa" and "BB" have one hash code, and so have all names that are made of equally many of them. */
    public static String collidingName(int number) {
        return Integer.toBinaryString(1 << 17 | number).replace("0", "Aa").replace("1", "BB");
    }

    /** The body of a request in which each outermost array holds one item many times. */
    public static ByteBuffer repeating(Api<?, ?> api, short version, int times) {
        Struct struct = sample(api, version);
        for (BoundField field : struct.schema().fields()) {
            if (struct.get(field) instanceof Object[] items) {
                struct.set(field, Collections.nCopies(times, items[0]).toArray());
            }
        }
        return bytesOf(struct);
    }

    private static Struct sample(Api<?, ?> api, short version) {
        short key = api instanceof PrivateApi<?, ?> own ? own.lender.key() : api.key();
        return new SampleRequests().struct(ApiKeys.forId(key).messageType.requestSchemas()[version]);
    }

    private static ByteBuffer bytesOf(Struct struct) {
        ByteBuffer bytes = ByteBuffer.allocate(struct.sizeOf());
        struct.writeTo(bytes);
        return bytes.flip();
    }

    public static <Q extends ApiMessage> ByteBuffer frame(Api<Q, ?> api, short version) {
        return Frames.request(api, version, 7, "sample", of(api, version));
    }

    private Struct struct(Schema schema) {
        var struct = new Struct(schema);
        for (BoundField field : schema.fields()) {
            struct.set(field, value(field.def.type, field.def.name));
        }
        return struct;
    }

    private Object value(Type type, String field) {
        if (type instanceof Schema schema) {
            return struct(schema);
        }
        if (type instanceof TaggedFields) {
            return new TreeMap<Integer, Object>();
        }
        if (type.isArray()) {
            Type element = type.arrayElementType().orElseThrow();
            return new Object[] {value(element, field), value(element, field)};
        }
        String name = type.toString();
        return switch (name.substring(name.lastIndexOf('_') + 1)) {
            case "BOOLEAN" -> false;
            case "INT8" -> (byte) (field.contains("pattern") || field.contains("permission") ? 3 : 2);
            case "INT16" -> (short) 1;
            case "UINT16", "INT32" -> field.equals("index") ? ++serial : 1;
            case "INT64" -> 1L;
            case "FLOAT64" -> 1.0;
            case "UUID" -> new Uuid(1, ++serial);
            case "STRING" -> (field.contains("principal") ? "User:s" : "s") + ++serial;
            case "BYTES" -> ByteBuffer.wrap(new byte[] {1});
            case "RECORDS" -> MemoryRecords.EMPTY;
            default -> throw new IllegalArgumentException(name);
        };
    }
}
