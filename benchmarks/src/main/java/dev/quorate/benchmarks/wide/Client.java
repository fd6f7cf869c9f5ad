package dev.quorate.benchmarks.wide;

import dev.quorate.benchmarks.Stage;
import dev.quorate.harness.Wire;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;

/**
 * One connection to the active controller. It times a call from the first byte sent to the last byte received, so its
 * own encoding and decoding, which take longer than some of the work measured, count for neither side.
 */
final class Client implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    final Stage stage;
    private final Wire wire;
    private final Map<Class<?>, ApiMessage> latest = new HashMap<>();

    /** A reply, its error codes but "none", and the wait for it. */
    record Answer(ApiMessage reply, List<Errors> errors, double millis) {}

    Client(Stage stage, Socket socket) throws IOException {
        this.stage = stage;
        wire = new Wire(socket).timeout(PATIENCE);
    }

    Answer call(ApiMessage request) {
        Wire.Reply reply = wire.exchange(request, request.highestSupportedVersion());
        AbstractResponse response = reply.response();
        latest.put(response.data().getClass(), response.data());
        var errors = response.errorCounts().keySet().stream().filter(error -> error != Errors.NONE);
        return new Answer(response.data(), errors.toList(), reply.waitedNanos() / 1e6);
    }

    /** The last reply of this type, for the ids and epochs that later requests must quote. */
    <R extends ApiMessage> R latest(Class<R> replyType) {
        return replyType.cast(Objects.requireNonNull(latest.get(replyType)));
    }

    @Override
    public void close() {
        wire.close();
    }
}
