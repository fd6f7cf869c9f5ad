package dev.quorate.node.protocol;

import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Message;

/**
 * Reads a frame while estimating the heap that its decoded form takes, and stops at a limit. A few bytes on the wire
 * can stand for an object of a hundred, so the frame's size alone bounds too little.
 */
final class MeteredReader extends ByteBufferAccessor {

    /** A number, boxed at worst, and the reference to it. */
    private static final int NUMBER_BYTES = 20;

    /** A length announces a string, a list or the end of a structure: an object with its header. */
    private static final int OBJECT_BYTES = 40;

    /** Most strings name an item, whose answer repeats the name and may add a message. */
    private static final int STRING_BYTES = 128;

    private final long limit;
    private long decodedBytes;

    MeteredReader(ByteBuffer frame, long limit) {
        super(frame.duplicate());
        this.limit = limit;
    }

    long decodedBytes() {
        return decodedBytes;
    }

    void skip(int bytes) {
        if (bytes < 0 || bytes > remaining()) {
            throw new IllegalArgumentException("a field of " + bytes + " bytes where " + remaining() + " remain");
        }
        buffer().position(buffer().position() + bytes);
    }

    void skipTaggedFields() {
        for (int left = readUnsignedVarint(); left > 0; left--) {
            readUnsignedVarint();
            skip(readUnsignedVarint());
        }
    }

    byte[] bytesSince(int position) {
        byte[] bytes = new byte[buffer().position() - position];
        buffer().get(position, bytes);
        return bytes;
    }

    /** Reads a structure from other bytes, under this reader's limit. */
    void readElsewhere(ByteBuffer bytes, Message struct, short version) {
        var other = new MeteredReader(bytes, limit);
        other.decodedBytes = decodedBytes;
        struct.read(other, version);
        decodedBytes = other.decodedBytes;
    }

    @Override
    public short readShort() {
        charge(NUMBER_BYTES);
        return super.readShort();
    }

    @Override
    public int readInt() {
        charge(NUMBER_BYTES);
        return super.readInt();
    }

    @Override
    public long readLong() {
        charge(NUMBER_BYTES);
        return super.readLong();
    }

    @Override
    public int readUnsignedVarint() {
        charge(OBJECT_BYTES);
        return super.readUnsignedVarint();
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
