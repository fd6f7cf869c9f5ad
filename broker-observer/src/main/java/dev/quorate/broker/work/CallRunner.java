package dev.quorate.broker.work;

import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.CallExecutor;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps long work on a request off the network threads, and lets a failure cost that request and no more. */
public final class CallRunner {
    /** A larger request is not even parsed on a network thread, which others' requests or heartbeats are waiting for. */
    private static final int SMALL_REQUEST_BYTES = 1_024;

    private static final Logger LOG = LoggerFactory.getLogger(CallRunner.class);

    private final CallExecutor background;

    public CallRunner(CallExecutor background) {
        this.background = background;
    }

    public static boolean isSmall(Call<?, ?> call) {
        return call.sizeBytes() <= SMALL_REQUEST_BYTES;
    }

    /** For work that is in proportion to the request. */
    public void bySize(Call<?, ?> call, Runnable work) {
        if (isSmall(call)) {
            here(call, work);
        } else {
            inBackground(call, work);
        }
    }

    public void inBackground(Call<?, ?> call, Runnable work) {
        background.execute(call, () -> here(call, work));
    }

    public void here(Call<?, ?> call, Runnable work) {
        try {
            work.run();
        } catch (ApiException e) {
            call.refuse(Errors.forException(e), e.getMessage());
        } catch (MalformedRequestException e) {
            // Parsing has closed the connection.
            LOG.debug("Dropped a malformed {} request", call.api().name(), e);
        } catch (RuntimeException e) {
            // Nothing here changes the cache, so a failure need not take the node down.
            LOG.error("Could not answer {}", call.api().name(), e);
            call.disconnect("The answer to " + call.api().name() + " failed.");
        }
    }
}
