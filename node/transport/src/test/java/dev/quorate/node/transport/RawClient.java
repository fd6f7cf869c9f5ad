package dev.quorate.node.transport;

import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Api;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ApiMessage;

/** A blocking socket to a listener on loopback, for sending exactly the bytes that a test means. */
public final class RawClient implements AutoCloseable {
    private static final int PATIENCE_MS = 60_000;

    private final Socket socket = new Socket();

    public RawClient(int port) throws IOException {
        socket.setReceiveBufferSize(64 * 1024);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), PATIENCE_MS);
        socket.setSoTimeout(PATIENCE_MS);
        socket.setTcpNoDelay(true);
    }

    public static byte[] withLength(ByteBuffer frame) {
        return ByteBuffer.allocate(Integer.BYTES + frame.remaining())
                .putInt(frame.remaining())
                .put(frame.duplicate())
                .array();
    }

    public RawClient write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return this;
    }

    public RawClient announce(int length) throws IOException {
        return write(ByteBuffer.allocate(Integer.BYTES).putInt(length).array());
    }

    public <Q extends ApiMessage> RawClient send(Api<Q, ?> api, Q request) throws IOException {
        return write(withLength(Frames.request(api, api.maxVersion(), 1, "raw", request)));
    }

    public RawClient endOutput() throws IOException {
        socket.shutdownOutput();
        return this;
    }

    public ByteBuffer receive() throws IOException {
        var input = new DataInputStream(socket.getInputStream());
        byte[] frame = new byte[input.readInt()];
        input.readFully(frame);
        return ByteBuffer.wrap(frame);
    }

    public <Q extends ApiMessage, R extends ApiMessage> R call(Api<Q, R> api, Q request) throws IOException {
        return Frames.readResponse(api, api.maxVersion(), send(api, request).receive());
    }

    /** Waits for the other end to close, and returns how many bytes came first. */
    public long awaitClose() throws IOException {
        long total = 0;
        try {
            byte[] bytes = new byte[64 * 1024];
            for (int count; (count = socket.getInputStream().read(bytes)) >= 0; ) {
                total += count;
            }
        } catch (SocketException reset) {
            // A close with unread input arrives as a reset.
        }
        return total;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
