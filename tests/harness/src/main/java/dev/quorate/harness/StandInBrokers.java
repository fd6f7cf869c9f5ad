package dev.quorate.harness;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData.Feature;
import org.apache.kafka.common.message.BrokerRegistrationRequestData.Listener;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;

/** Brokers that only register and heartbeat, so that controllers have somewhere to place partitions. */
public final class StandInBrokers implements AutoCloseable {
    public static final int FIRST_ID = 1001;

    /** Controllers connect to a broker's listener, so a made-up port might lead them to a stranger. Kafka refuses 0. */
    private static final int PORT = Ports.refusing();

    private static final int RACKS = 3;
    private static final long HEARTBEAT_INTERVAL_MS = 1000;
    private static final List<String> FEATURES = List.of(
            "metadata.version",
            "kraft.version",
            "group.version",
            "transaction.version",
            "eligible.leader.replicas.version",
            "share.version",
            "streams.version");

    private final Map<Integer, Long> epochs = new ConcurrentHashMap<>();
    private final Set<Integer> beating = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService heart = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "stand-in-brokers");
        thread.setDaemon(true);
        return thread;
    });
    private final ControllerClient client;

    StandInBrokers(Cluster cluster, int count, List<String> moreFeatures) {
        client = new ControllerClient(cluster);
        for (int id = FIRST_ID; id < FIRST_ID + count; id++) {
            BrokerRegistrationRequestData request = registration(cluster.id(), id);
            claim(request, moreFeatures);
            BrokerRegistrationResponseData registered = client.call(request, BrokerRegistrationResponseData.class);
            ControllerClient.requireSuccess(registered.errorCode(), "registering broker " + id);
            epochs.put(id, registered.brokerEpoch());
            BrokerHeartbeatRequestData heartbeat = heartbeat(id);
            Await.that("broker " + id + " is unfenced")
                    .until(() -> !client.call(heartbeat, BrokerHeartbeatResponseData.class)
                            .isFenced());
            beating.add(id);
        }
        heart.scheduleWithFixedDelay(this::beat, 0, HEARTBEAT_INTERVAL_MS, TimeUnit.MILLISECONDS);
    }

    /** A registration, with a new incarnation and directory, that any release accepts. */
    public static BrokerRegistrationRequestData registration(String clusterId, int id) {
        BrokerRegistrationRequestData request = new BrokerRegistrationRequestData()
                .setBrokerId(id)
                .setClusterId(clusterId)
                .setIncarnationId(Uuid.randomUuid())
                .setRack("rack-" + id % RACKS)
                .setLogDirs(List.of(Uuid.randomUuid()));
        request.listeners()
                .add(new Listener().setName("PLAINTEXT").setHost("127.0.0.1").setPort(PORT));
        claim(request, FEATURES);
        return request;
    }

    private static void claim(BrokerRegistrationRequestData request, List<String> features) {
        for (String feature : features) {
            request.features()
                    .add(new Feature()
                            .setName(feature)
                            .setMinSupportedVersion((short) (feature.equals("metadata.version") ? 1 : 0))
                            .setMaxSupportedVersion(Short.MAX_VALUE));
        }
    }

    public List<Integer> ids() {
        return epochs.keySet().stream().sorted().toList();
    }

    public long epoch(int id) {
        return Objects.requireNonNull(epochs.get(id), "There is no such stand-in");
    }

    /** The heartbeat of a broker that has caught up. */
    public BrokerHeartbeatRequestData heartbeat(int id) {
        return heartbeat(id, epoch(id));
    }

    static BrokerHeartbeatRequestData heartbeat(int id, long epoch) {
        return new BrokerHeartbeatRequestData()
                .setBrokerId(id)
                .setBrokerEpoch(epoch)
                .setCurrentMetadataOffset(Long.MAX_VALUE / 2);
    }

    /** Stops this broker's heartbeats, so that its session expires or the caller can send its own. */
    public void silence(int id) {
        beating.remove(id);
    }

    @Override
    public void close() {
        beating.clear();
        if (!heart.isShutdown()) {
            heart.execute(client::close);
            heart.shutdown();
        }
    }

    private void beat() {
        for (int id : beating) {
            client.tryCall(heartbeat(id), BrokerHeartbeatResponseData.class);
        }
    }
}
