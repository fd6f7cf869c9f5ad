package dev.quorate.system.differential;

import dev.quorate.harness.Ports;
import dev.quorate.image.record.FeatureRange;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AllocateProducerIdsRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.metadata.BrokerRegistration;
import org.jspecify.annotations.Nullable;

/** Requests about a broker's life. */
final class BrokerRequests {
    static final String CLUSTER_ID = "ZGlmZmVyZW50aWFsLXRlcw";

    // The two logs differ in length, so a broker is either behind every record or past them all.
    private static final long BEHIND = -1;
    private static final long CAUGHT_UP = 1L << 40;

    /** Controllers connect to a broker's listener, so it must be this test's own. */
    private static final List<Integer> PORTS = List.of(Ports.refusing(), Ports.refusing());

    private BrokerRequests() {}

    static ApiMessage registration(Draw draw) {
        int id = draw.among(Draw.BROKERS);
        BrokerRegistration known = draw.image().cluster().broker(id);
        var request = new BrokerRegistrationRequestData()
                .setBrokerId(id)
                .setClusterId(draw.mostly(CLUSTER_ID, "other"))
                .setIncarnationId(
                        known != null && draw.percent(15) ? known.incarnationId() : new Uuid(id, draw.anyLong()))
                .setRack(draw.oneOf("r1", "r2", null))
                .setIsMigratingZkBroker(draw.version() >= 1 && draw.percent(2));
        request.listeners()
                .add(new BrokerRegistrationRequestData.Listener()
                        .setName("PLAINTEXT")
                        .setHost("127.0.0.1")
                        .setPort(PORTS.get(draw.between(0, 1))));
        for (FeatureRange range : FeatureRequests.supported(draw)) {
            request.features()
                    .add(new BrokerRegistrationRequestData.Feature()
                            .setName(range.name())
                            .setMinSupportedVersion(range.min())
                            .setMaxSupportedVersion(range.max()));
        }
        if (draw.version() >= 2) {
            request.setLogDirs(directories(draw, id, known));
        }
        if (draw.version() >= 3 && known != null && draw.percent(50)) {
            request.setPreviousBrokerEpoch(draw.epochOf(id));
        }
        return request;
    }

    static ApiMessage heartbeat(Draw draw) {
        int id = draw.broker();
        BrokerRegistration known = draw.image().cluster().broker(id);
        var request = new BrokerHeartbeatRequestData()
                .setBrokerId(id)
                .setBrokerEpoch(draw.epochOf(id))
                .setCurrentMetadataOffset(draw.percent(10) ? BEHIND : CAUGHT_UP)
                .setWantFence(draw.percent(15))
                .setWantShutDown(draw.percent(5) || (known != null && known.inControlledShutdown()));
        if (known == null) {
            return request;
        }
        if (draw.version() >= 1 && draw.percent(10)) {
            List<Uuid> offline = draw.sample(known.directories(), 1);
            offline.add(Draw.UNKNOWN_ID);
            return steady(known).setOfflineLogDirs(offline);
        }
        if (draw.version() >= 2 && draw.percent(30)) {
            request.setCordonedLogDirs(draw.sample(known.directories(), draw.oneOf(0, 0, 0, 1, 3)));
        }
        return request;
    }

    /** Asks for no change of state. */
    static BrokerHeartbeatRequestData steady(BrokerRegistration broker) {
        return new BrokerHeartbeatRequestData()
                .setBrokerId(broker.id())
                .setBrokerEpoch(broker.epoch())
                .setCurrentMetadataOffset(CAUGHT_UP)
                .setWantFence(broker.fenced())
                .setWantShutDown(broker.inControlledShutdown());
    }

    static ApiMessage unregistration(Draw draw) {
        return new UnregisterBrokerRequestData().setBrokerId(draw.percent(60) ? draw.broker() : 999);
    }

    static ApiMessage producerIds(Draw draw) {
        int id = draw.percent(80) ? draw.broker() : 999;
        return new AllocateProducerIdsRequestData().setBrokerId(id).setBrokerEpoch(draw.epochOf(id));
    }

    private static List<Uuid> directories(Draw draw, int id, @Nullable BrokerRegistration known) {
        List<Uuid> directories = known != null && !known.directories().isEmpty() && draw.percent(60)
                ? new ArrayList<>(known.directories())
                : draw.times(draw.between(1, 3), () -> new Uuid(id, draw.anyLong()));
        if (draw.percent(6)) {
            BrokerRegistration other = draw.image().cluster().broker(draw.broker());
            directories.addAll(draw.oneOf(
                    List.of(new Uuid(0, 2)),
                    List.of(directories.get(0)),
                    other == null ? List.of() : other.directories()));
        }
        return draw.percent(2) ? List.of() : directories;
    }
}
