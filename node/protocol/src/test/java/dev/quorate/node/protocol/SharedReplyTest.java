package dev.quorate.node.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.protocol.api.Apis;
import java.nio.ByteBuffer;
import org.apache.kafka.common.message.FetchResponseData;
import org.junit.jupiter.api.Test;

class SharedReplyTest {
    private static final short NEWEST = Apis.FETCH.maxVersion();
    private static final short BEFORE_TAGGED_FIELDS = 11;

    private final FetchResponseData response = new FetchResponseData().setSessionId(42);
    private final SharedReply<FetchResponseData> shared = new SharedReply<>(response);

    @Test
    void aLaterCallersFrameLeavesAnEarlierOneAsItWas() {
        ByteBuffer first = shared.frameFor(Apis.FETCH, NEWEST, 7);
        ByteBuffer second = shared.frameFor(Apis.FETCH, NEWEST, 8);

        assertThat(first).isEqualTo(Frames.response(Apis.FETCH, NEWEST, 7, response));
        assertThat(second).isEqualTo(Frames.response(Apis.FETCH, NEWEST, 8, response));
    }

    @Test
    void eachCallerGetsItsOwnVersion() {
        for (short version : new short[] {NEWEST, BEFORE_TAGGED_FIELDS, NEWEST}) {
            assertThat(shared.frameFor(Apis.FETCH, version, 1))
                    .isEqualTo(Frames.response(Apis.FETCH, version, 1, response));
        }
    }
}
