package dev.quorate.controller.broker;

import static dev.quorate.controller.ClusterFixture.SESSION_MS;
import static dev.quorate.controller.ClusterFixture.directory;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.controller.MountedOperations;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.storage.Uuids;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class HeartbeatsTest {
    private final ClusterFixture cluster =
            new ClusterFixture().withBrokers(1, 2, 3).withTopic("t", 1, 2, 3);
    private final MountedOperations controller = cluster.controller();

    @Test
    void aBrokerIsUnfencedOnceItHasReadItsOwnRegistrationHoweverLongTheLog() {
        cluster.register(cluster.registration(4));
        long epoch = cluster.broker(4).brokerEpoch();
        cluster.withTopic("later", 1);

        var behind = cluster.send(cluster.beat(4).setCurrentMetadataOffset(epoch - 1));
        assertThat(behind).isEqualTo(new BrokerHeartbeatResponseData().setIsFenced(true));
        var recovering =
                cluster.send(cluster.beat(4).setCurrentMetadataOffset(epoch).setWantFence(true));
        assertThat(recovering)
                .isEqualTo(new BrokerHeartbeatResponseData().setIsFenced(true).setIsCaughtUp(true));

        assertThat(cluster.send(cluster.beat(4).setCurrentMetadataOffset(epoch)).isFenced())
                .isFalse();
        assertThat(cluster.broker(4).fenced()).isFalse();
    }

    @Test
    void aSilentBrokerIsFencedOnceAndLosesItsPartitions() {
        cluster.silenceAllBut(2, 3);

        assertThat(cluster.broker(1).fenced()).isTrue();
        assertThat(cluster.partition("t").leader()).isEqualTo(2);
        assertThat(cluster.partition("t").isr()).containsExactly(2, 3);
        long offset = controller.nextOffset();
        cluster.silenceAllBut(2, 3);
        assertThat(controller.nextOffset()).isEqualTo(offset);
    }

    @Test
    void brokersThatExpireTogetherLeaveTheLastOneHeardInTheIsr() {
        controller.runFor(10);
        cluster.send(cluster.beat(2));

        cluster.silenceAllBut();

        assertThat(cluster.partition("t").isr()).containsExactly(2);
        assertThat(cluster.partition("t").leader()).isEqualTo(PartitionRecord.NO_LEADER);
        cluster.unfence(1);
        assertThat(cluster.partition("t").leader()).isEqualTo(PartitionRecord.NO_LEADER);
        cluster.unfence(2);
        assertThat(cluster.partition("t").leader()).isEqualTo(2);
    }

    @Test
    void aBusyStateLoopFencesNoBrokerThatKeepsSending() {
        for (int i = 0; i < 10; i++) {
            controller.stall(SESSION_MS / 3);
            assertThat(controller.fastPath(Apis.BROKER_HEARTBEAT, cluster.beat(1)))
                    .isNotNull();
            var mustWait = cluster.beat(2).setCordonedLogDirs(List.of(directory(2, 0)));
            assertThat(controller.fastPath(Apis.BROKER_HEARTBEAT, mustWait)).isNull();
        }
        controller.runFor(1000);

        assertThat(cluster.image().brokers().all())
                .extracting(RegisterBrokerRecord::fenced)
                .containsExactly(false, false, true);
    }

    @Test
    void heartbeatsThatWaitedOutAPauseOfTheProcessStillCount() {
        controller.stall(2 * SESSION_MS);
        controller.runFor(1);
        assertThat(cluster.send(cluster.beat(1)).isFenced()).isFalse();
        controller.runFor(1000);

        assertThat(cluster.partition("t").leaderEpoch()).isZero();
        assertThat(cluster.partition("t").isr()).containsExactly(1);
    }

    @Test
    void anOldEpochDoesNotKeepTheSessionAlive() {
        controller.runFor(SESSION_MS - 100);
        var stale = cluster.beat(1).setBrokerEpoch(cluster.broker(1).brokerEpoch() - 1);
        assertThat(cluster.send(stale).errorCode()).isEqualTo(Errors.STALE_BROKER_EPOCH.code());
        controller.runFor(1000);

        assertThat(cluster.broker(1).fenced()).isTrue();
    }

    @Test
    void aNewControllerGrantsAFullSession() {
        controller.runFor(SESSION_MS - 100);
        controller.takeOver();
        controller.runFor(SESSION_MS - 100);
        assertThat(cluster.broker(1).fenced()).isFalse();
        assertThat(cluster.register(cluster.registration(1))).isEqualTo(Errors.DUPLICATE_BROKER_REGISTRATION);

        controller.runFor(1000);
        assertThat(cluster.broker(1).fenced()).isTrue();
    }

    @Test
    void aLeaderMayStopOnlyWhenTheOthersKnowItsSuccessors() {
        assertThat(askToStop(1)).isFalse();
        assertThat(cluster.broker(1).inControlledShutdown()).isTrue();
        assertThat(cluster.partition("t").isr()).containsExactly(2, 3);
        long handedOver = controller.nextOffset() - 1;
        cluster.withTopic("later", 2);

        cluster.send(cluster.beat(2).setCurrentMetadataOffset(handedOver));
        cluster.send(cluster.beat(3).setCurrentMetadataOffset(handedOver - 1));
        assertThat(askToStop(1)).isFalse();
        cluster.send(cluster.beat(3).setCurrentMetadataOffset(handedOver));

        assertThat(askToStop(1)).isTrue();
        assertThat(cluster.broker(1).fenced()).isTrue();
        assertThat(cluster.send(cluster.beat(1)).isFenced()).isTrue();
    }

    @Test
    void aFollowerMayStopAtOnce() {
        assertThat(askToStop(3)).isTrue();
        assertThat(cluster.partition("t").isr()).containsExactly(1, 2);
    }

    @Test
    void aNewControllerFinishesAnInterruptedHandOver() {
        controller.append(List.of(BrokerRegistrationChangeRecord.controlledShutdown(
                1, cluster.broker(1).brokerEpoch())));
        controller.takeOver();

        assertThat(askToStop(1)).isFalse();
        assertThat(cluster.partition("t").leader()).isEqualTo(2);
        cluster.send(cluster.beat(2));
        cluster.send(cluster.beat(3));
        assertThat(askToStop(1)).isTrue();
    }

    @Test
    void aNewControllerFinishesAnInterruptedUnfencing() {
        cluster.fence(1, 2, 3);
        controller.append(List.of(
                BrokerRegistrationChangeRecord.unfence(3, cluster.broker(3).brokerEpoch())));

        controller.takeOver();

        assertThat(cluster.partition("t").leader()).isEqualTo(3);
    }

    @Test
    void cordonsAreWrittenWhenTheyChange() {
        var cordoning = cluster.beat(1).setCordonedLogDirs(List.of(directory(1, 0)));
        cluster.send(cordoning);
        assertThat(controller.fastPath(Apis.BROKER_HEARTBEAT, cordoning)).isNotNull();
        cluster.send(cluster.beat(1));
        assertThat(cluster.broker(1).cordonedLogDirs()).containsExactly(Uuids.fromKafka(directory(1, 0)));

        cluster.send(cluster.beat(1).setCordonedLogDirs(List.of()));
        assertThat(cluster.broker(1).cordonedLogDirs()).isEmpty();
    }

    @Test
    void cordonsAreIgnoredBeforeTheLogCanHoldThem() {
        var old = new ClusterFixture(MetadataVersion.V4_2_IV1, Map.of()).withBrokers(1);
        old.send(old.beat(1).setCordonedLogDirs(List.of(directory(1, 0))));

        assertThat(old.broker(1).cordonedLogDirs()).isNull();
    }

    private boolean askToStop(int id) {
        return cluster.send(cluster.beat(id).setWantShutDown(true)).shouldShutDown();
    }
}
