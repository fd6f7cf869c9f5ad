package dev.quorate.controller.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.controller.MountedOperations;
import dev.quorate.controller.decision.ControllerTask;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EarlyFencingTest {
    private final ClusterFixture cluster =
            new ClusterFixture().withBrokers(1, 2, 3).withTopic("t", 1, 2, 3);
    private final MountedOperations controller = cluster.controller();

    @Test
    void everyFencingIsRecordedAndCountedWithItsCause() {
        cluster.withBrokers(4, 5, 6);
        cluster.fenceEarly(1);
        controller.once(cluster.verdict(FenceCause.UNREACHABLE, 2));
        cluster.fence(4);
        cluster.send(cluster.beat(5).setWantShutDown(true));
        cluster.silenceAllBut(3);

        List<FenceCause> causes = List.of(
                FenceCause.PROCESS_DIED,
                FenceCause.UNREACHABLE,
                FenceCause.OWN_REQUEST,
                FenceCause.SHUTDOWN,
                FenceCause.SESSION_EXPIRED);
        assertThat(controller.log().stream()
                        .map(record ->
                                record instanceof BrokerRegistrationChangeRecord change ? change.fenceCause() : null)
                        .filter(Objects::nonNull))
                .containsExactlyElementsOf(causes);
        assertThat(controller.meters().fencings())
                .containsOnlyKeys(causes)
                .allSatisfy((cause, count) -> assertThat(count).isOne());
    }

    @Test
    void aBrokerThatLivesIsUnfencedAtItsNextHeartbeatAndKeepsItsId() {
        cluster.fenceEarly(1);
        assertThat(cluster.partition("t").leader()).isEqualTo(2);
        assertThat(cluster.send(cluster.beat(1)).isFenced()).isFalse();
        assertThat(cluster.register(cluster.registration(1))).isEqualTo(Errors.DUPLICATE_BROKER_REGISTRATION);
    }

    @Test
    void aVerdictLapsesIfTheBrokerIsHeardOrReplacedWhileItWaits() {
        ControllerTask verdict = cluster.verdict(FenceCause.PROCESS_DIED, 1, 2, 3);
        cluster.runFor(10, 1);
        cluster.start(
                cluster.registration(2).setPreviousBrokerEpoch(cluster.broker(2).brokerEpoch()));
        controller.once(verdict);
        controller.once(verdict);
        assertThat(cluster.image().brokers().all())
                .filteredOn(RegisterBrokerRecord::fenced)
                .containsExactly(cluster.broker(3));
        assertThat(controller.meters().fencings()).isEqualTo(Map.of(FenceCause.PROCESS_DIED, 1L));
    }

    @Test
    void aDeadBrokersLastHeartbeatDoesNotUnfenceIt() {
        cluster.fenceEarly(1);
        controller.connectAnew().set(true);
        cluster.send(cluster.beat(1));
        assertThat(cluster.broker(1).fenced()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itsSuccessorRegistersAtOnce(boolean underANewLeader) {
        if (underANewLeader) {
            controller.takeOver();
        }
        cluster.fenceEarly(1);
        assertThat(cluster.register(cluster.registration(1))).isEqualTo(Errors.NONE);
    }

    @Test
    void aClosedConnectionFreesTheIdOnlyOfABrokerThatIsNotServing() {
        AtomicBoolean hungUp = controller.connectAnew();
        cluster.send(cluster.beat(1));
        cluster.fence(2);
        controller.connectAnew();
        assertThat(cluster.register(cluster.registration(2))).isEqualTo(Errors.DUPLICATE_BROKER_REGISTRATION);
        hungUp.set(true);
        assertThat(cluster.register(cluster.registration(1))).isEqualTo(Errors.DUPLICATE_BROKER_REGISTRATION);
        assertThat(cluster.register(cluster.registration(2))).isEqualTo(Errors.NONE);
    }

    @Test
    void withoutEligibleLeadersAWholeIsrLeavesOnlyItsLeaderBehind() {
        cluster.fenceEarly(1, 2, 3);
        assertThat(cluster.partition("t").isr()).containsExactly(1);
        cluster.unfence(2);
        assertThat(cluster.partition("t").leader()).isEqualTo(PartitionRecord.NO_LEADER);
        cluster.unfence(1);
        assertThat(cluster.partition("t").leader()).isEqualTo(1);
    }

    @Test
    void aWholeIsrBecomesEligibleLeadersExceptForThoseThatCrashed() {
        cluster.withElr().fenceEarly(1, 2, 3);
        assertThat(cluster.partition("t").eligibleLeaderReplicas()).containsExactlyInAnyOrder(1, 2, 3);
        cluster.start(cluster.registration(1));
        assertThat(cluster.partition("t").leader()).isEqualTo(PartitionRecord.NO_LEADER);
        cluster.unfence(3);
        assertThat(cluster.partition("t").leader()).isEqualTo(3);
        assertThat(cluster.partition("t").isr()).containsExactly(3);
    }
}
