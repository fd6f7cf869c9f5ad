package dev.quorate.node.protocol;

import dev.quorate.node.protocol.api.Api;
import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** A response that goes to many callers of one API, and is encoded once for each run of equal versions. For one thread. */
public final class SharedReply<R extends ApiMessage> {
    private final R response;
    private @Nullable ByteBuffer encoded;
    private short encodedVersion;

    /** Nobody may change the response afterwards. */
    public SharedReply(R response) {
        this.response = response;
    }

    public R response() {
        return response;
    }

    /** Each caller gets a frame of its own, since an earlier one may still be on its way out. */
    ByteBuffer frameFor(Api<?, R> api, short version, int correlationId) {
        if (encoded == null || encodedVersion != version) {
            encoded = Frames.response(api, version, 0, response);
            encodedVersion = version;
        }
        int size = encoded.remaining();
        return ByteBuffer.allocate(size).put(0, encoded, 0, size).putInt(0, correlationId);
    }
}
