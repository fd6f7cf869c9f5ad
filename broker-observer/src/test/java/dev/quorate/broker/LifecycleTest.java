package dev.quorate.broker;

import static dev.quorate.broker.Rig.SELF;
import static dev.quorate.broker.Rig.live;
import static dev.quorate.node.protocol.api.Apis.ALTER_PARTITION;
import static dev.quorate.node.protocol.api.Apis.BROKER_HEARTBEAT;
import static dev.quorate.node.protocol.api.Apis.BROKER_REGISTRATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.UnregisterBrokerRecord;
import dev.quorate.node.catalog.feature.MetadataOnly;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.storage.Disk;
import dev.quorate.storage.SimulatedDisk;
import dev.quorate.storage.StorageException;
import dev.quorate.storage.Uuids;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.AlterPartitionRequestData.BrokerState;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;
import org.apache.kafka.common.message.UnregisterBrokerResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class LifecycleTest {
    private final SimulatedDisk disk = new SimulatedDisk(1);
    private Rig rig = new Rig("broker", Map.of(), disk);

    @Test
    void registersWithItsMarkAndBoundPortOnceItHasSeenTheCluster() {
        assertThat(rig.network.count(BROKER_REGISTRATION)).isZero();
        var request = register();

        assertThat(request.features().find(MetadataOnly.MARK.name())).isNotNull();
        assertThat(request.listeners().find(Rig.LISTENER).port()).isEqualTo(9092);
    }

    @Test
    void reportsItsOffsetTheMomentThatItSeesItsRegistration() {
        var request = register();
        heartbeat();

        rig.commit(recordOf(request));

        assertThat(heartbeat().currentMetadataOffset()).isEqualTo(1);
    }

    @Test
    void heartbeatsAtTheIntervalOnceLiveAndAtOnceWhenFenced() {
        goLive();
        rig.commit(new NoOpRecord());
        rig.time.advance(1_999);
        assertThat(rig.network.count(BROKER_HEARTBEAT)).isZero();
        rig.time.advance(1);
        heartbeat();

        rig.commit(BrokerRegistrationChangeRecord.fence(SELF, SELF));
        assertThat(rig.network.count(BROKER_HEARTBEAT)).isOne();
    }

    @Test
    void doesNotHoldUpAnotherBrokersShutdown() {
        goLive();
        rig.commit(live(2), BrokerRegistrationChangeRecord.controlledShutdown(2, 2));
        heartbeat();
        rig.commit(new NoOpRecord());

        assertThat(heartbeat().currentMetadataOffset())
                .isEqualTo(rig.replica.committed().endOffset() - 1);
    }

    @Test
    void stopsWithConsentAndRestartsClean() {
        goLive();
        var stopped = rig.broker.stop();
        rig.time.settle();
        assertThat(heartbeat().wantShutDown()).isTrue();
        rig.time.advance(100);
        assertThat(stopped).isNotDone();
        rig.answer(BROKER_HEARTBEAT, new BrokerHeartbeatResponseData().setShouldShutDown(true));
        assertThat(stopped).isCompleted();

        disk.crashLosingAllUnsynced();
        rig = new Rig("broker", Map.of(), disk);
        assertThat(register().previousBrokerEpoch()).isEqualTo(SELF);
    }

    @Test
    void stopsWithoutConsentWhenTheQuorumIsGone() {
        goLive();
        var stopped = rig.broker.stop();
        rig.time.advance(3_000);

        assertThat(stopped).isCompleted();
    }

    @Test
    void waitsOutAnOldSessionButNotForEver() {
        rig.commit(new NoOpRecord());
        while (rig.failures.isEmpty()) {
            refuseRegistration(Errors.DUPLICATE_BROKER_REGISTRATION);
            rig.time.advance(1_000);
        }

        assertThat(rig.time.monotonicMs()).isEqualTo(60_000);
        assertThat(rig.failures).singleElement().asString().contains("another live process is broker 101");
    }

    @Test
    void givesUpAtOnceOnAnotherCluster() {
        rig.commit(new NoOpRecord());
        refuseRegistration(Errors.INCONSISTENT_CLUSTER_ID);

        assertThat(rig.failures).singleElement().asString().contains("not of cluster");
    }

    @Test
    void stopsWhenAnOperatorUnregistersIt() {
        goLive();
        rig.commit(Collections.nCopies(SELF, new NoOpRecord())).commit(new UnregisterBrokerRecord(SELF, SELF));
        refuseHeartbeat();

        assertThat(rig.failures).singleElement().asString().contains("was unregistered");
    }

    @Test
    void registersAgainWhenAnotherRunTookItsId() {
        goLive();
        rig.commit(Collections.nCopies(SELF, new NoOpRecord())).commit(live(SELF));
        refuseHeartbeat();

        assertThat(rig.network.count(BROKER_REGISTRATION)).isOne();
    }

    @Test
    void neverRegistersBesideARealBroker() {
        rig.commit(Rig.real(7));

        assertThat(rig.network.count(BROKER_REGISTRATION)).isZero();
        assertThat(rig.failures).singleElement().asString().contains("Broker 7", "process.roles=observer");
    }

    @Test
    void unregistersWhenARealBrokerAppears() {
        goLive();
        rig.commit(Rig.real(7));

        assertThat(rig.answer(Apis.UNREGISTER_BROKER, new UnregisterBrokerResponseData())
                        .brokerId())
                .isEqualTo(SELF);
        assertThat(rig.failures).singleElement().asString().contains("process.roles=observer");
    }

    @Test
    void anObserverNeverRegisters() {
        Rig observer = Rig.observer().commit(Rig.real(7));
        observer.time.advance(120_000);

        assertThat(observer.network.count(BROKER_REGISTRATION)).isZero();
        assertThat(observer.failures).isEmpty();
    }

    @Test
    void refusesADirectoryThatHoldsMessages() {
        for (String name : List.of("__cluster_metadata-0", "orders-3")) {
            disk.createDirectories(Rig.DIRECTORY.resolve(name));
            disk.open(Rig.DIRECTORY.resolve(name).resolve("partition.metadata"), Disk.Access.WRITE)
                    .close();
        }

        assertThatThrownBy(() -> new Rig("broker", Map.of(), disk))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("orders-3", "process.roles=controller");
    }

    @Test
    void bringsAReturnedReplicaBackIntoItsIsrsUntilTheControllerHasHeard() {
        goLive();
        rig.commit(live(2)).commit(Rig.topic("led", 1, SELF, 2)).commit(Rig.topic("followed", 1, 2, SELF));
        rig.commit(
                PartitionChangeRecord.of(Rig.idOf("led"), 0)
                        .isr(new int[] {SELF})
                        .build(),
                PartitionChangeRecord.of(Rig.idOf("followed"), 0)
                        .isr(new int[] {2})
                        .build(),
                BrokerRegistrationChangeRecord.fence(2, 2));
        assertThat(rig.network.count(ALTER_PARTITION)).isZero();

        rig.commit(BrokerRegistrationChangeRecord.unfence(2, 2));
        rig.answer(ALTER_PARTITION, new AlterPartitionResponseData().setErrorCode(Errors.UNKNOWN_SERVER_ERROR.code()));
        rig.time.advance(1_000);
        // As while the controller evicts the replica, which its successor may never finish.
        var ineligible = new AlterPartitionResponseData.PartitionData().setErrorCode(Errors.INELIGIBLE_REPLICA.code());
        rig.answer(
                ALTER_PARTITION,
                new AlterPartitionResponseData()
                        .setTopics(List.of(
                                new AlterPartitionResponseData.TopicData().setPartitions(List.of(ineligible)))));
        rig.time.advance(1_000);
        var request = rig.answer(ALTER_PARTITION, new AlterPartitionResponseData());

        assertThat(request.topics()).hasSize(1);
        var partition = request.topics().get(0).partitions().get(0);
        assertThat(partition.newIsrWithEpochs())
                .extracting(BrokerState::brokerId)
                .containsExactly(SELF, 2);
        assertThat(partition.partitionEpoch()).isOne();
        assertThat(rig.network.count(ALTER_PARTITION)).isZero();
    }

    private BrokerRegistrationRequestData register() {
        rig.commit(new NoOpRecord());
        return rig.answer(BROKER_REGISTRATION, new BrokerRegistrationResponseData().setBrokerEpoch(SELF));
    }

    private void refuseRegistration(Errors error) {
        rig.answer(BROKER_REGISTRATION, new BrokerRegistrationResponseData().setErrorCode(error.code()));
    }

    private void goLive() {
        var request = register();
        rig.commit(recordOf(request), BrokerRegistrationChangeRecord.unfence(SELF, SELF));
        heartbeat();
    }

    private BrokerHeartbeatRequestData heartbeat() {
        return rig.answer(BROKER_HEARTBEAT, new BrokerHeartbeatResponseData());
    }

    private void refuseHeartbeat() {
        rig.answer(BROKER_HEARTBEAT, new BrokerHeartbeatResponseData().setErrorCode(Errors.STALE_BROKER_EPOCH.code()));
    }

    private static RegisterBrokerRecord recordOf(BrokerRegistrationRequestData request) {
        return Rig.registered(
                SELF, Uuids.fromKafka(request.incarnationId()), Rig.LISTENER, List.of(MetadataOnly.MARK), true);
    }
}
