package dev.quorate.controller.broker;

import static dev.quorate.controller.ClusterFixture.directory;
import static dev.quorate.controller.ClusterFixture.feature;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.feature.MetadataOnly;
import dev.quorate.node.protocol.api.Apis;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AllocateProducerIdsRequestData;
import org.apache.kafka.common.message.AllocateProducerIdsResponseData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class RegistrationsTest {
    private final ClusterFixture cluster = new ClusterFixture();

    @Test
    void aNewBrokerIsFencedAndItsEpochIsTheOffsetOfItsRecord() {
        cluster.withBrokers(1, 2).withTopic("t", 1, 2);
        cluster.controller().stall(ClusterFixture.SESSION_MS + 1);

        cluster.register(cluster.registration(1));

        assertThat(cluster.broker(1).fenced()).isTrue();
        assertThat(cluster.controller().log().get((int) cluster.broker(1).brokerEpoch()))
                .isEqualTo(cluster.broker(1));
        assertThat(cluster.partition("t").isr()).containsExactly(2);
    }

    @Test
    void aSecondProcessWithALiveIdIsRefusedAndTheFirstGoesOn() {
        RegisterBrokerRecord first = cluster.withBrokers(1).broker(1);

        assertThat(cluster.register(cluster.registration(1))).isEqualTo(Errors.DUPLICATE_BROKER_REGISTRATION);

        assertThat(cluster.broker(1)).isEqualTo(first);
        assertThat(cluster.send(cluster.beat(1)).isFenced()).isFalse();
    }

    @Test
    void theSameIncarnationKeepsItsEpochAndStaysUnfenced() {
        var registration = cluster.registration(1);
        cluster.start(registration);
        long epoch = cluster.broker(1).brokerEpoch();

        assertThat(cluster.register(registration.setRack("r"))).isEqualTo(Errors.NONE);

        assertThat(cluster.broker(1).brokerEpoch()).isEqualTo(epoch);
        assertThat(cluster.broker(1).fenced()).isFalse();
        assertThat(cluster.broker(1).rack()).isEqualTo("r");
    }

    @Test
    void aBrokerThatWasToldToStopRegistersAgainAtOnce() {
        cluster.withBrokers(1);
        assertThat(cluster.send(cluster.beat(1).setWantShutDown(true)).shouldShutDown())
                .isTrue();

        assertThat(cluster.register(cluster.registration(1))).isEqualTo(Errors.NONE);
    }

    @Test
    void aBrokerThatStaysAfterAllKeepsItsId() {
        cluster.withBrokers(1).send(cluster.beat(1).setWantShutDown(true));
        cluster.send(cluster.beat(1).setWantFence(true));

        assertThat(cluster.register(cluster.registration(1))).isEqualTo(Errors.DUPLICATE_BROKER_REGISTRATION);
    }

    @Test
    void aBrokerThatProvesACleanStopRegistersAgainAtOnce() {
        long epoch = cluster.withBrokers(1).broker(1).brokerEpoch();

        assertThat(cluster.register(cluster.registration(1).setPreviousBrokerEpoch(epoch - 1)))
                .isEqualTo(Errors.DUPLICATE_BROKER_REGISTRATION);
        assertThat(cluster.register(cluster.registration(1).setPreviousBrokerEpoch(epoch)))
                .isEqualTo(Errors.NONE);
    }

    @Test
    void unfitBrokersAreRefusedAndNothingIsWritten() {
        cluster.withElr().withBrokers(1);
        long offset = cluster.controller().nextOffset();

        assertRefused(r -> r.setClusterId("other"), Errors.INCONSISTENT_CLUSTER_ID);
        assertRefused(r -> r.setIsMigratingZkBroker(true), Errors.BROKER_ID_NOT_REGISTERED);
        assertRefused(r -> r.setBrokerId(-1), Errors.INVALID_REGISTRATION);
        assertRefused(r -> r.setLogDirs(List.of()), Errors.INVALID_REGISTRATION);
        assertRefused(r -> r.setLogDirs(List.of(new Uuid(0, 2))), Errors.INVALID_REGISTRATION);
        assertRefused(r -> r.setLogDirs(List.of(directory(2, 0), directory(2, 0))), Errors.INVALID_REGISTRATION);
        assertRefused(r -> r.setLogDirs(List.of(directory(1, 0))), Errors.INVALID_REGISTRATION);
        assertRefused(
                r -> r.listeners()
                        .add(new BrokerRegistrationRequestData.Listener()
                                .setName("A")
                                .setSecurityProtocol((short) 9)),
                Errors.INVALID_REGISTRATION);
        assertRefused(r -> r.features().remove(r.features().find("metadata.version")), Errors.INVALID_REGISTRATION);
        assertRefused(
                r -> r.features().find("metadata.version").setMaxSupportedVersion((short) 21),
                Errors.UNSUPPORTED_VERSION);
        assertRefused(
                r -> r.features().remove(r.features().find("eligible.leader.replicas.version")),
                Errors.UNSUPPORTED_VERSION);
        assertRefused(
                r -> r.features().add(feature(new FeatureRange("new", (short) 1, (short) 1))),
                Errors.UNSUPPORTED_VERSION);

        assertThat(cluster.controller().nextOffset()).isEqualTo(offset);
    }

    @Test
    void directoriesAreIgnoredBeforeTheLogCanHoldThem() {
        var old = new ClusterFixture(MetadataVersion.V3_7_IV1, Map.of()).withBrokers(1);

        assertThat(old.broker(1).logDirs()).isEmpty();
        assertThat(old.register(old.registration(2).setLogDirs(List.of()))).isEqualTo(Errors.NONE);
    }

    @Test
    void brokersWithAndWithoutMessagesNeverMix() {
        cluster.withBrokers(1);
        assertThat(cluster.register(metadataOnly(2))).isEqualTo(Errors.INVALID_REGISTRATION);
        cluster.silenceAllBut();
        assertThat(cluster.register(metadataOnly(1))).isEqualTo(Errors.INVALID_REGISTRATION);

        assertThat(unregister(1)).isEqualTo(Errors.NONE);
        assertThat(cluster.register(metadataOnly(2))).isEqualTo(Errors.NONE);
        assertThat(cluster.register(metadataOnly(3))).isEqualTo(Errors.NONE);
        assertThat(cluster.register(cluster.registration(1))).isEqualTo(Errors.INVALID_REGISTRATION);
    }

    @Test
    void unregisteringMovesLeadershipAndEndsTheEpoch() {
        var beat = cluster.withBrokers(1, 2).withTopic("t", 1, 2).beat(1);

        assertThat(unregister(1)).isEqualTo(Errors.NONE);

        assertThat(cluster.partition("t").leader()).isEqualTo(2);
        assertThat(cluster.send(beat).errorCode()).isEqualTo(Errors.STALE_BROKER_EPOCH.code());
        assertThat(unregister(1)).isEqualTo(Errors.BROKER_ID_NOT_REGISTERED);
    }

    @Test
    void producerIdBlocksFollowEachOtherAndNeedTheCurrentEpoch() {
        long epoch = cluster.withBrokers(1).broker(1).brokerEpoch();

        assertThat(allocate(epoch).producerIdStart()).isZero();
        assertThat(allocate(epoch + 1).errorCode()).isEqualTo(Errors.STALE_BROKER_EPOCH.code());
        assertThat(allocate(epoch))
                .isEqualTo(new AllocateProducerIdsResponseData()
                        .setProducerIdStart(1000)
                        .setProducerIdLen(1000));
    }

    private AllocateProducerIdsResponseData allocate(long epoch) {
        var request = new AllocateProducerIdsRequestData().setBrokerId(1).setBrokerEpoch(epoch);
        return cluster.controller().call(Apis.ALLOCATE_PRODUCER_IDS, request);
    }

    private Errors unregister(int id) {
        var request = new UnregisterBrokerRequestData().setBrokerId(id);
        return Errors.forCode(
                cluster.controller().call(Apis.UNREGISTER_BROKER, request).errorCode());
    }

    private BrokerRegistrationRequestData metadataOnly(int id) {
        var registration = cluster.registration(id);
        registration.features().add(feature(MetadataOnly.MARK));
        return registration;
    }

    private void assertRefused(Consumer<BrokerRegistrationRequestData> flaw, Errors expected) {
        var registration = cluster.registration(2);
        flaw.accept(registration);
        assertThat(cluster.register(registration)).isEqualTo(expected);
    }
}
