package dev.quorate.controller.broker;

import dev.quorate.controller.decision.Command;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.LoggerFactory;

/**
 * Logs the heartbeats that a command rejects. Their broker would otherwise appear in the log only as one that has
 * fallen silent. A broker retries without end, so each gets one line in a period, and all together a bounded number.
 */
public final class RejectedHeartbeats implements Command<BrokerHeartbeatRequestData, BrokerHeartbeatResponseData> {
    static final long PERIOD_MS = 30_000;
    static final int LINES_PER_PERIOD = 100;

    private final Command<BrokerHeartbeatRequestData, BrokerHeartbeatResponseData> command;
    private final Consumer<String> log;
    private final Set<Integer> logged = new HashSet<>();
    private long periodEndMs;

    public RejectedHeartbeats(Command<BrokerHeartbeatRequestData, BrokerHeartbeatResponseData> command) {
        this(command, LoggerFactory.getLogger(RejectedHeartbeats.class)::warn);
    }

    RejectedHeartbeats(Command<BrokerHeartbeatRequestData, BrokerHeartbeatResponseData> command, Consumer<String> log) {
        this.command = command;
        this.log = log;
    }

    @Override
    public Decision<BrokerHeartbeatResponseData> decide(Head head, Request<BrokerHeartbeatRequestData> request) {
        try {
            return command.decide(head, request);
        } catch (ApiException refusal) {
            if (isNews(request.data().brokerId(), head.monotonicMs())) {
                log.accept("Rejected a heartbeat of broker " + request.data().brokerId() + " from "
                        + request.caller().address().getHostAddress() + " with " + Errors.forException(refusal) + ". "
                        + refusal.getMessage());
            }
            throw refusal;
        }
    }

    private boolean isNews(int brokerId, long nowMs) {
        if (nowMs >= periodEndMs) {
            periodEndMs = nowMs + PERIOD_MS;
            logged.clear();
        }
        return logged.size() < LINES_PER_PERIOD && logged.add(brokerId);
    }
}
