package dev.quorate.node.transport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;

/** Writes one frame at a time. A large one goes in pieces, so that it neither holds the loop nor fills direct memory. */
final class FrameWriter {
    /** Hears of a frame that the socket did not take at once. */
    interface Progress {
        Progress IGNORED = new Progress() {};

        default void onPieceSent() {}

        default void onFrameSent() {}
    }

    private static final int PIECE_BYTES = 256 * 1024;

    private FrameWriter() {}

    /** Returns true if the frame has gone, in one system call. A failed write closes the channel. */
    static boolean write(Channel channel, ByteBuffer frame, Progress progress) {
        ByteBuffer rest = frame.duplicate();
        ByteBuf first = channel.alloc().ioBuffer(Integer.BYTES + Math.min(rest.remaining(), PIECE_BYTES));
        ChannelFuture written = writePiece(channel, first.writeInt(rest.remaining()), rest);
        if (written.isSuccess() && !rest.hasRemaining()) {
            return true;
        }
        continueAfter(written, rest, progress);
        return false;
    }

    private static ChannelFuture writePiece(Channel channel, ByteBuf piece, ByteBuffer rest) {
        int length = Math.min(rest.remaining(), PIECE_BYTES);
        // Given the buffer and not its array, Netty would make two more buffers in order to copy.
        piece.writeBytes(rest.array(), rest.arrayOffset() + rest.position(), length);
        rest.position(rest.position() + length);
        return channel.writeAndFlush(piece);
    }

    private static void continueAfter(ChannelFuture written, ByteBuffer rest, Progress progress) {
        Channel channel = written.channel();
        written.addListener(done -> {
            if (!done.isSuccess()) {
                channel.close();
            } else if (rest.hasRemaining()) {
                progress.onPieceSent();
                // A timer, unlike a task, lets the other sockets have a turn first.
                channel.eventLoop().schedule(() -> writeNext(channel, rest, progress), 0, TimeUnit.MILLISECONDS);
            } else {
                progress.onFrameSent();
            }
        });
    }

    private static void writeNext(Channel channel, ByteBuffer rest, Progress progress) {
        ByteBuf piece = channel.alloc().ioBuffer(Math.min(rest.remaining(), PIECE_BYTES));
        continueAfter(writePiece(channel, piece, rest), rest, progress);
    }
}
