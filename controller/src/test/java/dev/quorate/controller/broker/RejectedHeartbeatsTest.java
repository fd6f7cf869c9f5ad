package dev.quorate.controller.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.controller.partition.BrokerEpochs;
import dev.quorate.image.MetadataImage;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.errors.StaleBrokerEpochException;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.Test;

class RejectedHeartbeatsTest {
    private final List<String> log = new ArrayList<>();
    private final RejectedHeartbeats heartbeats = new RejectedHeartbeats(
            (head, request) -> {
                BrokerEpochs.requireCurrent(head.image(), request.data().brokerId(), 0);
                return Decision.answer(new BrokerHeartbeatResponseData());
            },
            log::add);

    private record Beat(BrokerHeartbeatRequestData data, short version, Caller caller, Permissions permissions)
            implements Request<BrokerHeartbeatRequestData> {}

    @Test
    void eachBrokerGetsOneLineInAPeriod() {
        reject(7, 0);
        reject(8, 1);
        reject(7, RejectedHeartbeats.PERIOD_MS - 1);
        assertThat(log).hasSize(2);
        assertThat(log.get(0)).contains("broker 7 from 127.0.0.1", "STALE_BROKER_EPOCH", "is not registered");

        reject(7, RejectedHeartbeats.PERIOD_MS);
        assertThat(log).hasSize(3);
    }

    @Test
    void everNewIdsCannotFloodTheLog() {
        for (int id = 0; id < 3 * RejectedHeartbeats.LINES_PER_PERIOD; id++) {
            reject(id, 0);
        }
        assertThat(log).hasSize(RejectedHeartbeats.LINES_PER_PERIOD);
    }

    private void reject(int brokerId, long nowMs) {
        var caller = new Caller(
                KafkaPrincipal.ANONYMOUS,
                InetAddress.getLoopbackAddress(),
                "CONTROLLER",
                SecurityProtocol.PLAINTEXT,
                "");
        var beat = new Beat(new BrokerHeartbeatRequestData().setBrokerId(brokerId), (short) 0, caller, Permissions.ALL);
        assertThatThrownBy(() -> heartbeats.decide(new Head(MetadataImage.EMPTY, 0, 0, 0, nowMs), beat))
                .isInstanceOf(StaleBrokerEpochException.class);
    }
}
