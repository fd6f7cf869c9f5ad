package dev.quorate.controller.broker;

import dev.quorate.controller.partition.Failover;
import dev.quorate.controller.partition.PartitionSweep;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.UnregisterBrokerRecord;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.errors.DuplicateBrokerRegistrationException;
import org.apache.kafka.common.errors.InconsistentClusterIdException;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.message.UnregisterBrokerResponseData;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** BrokerRegistration and UnregisterBroker. */
public final class Registrations {
    private static final Logger LOG = LoggerFactory.getLogger(Registrations.class);

    private final String clusterId;
    private final Sessions sessions;
    private final Failover failover;
    private final boolean trustsEvidence;

    /** @param trustsEvidence whether a broker may be taken for dead before its session has expired */
    public Registrations(String clusterId, Sessions sessions, Failover failover, boolean trustsEvidence) {
        this.trustsEvidence = trustsEvidence;
        this.clusterId = clusterId;
        this.sessions = sessions;
        this.failover = failover;
    }

    public Decision<BrokerRegistrationResponseData> register(
            Head head, Request<BrokerRegistrationRequestData> request) {
        BrokerRegistrationRequestData data = request.data();
        MetadataImage image = head.image();
        int id = data.brokerId();
        if (failover.isEvicting(id)) {
            return Decision.unfinished(List.of(), later -> register(later, request));
        }
        RegisterBrokerRecord previous = image.brokers().get(id);
        RegisteringBroker registering = RegisteringBroker.of(data, image.metadataVersion());
        boolean sameProcess = previous != null && previous.incarnationId().equals(registering.incarnationId());
        // Only a clean stop leaves a broker's epoch on its disk for the next incarnation to present.
        boolean stoppedCleanly = previous != null && data.previousBrokerEpoch() == previous.brokerEpoch();
        try {
            if (!clusterId.equals(data.clusterId())) {
                throw new InconsistentClusterIdException("It was formatted for another cluster than " + clusterId
                        + ". Point it at its own controllers.");
            }
            if (previous != null && !sameProcess && !stoppedCleanly) {
                requireGone(previous, head.monotonicMs());
            }
            if (data.isMigratingZkBroker()) {
                throw new BrokerIdNotRegisteredException(
                        "It runs in ZooKeeper mode. Finish the migration with Kafka 3.9's controllers first.");
            }
            registering.check(head);
        } catch (ApiException e) {
            // The reply has no room for a message, so this is the only place where an operator can read the reason.
            LOG.warn("Refusing to register broker {}. {}", id, e.getMessage());
            throw e;
        }

        if (previous != null && sameProcess) {
            return enter(new ArrayList<>(), registering.amending(previous));
        }
        PartitionSweep eviction = stoppedCleanly ? failover.evict(image, id) : failover.evictAfterCrash(image, id);
        return eviction.run(head, (last, records) -> {
            // A feature may have been raised between the steps, to a level that this broker cannot run.
            registering.check(last);
            RegisterBrokerRecord registration = registering.fencedAt(last.nextOffset() + records.size());
            LOG.info("Registering broker {} with epoch {}", id, registration.brokerEpoch());
            return enter(records, registration);
        });
    }

    private Decision<BrokerRegistrationResponseData> enter(
            List<MetadataRecord> records, RegisterBrokerRecord registration) {
        records.add(registration);
        // Opened now so that even the first heartbeat finds it. It counts as live from that heartbeat on.
        sessions.of(registration);
        return Decision.inSteps(
                records, new BrokerRegistrationResponseData().setBrokerEpoch(registration.brokerEpoch()));
    }

    public Decision<UnregisterBrokerResponseData> unregister(Head head, Request<UnregisterBrokerRequestData> request) {
        int id = request.data().brokerId();
        if (failover.isEvicting(id)) {
            return Decision.unfinished(List.of(), later -> unregister(later, request));
        }
        RegisterBrokerRecord broker = head.image().brokers().get(id);
        if (broker == null) {
            throw new BrokerIdNotRegisteredException("Broker " + id + " is not registered. Check the id.");
        }
        return failover.evictForGood(head.image(), id).run(head, (last, records) -> {
            records.add(new UnregisterBrokerRecord(id, broker.brokerEpoch()));
            sessions.remove(id);
            LOG.info("Unregistering broker {}", id);
            return Decision.inSteps(records, new UnregisterBrokerResponseData().setErrorMessage(null));
        });
    }

    private void requireGone(RegisterBrokerRecord previous, long nowMs) {
        Session session = sessions.of(previous);
        // A closed connection alone would let a second process with the same id displace a broker that is serving.
        boolean died = trustsEvidence && previous.fenced() && session.hasHungUp();
        if (!died && !session.hasEnded() && !sessions.hasTimedOut(session, nowMs)) {
            throw new DuplicateBrokerRegistrationException("Another process with this id sent a heartbeat "
                    + (nowMs - session.lastContactMs())
                    + " ms ago. If that one has crashed, the id is free at the latest once "
                    + sessions.timeoutMs() + " ms have passed; if not, give each broker its own node.id.");
        }
    }
}
