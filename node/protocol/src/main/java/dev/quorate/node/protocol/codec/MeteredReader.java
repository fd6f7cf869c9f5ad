package dev.quorate.node.protocol.codec;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.CompactArrayOf;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads a frame while estimating the heap that its decoded form takes, and stops at a limit. A few bytes on the wire
 * can stand for an object of a hundred, so the frame's size alone bounds too little.
 */
public final class MeteredReader extends ByteBufferAccessor {
    /** Reads an array's items in place of the code that asked for its length. */
    interface ArrayInterceptor {
        void readItems(int count);
    }

    /** A number, boxed at worst, and the reference to it. */
    private static final int NUMBER_BYTES = 20;

    /** A length announces a string, a list or the end of a structure: an object with its header. */
    private static final int OBJECT_BYTES = 40;

    /** Most strings name an item, whose answer repeats the name and may add a message. */
    private static final int STRING_BYTES = 128;

    private static final int NOWHERE = -1;

    private final long limit;
    private long decodedBytes;
    private int interceptAt = NOWHERE;
    private @Nullable ArrayInterceptor interceptor;

    public MeteredReader(ByteBuffer frame, long limit) {
        super(frame.duplicate());
        this.limit = limit;
    }

    public long decodedBytes() {
        return decodedBytes;
    }

    public void skip(int bytes) {
        if (bytes < 0 || bytes > remaining()) {
            throw new IllegalArgumentException("a field of " + bytes + " bytes where " + remaining() + " remain");
        }
        buffer().position(buffer().position() + bytes);
    }

    public void skipTaggedFields() {
        for (int left = readUnsignedVarint(); left > 0; left--) {
            readUnsignedVarint();
            skip(readUnsignedVarint());
        }
    }

    /** Hands the array that follows these fields, the first of which begins here, to the interceptor once it is reached. */
    void interceptArrayAfter(List<BoundField> fields, ArrayInterceptor interceptor) {
        int start = buffer().position();
        long charged = decodedBytes;
        for (BoundField field : fields) {
            skip(field.def.type);
        }
        this.interceptor = interceptor;
        interceptAt = buffer().position();
        buffer().position(start);
        decodedBytes = charged;
    }

    private void skip(Type type) {
        // Strings are skipped by their length: reading one through its type costs a cold JVM 45 ms of class loading.
        if (type == Type.STRING || type == Type.NULLABLE_STRING) {
            skip(Math.max(0, readShort()));
        } else if (type == Type.COMPACT_STRING || type == Type.COMPACT_NULLABLE_STRING) {
            skip(Math.max(0, readUnsignedVarint() - 1));
        } else if (type instanceof TaggedFields) {
            skipTaggedFields();
        } else if (type instanceof Schema schema) {
            boolean isNull = schema.isNullable() && readByte() < 0;
            for (BoundField field : isNull ? new BoundField[0] : schema.fields()) {
                skip(field.def.type);
            }
        } else if (type.isArray()) {
            for (int left = type instanceof CompactArrayOf ? readUnsignedVarint() - 1 : readInt(); left > 0; left--) {
                skip(type.arrayElementType().orElseThrow());
            }
        } else {
            type.read(buffer());
        }
    }

    /** Returns the length that the caller is to see: 0, or a negative one for a null array. */
    private int intercept(int length) {
        interceptAt = NOWHERE;
        Objects.requireNonNull(interceptor).readItems(length);
        return Math.min(length, 0);
    }

    @Override
    public short readShort() {
        charge(NUMBER_BYTES);
        return super.readShort();
    }

    @Override
    public int readInt() {
        charge(NUMBER_BYTES);
        return buffer().position() == interceptAt ? intercept(super.readInt()) : super.readInt();
    }

    @Override
    public long readLong() {
        charge(NUMBER_BYTES);
        return super.readLong();
    }

    @Override
    public int readUnsignedVarint() {
        charge(OBJECT_BYTES);
        // A compact array's length is written plus one.
        return buffer().position() == interceptAt
                ? intercept(super.readUnsignedVarint() - 1) + 1
                : super.readUnsignedVarint();
    }

    @Override
    public byte[] readArray(int size) {
        charge(STRING_BYTES + (long) Math.min(size, remaining()));
        return super.readArray(size);
    }

    private void charge(long bytes) {
        decodedBytes += bytes;
        if (decodedBytes > limit) {
            throw new MalformedRequestException(
                    "Decoding the request needs more than the " + limit + " bytes available. Send fewer items in each"
                            + " request, or give this node a larger heap.",
                    null);
        }
    }
}
