package dev.quorate.node.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.quorate.node.protocol.DefaultPrincipalSerde;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.api.SampleRequests;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import dev.quorate.node.protocol.codec.RequestHeader;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageUtil;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays its seeds in every build. {@code JAZZER_FUZZ=1} makes it search. */
class FramesFuzzTest {
    private static final int MAX_FRAME_BYTES = 100 << 20;
    private static final Map<Short, Api<?, ?>> APIS = new HashMap<>();

    static {
        Apis.all().forEach(api -> APIS.put(api.key(), api));
    }

    /** Jazzer's hooks stay in the JVM, where they would slow the other tests and report their sockets as findings. */
    @BeforeAll
    static void hookOnlyToSearch() {
        if (System.getenv("JAZZER_FUZZ") == null) {
            System.setProperty("jazzer.hooks", "false");
        }
    }

    /** For each API a valid request, and one with a few bytes changed. */
    static List<byte[]> seeds() {
        var random = new Random(1);
        List<byte[]> seeds = new ArrayList<>();
        for (Api<?, ?> api : Apis.all()) {
            seeds.add(RawClient.withLength(SampleRequests.frame(api, api.minVersion())));
            byte[] damaged = RawClient.withLength(SampleRequests.frame(api, api.maxVersion()));
            random.ints(2, 8, damaged.length).forEach(at -> damaged[at] = (byte) random.nextInt());
            seeds.add(damaged);
        }
        return seeds;
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "60s")
    void anyBytesAreReadOrCleanlyRefused(byte[] bytes) {
        if (bytes == null) {
            return;
        }
        var reader = new FrameReader(16, new FrameReader.Allowance() {
            private long granted;

            @Override
            public void checkLength(int length) {
                if (length < 0 || length > MAX_FRAME_BYTES) {
                    throw new MalformedRequestException("Too long", null);
                }
            }

            @Override
            public boolean mayGrow(int more) {
                granted += more;
                assertThat(granted).isLessThanOrEqualTo(2L * bytes.length);
                return true;
            }
        });
        parses(() -> {
            for (int at = 0; at < bytes.length; at += 7) {
                ByteBuffer frame = reader.read(Unpooled.wrappedBuffer(bytes, at, Math.min(7, bytes.length - at)));
                if (frame != null) {
                    parses(() -> DefaultPrincipalSerde.INSTANCE.deserialize(MessageUtil.byteBufferToArray(frame)));
                    RequestHeader header = RequestHeader.of(frame);
                    Api<?, ?> api = APIS.get(header.apiKey());
                    if (api != null && api.speaks(header.version())) {
                        parses(() -> Frames.readResponse(
                                api, header.version(), frame.duplicate().position(4)));
                        checkRefusal(api, header.version(), frame);
                    }
                }
            }
        });
    }

    /** Whatever parses as a request can be refused in its own version. */
    private static <Q extends ApiMessage, R extends ApiMessage> void checkRefusal(
            Api<Q, R> api, short version, ByteBuffer frame) {
        Q request = Frames.readRequest(api, version, frame);
        ByteBuffer reply =
                Frames.response(api, version, 1, api.refusal(request, version, Errors.INVALID_REQUEST, "No."));
        assertThat(Frames.correlationIdOfResponse(reply)).isOne();
    }

    private static void parses(Runnable parser) {
        try {
            parser.run();
        } catch (MalformedRequestException | SerializationException clean) {
            // The only failures that callers expect.
        }
    }
}
