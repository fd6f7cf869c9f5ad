package dev.quorate.node.transport;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers length-prefixed frames. A frame's memory follows the bytes that have arrived, not the length announced. */
final class FrameReader {
    /** Decides what a frame may take. */
    interface Allowance {
        /** Throws {@link MalformedRequestException} if a frame of this length is not acceptable. */
        void checkLength(int length);

        /** Whether the current frame may take this much more now. */
        boolean mayGrow(int bytes);
    }

    private static final byte[] NOTHING = new byte[0];

    private final int unmeteredBytes;
    private final Allowance allowance;
    private int lengthBytesRead;
    private int length;
    private byte[] frame = NOTHING;
    private int filled;

    /** Frames of up to {@code unmeteredBytes} get their memory at once, without asking. */
    FrameReader(int unmeteredBytes, Allowance allowance) {
        this.unmeteredBytes = unmeteredBytes;
        this.allowance = allowance;
    }

    boolean isInsideFrame() {
        return lengthBytesRead > 0;
    }

    /** Returns null if the input ran out, or, with input left over, if the frame was not allowed to grow. */
    @Nullable
    ByteBuffer read(ByteBuf input) {
        if (!readLength(input)) {
            return null;
        }
        int arriving = Math.min(length - filled, input.readableBytes());
        if (filled + arriving > frame.length && !grow(filled + arriving)) {
            return null;
        }
        input.readBytes(frame, filled, arriving);
        filled += arriving;
        if (filled < length) {
            return null;
        }
        ByteBuffer whole = ByteBuffer.wrap(frame);
        clear();
        return whole;
    }

    void clear() {
        lengthBytesRead = 0;
        length = 0;
        frame = NOTHING;
        filled = 0;
    }

    private boolean readLength(ByteBuf input) {
        while (lengthBytesRead < Integer.BYTES) {
            if (!input.isReadable()) {
                return false;
            }
            length = length << Byte.SIZE | input.readUnsignedByte();
            if (++lengthBytesRead == Integer.BYTES) {
                allowance.checkLength(length);
            }
        }
        return true;
    }

    private boolean grow(int needed) {
        int capacity = length;
        if (length > unmeteredBytes) {
            capacity = (int) Math.min(length, Math.max(needed, 2L * frame.length));
            if (!allowance.mayGrow(capacity - frame.length)) {
                return false;
            }
        }
        frame = Arrays.copyOf(frame, capacity);
        return true;
    }
}
