package dev.quorate.benchmarks.wide;

import dev.quorate.benchmarks.Stage;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;

/**
 * One connection to the active controller. It times a call from the first byte sent to the last byte received, so its
 * own encoding and decoding, which take longer than some of the work measured, count for neither side.
 */
final class Client implements AutoCloseable {
    private static final int PATIENCE_MS = 120_000;

    final Stage stage;
    private final Socket socket;
    private final DataInputStream input;
    private final Map<Class<?>, ApiMessage> latest = new HashMap<>();

    /** A reply, its error codes but "none", and the wait for it. */
    record Answer(ApiMessage reply, List<Errors> errors, double millis) {}

    Client(Stage stage, Socket socket) throws IOException {
        this.stage = stage;
        this.socket = socket;
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(PATIENCE_MS);
        input = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 16));
    }

    Answer call(ApiMessage request) throws IOException {
        var header = new RequestHeader(ApiKeys.forId(request.apiKey()), request.highestSupportedVersion(), "wide", 0);
        ByteBuffer body = RequestUtils.serialize(header.data(), header.headerVersion(), request, header.apiVersion());
        ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + body.remaining())
                .putInt(body.remaining())
                .put(body);

        long start = System.nanoTime();
        socket.getOutputStream().write(frame.array());
        byte[] bytes = new byte[input.readInt()];
        input.readFully(bytes);
        double millis = (System.nanoTime() - start) / 1e6;

        AbstractResponse response = AbstractResponse.parseResponse(ByteBuffer.wrap(bytes), header);
        latest.put(response.data().getClass(), response.data());
        var errors = response.errorCounts().keySet().stream().filter(error -> error != Errors.NONE);
        return new Answer(response.data(), errors.toList(), millis);
    }

    /** The last reply of this type, for the ids and epochs that later requests must quote. */
    <R extends ApiMessage> R latest(Class<R> replyType) {
        return replyType.cast(Objects.requireNonNull(latest.get(replyType)));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
