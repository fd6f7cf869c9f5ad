package dev.quorate.controller.broker;

import dev.quorate.controller.partition.BrokerEpochs;
import dev.quorate.controller.partition.Failover;
import dev.quorate.controller.partition.PartitionSweep;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * BrokerHeartbeat: keeps a session alive, and moves the broker from fenced to active to stopping to stopped. A broker's
 * epoch is the offset of its registration, so it has caught up once it has read that far.
 */
public final class Heartbeats {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeats.class);

    /** What one heartbeat does to its broker. */
    private enum Step {
        NONE,
        UNFENCE,
        FENCE,
        HAND_OVER,
        STOP
    }

    private final Sessions sessions;
    private final Failover failover;
    private final Fencings fencings;
    private final Clock clock;

    public Heartbeats(Sessions sessions, Failover failover, Fencings fencings, Clock clock) {
        this.fencings = fencings;
        this.sessions = sessions;
        this.failover = failover;
        this.clock = clock;
    }

    /** Runs on a network thread. Every heartbeat renews its session here, even one that must then wait its turn. */
    public @Nullable BrokerHeartbeatResponseData answerIfRoutine(
            Committed committed, Request<BrokerHeartbeatRequestData> request) {
        BrokerHeartbeatRequestData beat = request.data();
        Session session = sessions.find(beat.brokerId(), beat.brokerEpoch());
        if (session == null) {
            return null;
        }
        session.hear(request, clock.monotonicMs());
        MetadataImage image = committed.image();
        RegisterBrokerRecord broker = image.brokers().get(beat.brokerId());
        if (broker == null || broker.brokerEpoch() != beat.brokerEpoch()) {
            return null;
        }
        boolean routine = stepFor(image, broker, beat) == Step.NONE
                && DirectoryReport.of(image, broker, beat).isOldNews();
        return routine ? reply(image, broker, beat) : null;
    }

    public Decision<BrokerHeartbeatResponseData> decide(Head head, Request<BrokerHeartbeatRequestData> request) {
        BrokerHeartbeatRequestData beat = request.data();
        RegisterBrokerRecord broker = BrokerEpochs.requireCurrent(head.image(), beat.brokerId(), beat.brokerEpoch());
        Session session = sessions.of(broker);
        if (session.hasEnded() && request.hasCallerLeft()) {
            // Its last words, read after its death was noticed. They must not unfence it.
            return Decision.answer(reply(head.image(), broker, beat));
        }
        session.hear(request, head.monotonicMs());
        if (failover.isEvicting(broker.brokerId())) {
            // The broker asks again with its next heartbeat, whatever it wants.
            return Decision.answer(reply(head.image(), broker, beat));
        }
        // Directories first, so that a broker is never made the leader of a replica that it has just reported lost.
        return DirectoryReport.of(head.image(), broker, beat).decide(head, failover, next -> move(next, broker, beat));
    }

    private Decision<BrokerHeartbeatResponseData> move(
            Head head, RegisterBrokerRecord broker, BrokerHeartbeatRequestData beat) {
        BrokerHeartbeatResponseData reply = reply(head.image(), broker, beat);
        return switch (stepFor(head.image(), broker, beat)) {
            case NONE -> Decision.inSteps(List.of(), reply);
            case UNFENCE -> unfence(head, broker, reply);
            case FENCE -> fence(head, broker, beat, reply);
            case STOP -> fence(head, broker, beat, reply.setShouldShutDown(true));
            case HAND_OVER ->
                hasHandedOver(head.image(), broker, head.nextOffset() - 1)
                        ? fence(head, broker, beat, reply.setShouldShutDown(true))
                        : handOver(head, broker, reply);
        };
    }

    private Decision<BrokerHeartbeatResponseData> unfence(
            Head head, RegisterBrokerRecord broker, BrokerHeartbeatResponseData reply) {
        LOG.info("Unfencing broker {}", broker.brokerId());
        failover.holds().release(broker.brokerId());
        var unfence = List.of(BrokerRegistrationChangeRecord.unfence(broker.brokerId(), broker.brokerEpoch()));
        return failover.electWhereLeaderless()
                .run(head.after(unfence), (last, records) -> Decision.inSteps(records, reply.setIsFenced(false)))
                .precededBy(unfence);
    }

    private Decision<BrokerHeartbeatResponseData> handOver(
            Head head, RegisterBrokerRecord broker, BrokerHeartbeatResponseData reply) {
        int id = broker.brokerId();
        int leads = leads(head.image(), id);
        List<MetadataRecord> notice = new ArrayList<>();
        if (!broker.inControlledShutdown()) {
            notice.add(BrokerRegistrationChangeRecord.controlledShutdown(id, broker.brokerEpoch()));
            LOG.info("Broker {} is stopping: handing over the {} partitions that it leads", id, leads);
        }
        PartitionSweep.Ending<BrokerHeartbeatResponseData> ending = (last, records) -> {
            sessions.of(broker).handOverOffset(last.nextOffset() + records.size() - 1);
            return Decision.inSteps(records, reply);
        };
        Head noticed = head.after(notice);
        return (leads > 0
                        ? failover.evict(noticed.image(), id).run(noticed, ending)
                        : ending.decide(noticed, List.of()))
                .precededBy(notice);
    }

    private Decision<BrokerHeartbeatResponseData> fence(
            Head head,
            RegisterBrokerRecord broker,
            BrokerHeartbeatRequestData beat,
            BrokerHeartbeatResponseData reply) {
        int id = broker.brokerId();
        return failover.evict(head.image(), id).run(head, (last, records) -> {
            if (!broker.fenced()) {
                FenceCause cause = reply.shouldShutDown()
                        ? FenceCause.SHUTDOWN
                        : RecoveryHistory.holdsBack(last.image(), id, beat.currentMetadataOffset())
                                ? FenceCause.HELD_BACK
                                : FenceCause.OWN_REQUEST;
                records.add(fencings.fence(broker, cause, ""));
            }
            if (reply.shouldShutDown()) {
                sessions.of(broker).end();
            }
            return Decision.inSteps(records, reply.setIsFenced(true));
        });
    }

    private static Step stepFor(MetadataImage image, RegisterBrokerRecord broker, BrokerHeartbeatRequestData beat) {
        if (RecoveryHistory.holdsBack(image, broker.brokerId(), beat.currentMetadataOffset())) {
            // It would never learn what it leads, nor that it has handed that over.
            return beat.wantShutDown() ? Step.STOP : broker.fenced() ? Step.NONE : Step.FENCE;
        }
        if (broker.inControlledShutdown()) {
            // There is no way back for this incarnation, whatever it asks for now.
            return broker.fenced() ? Step.STOP : Step.HAND_OVER;
        }
        if (beat.wantShutDown()) {
            return broker.fenced() || beat.wantFence() ? Step.STOP : Step.HAND_OVER;
        }
        if (broker.fenced()) {
            return !beat.wantFence() && isCaughtUp(image, broker, beat) ? Step.UNFENCE : Step.NONE;
        }
        return beat.wantFence() ? Step.FENCE : Step.NONE;
    }

    /** Whether the broker leads nothing, and every active broker knows who leads in its place. */
    private boolean hasHandedOver(MetadataImage image, RegisterBrokerRecord broker, long lastOffset) {
        if (leads(image, broker.brokerId()) > 0) {
            return false;
        }
        if (!broker.inControlledShutdown()) {
            return true;
        }
        long offset = sessions.of(broker).handOverOffset(lastOffset);
        for (RegisterBrokerRecord other : image.brokers().all()) {
            if (other.isActive() && sessions.of(other).reportedOffset() < offset) {
                return false;
            }
        }
        return true;
    }

    private static int leads(MetadataImage image, int brokerId) {
        return image.topics().load(brokerId).leaders();
    }

    private static boolean isCaughtUp(
            MetadataImage image, RegisterBrokerRecord broker, BrokerHeartbeatRequestData beat) {
        // A registration that a recovery kept lies in the old log, which says nothing of having read the new one.
        return beat.currentMetadataOffset()
                >= Math.max(broker.brokerEpoch(), RecoveryHistory.startOf(image).endOffset() - 1);
    }

    private static BrokerHeartbeatResponseData reply(
            MetadataImage image, RegisterBrokerRecord broker, BrokerHeartbeatRequestData beat) {
        return new BrokerHeartbeatResponseData()
                .setIsCaughtUp(isCaughtUp(image, broker, beat))
                .setIsFenced(broker.fenced());
    }
}
