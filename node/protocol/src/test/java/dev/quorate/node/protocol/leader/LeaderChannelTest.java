package dev.quorate.node.protocol.leader;

import static dev.quorate.node.protocol.api.Apis.BROKER_HEARTBEAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.node.protocol.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class LeaderChannelTest {
    private static final ActiveController FIRST = new ActiveController(1, 1, "one", 1001);
    private static final ActiveController SECOND = new ActiveController(2, 2, "two", 1002);
    private static final long TIMEOUT_MS = 10_000;

    private final ManualTime time = new ManualTime();
    private final ScriptedNetwork network = new ScriptedNetwork();
    private final LeaderChannel channel = new LeaderChannel(time, time, network);
    private final List<Outcome<BrokerHeartbeatResponseData>> outcomes = new ArrayList<>();

    @Test
    void waitsForALeader() {
        send(TrafficClass.LIFECYCLE);
        assertThat(network.count(BROKER_HEARTBEAT)).isZero();

        follow(FIRST);
        network.take(BROKER_HEARTBEAT).answer(reply(Errors.NONE));

        assertThat(outcomes).singleElement().isInstanceOf(Outcome.Answered.class);
    }

    @Test
    void leavesASilentLeaderTheMomentAnotherIsElected() {
        follow(FIRST);
        send(TrafficClass.LIFECYCLE);
        var toFrozen = network.take(BROKER_HEARTBEAT);

        follow(SECOND);
        var toSuccessor = network.take(BROKER_HEARTBEAT);
        toFrozen.fail(Outcome.Cause.RESET);
        toSuccessor.answer(reply(Errors.NONE));

        assertThat(toSuccessor.port()).isEqualTo(SECOND.port());
        assertThat(outcomes).singleElement().isInstanceOf(Outcome.Answered.class);
        assertThat(network.openConnections()).isOne();
    }

    @Test
    void doesNotRepeatARequestWhenTheSameLeaderIsFoundAgain() {
        follow(FIRST);
        send(TrafficClass.LIFECYCLE);
        follow(null);
        follow(FIRST);

        assertThat(network.count(BROKER_HEARTBEAT)).isOne();
    }

    @Test
    void retriesAfterNotControllerAndAfterAReset() {
        follow(FIRST);
        send(TrafficClass.LIFECYCLE);
        network.take(BROKER_HEARTBEAT).answer(reply(Errors.NOT_CONTROLLER));
        time.advance(100);
        network.take(BROKER_HEARTBEAT).fail(Outcome.Cause.RESET);
        time.advance(100);
        network.take(BROKER_HEARTBEAT).answer(reply(Errors.STALE_BROKER_EPOCH));

        assertThat(outcomes)
                .containsExactly(
                        new Outcome.Answered<>(reply(Errors.STALE_BROKER_EPOCH), BROKER_HEARTBEAT.maxVersion()));
    }

    @Test
    void dropsAConnectionOnWhichTheLeaderKeepsDenyingItself() {
        follow(FIRST);
        send(TrafficClass.LIFECYCLE);
        network.take(BROKER_HEARTBEAT).answer(reply(Errors.NOT_CONTROLLER));
        assertThat(network.openConnections()).isOne();
        for (int i = 0; i < 4; i++) {
            time.advance(100);
            network.take(BROKER_HEARTBEAT).answer(reply(Errors.NOT_CONTROLLER));
        }
        assertThat(network.openConnections()).isZero();

        time.advance(100);
        network.take(BROKER_HEARTBEAT).answer(reply(Errors.NONE));
        assertThat(outcomes).singleElement().isInstanceOf(Outcome.Answered.class);
    }

    @Test
    void doesNotRetryARefusedLogin() {
        follow(FIRST);
        send(TrafficClass.LIFECYCLE);
        network.take(BROKER_HEARTBEAT).fail(Outcome.Cause.AUTHENTICATION_FAILED);

        assertThat(outcomes).singleElement().isInstanceOf(Outcome.Failed.class);
    }

    @Test
    void saysWhyTheTimeRanOutAndSendsNothingLater() {
        send(TrafficClass.FORWARDING);
        time.advance(TIMEOUT_MS);
        follow(FIRST);

        assertThat(outcomes)
                .containsExactly(new Outcome.Failed<>(Outcome.Cause.TIMED_OUT, "no controller is known to be active"));
        assertThat(network.count(BROKER_HEARTBEAT)).isZero();
    }

    @Test
    void aFullLaneQueuesItsOwnRequestsOnly() {
        follow(FIRST);
        int width = TrafficClass.FORWARDING.maxConnections();
        for (int i = 0; i < width + 5; i++) {
            send(TrafficClass.FORWARDING);
        }
        assertThat(network.count(BROKER_HEARTBEAT)).isEqualTo(width);

        send(TrafficClass.LIFECYCLE);
        network.take(BROKER_HEARTBEAT).answer(reply(Errors.NONE));

        assertThat(network.count(BROKER_HEARTBEAT)).isEqualTo(width + 1);
        assertThat(network.openConnections()).isEqualTo(width + 1);
    }

    @Test
    void clientsTakeTurnsInAFullLaneAndOneThatHasLeftIsSkipped() {
        follow(FIRST);
        List<String> ended = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            forward("flood", false, ended);
        }
        forward("gone", true, ended);
        forward("alice", false, ended);

        time.advance(10);
        for (int i = 0; i < TrafficClass.FORWARDING.maxConnections() + 2; i++) {
            network.take(BROKER_HEARTBEAT).answer(reply(Errors.NONE));
        }

        assertThat(ended).contains("alice Answered", "gone Failed");
    }

    private void forward(String client, boolean hasLeft, List<String> ended) {
        channel.send(
                TrafficClass.FORWARDING,
                new Sender(List.of(client), () -> hasLeft),
                heartbeat(),
                outcome -> ended.add(client + " " + outcome.getClass().getSimpleName()));
        time.settle();
    }

    @Test
    void closingFailsEverythingOnce() {
        follow(FIRST);
        send(TrafficClass.LIFECYCLE);
        send(TrafficClass.LIFECYCLE);
        channel.close();
        send(TrafficClass.LIFECYCLE);
        time.advance(2 * TIMEOUT_MS);

        assertThat(outcomes).hasSize(3).hasOnlyElementsOfType(Outcome.Failed.class);
        assertThat(network.openConnections()).isZero();
    }

    private void follow(ActiveController leader) {
        channel.follow(leader);
        time.settle();
    }

    private void send(TrafficClass lane) {
        channel.send(lane, heartbeat(), outcomes::add);
        time.settle();
    }

    private static LeaderRequest<BrokerHeartbeatRequestData, BrokerHeartbeatResponseData> heartbeat() {
        return new LeaderRequest<>(
                BROKER_HEARTBEAT,
                version -> new BrokerHeartbeatRequestData(),
                BrokerHeartbeatResponseData::errorCode,
                TIMEOUT_MS);
    }

    private static BrokerHeartbeatResponseData reply(Errors error) {
        return new BrokerHeartbeatResponseData().setErrorCode(error.code());
    }
}
