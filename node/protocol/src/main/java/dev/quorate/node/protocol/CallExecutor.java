package dev.quorate.node.protocol;

import dev.quorate.node.protocol.codec.MalformedRequestException;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Runs work that is done for a call, and that ends it or passes it on. */
@FunctionalInterface
public interface CallExecutor {
    CallExecutor HERE = (call, work) -> work.run();

    /** If the caller leaves before its turn, the call may be ended in place of the work. */
    void execute(Call<?, ?> call, Runnable work);

    /** Refuses a call on this executor. A refusal names each item, so it needs the request parsed, which a caller can make slow. */
    default void refuse(Call<?, ?> call, Errors error, @Nullable String message) {
        execute(call, () -> {
            try {
                call.refuse(error, message);
            } catch (MalformedRequestException e) {
                // The call has closed its connection, and needs no reply.
            }
        });
    }
}
