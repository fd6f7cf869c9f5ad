package dev.quorate.node.protocol.leader;

import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.api.Api;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/**
 * A request for the active controller. It may arrive more than once, since a lost reply looks like a lost request.
 *
 * @param errorCode reads from a response the code that would say "I am not the active controller"
 * @param timeoutMs for all attempts together, and for the time spent without a leader
 */
public record LeaderRequest<Q extends ApiMessage, R extends ApiMessage>(
        Api<Q, R> api, Connection.Versioned<Q> body, ToIntFunction<R> errorCode, long timeoutMs) {

    boolean wasMisdirected(R response) {
        int code = errorCode.applyAsInt(response);
        return code == Errors.NOT_CONTROLLER.code() || code == Errors.NOT_LEADER_OR_FOLLOWER.code();
    }
}
