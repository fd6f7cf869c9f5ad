package dev.quorate.benchmarks.felt;

import dev.quorate.benchmarks.Contender;
import dev.quorate.benchmarks.ObserverFetch;
import dev.quorate.benchmarks.PartitionsScenario;
import dev.quorate.benchmarks.Row;
import dev.quorate.benchmarks.Scenario;
import dev.quorate.benchmarks.Stage;
import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.ListeningStandIn;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.RecordCursor;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.FetchResponseData;

/**
 * Four of twelve stand-in brokers die at once. To take no time from the controllers, it notes only when the high watermark
 * passes each offset, and reads afterwards what the log holds there.
 */
public final class ManyDeathsScenario implements Scenario {
    private static final Row NEW_LEADERS = new Row(
            "1,000,000 partitions: a third of the brokers die, until all have new leaders",
            Row.Unit.MILLISECONDS,
            new Row.AtMost(2000));

    private static final int TOPICS_PER_REQUEST = 50;
    private static final int PARTITIONS_PER_TOPIC = 100;
    private static final Duration SETTLING = Duration.ofSeconds(10);
    private static final Duration SAMPLED_AT_A_TIME = Duration.ofSeconds(5);
    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(10);

    @Override
    public String name() {
        return "many-deaths";
    }

    @Override
    public Group group() {
        return Group.FELT;
    }

    @Override
    public List<Row> rows() {
        return List.of(NEW_LEADERS);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (Cluster cluster = contender.quorum().start()) {
            List<ListeningStandIn> brokers = cluster.listeningStandIns(Stage.BROKERS);
            populate(cluster.client());
            Await.pause(SETTLING);
            // Two each from two of the three racks: every partition keeps a replica, and many lose their first two.
            List<ListeningStandIn> victims =
                    Stream.of(0, 1, 3, 4).map(brokers::get).toList();
            List<Integer> dead = victims.stream().map(ListeningStandIn::id).toList();

            var aftermath = new Aftermath(cluster, dead);
            long killedNanos = System.nanoTime();
            ListeningStandIn.killTogether(victims);
            long fencedNanos = aftermath.awaitAllFenced();

            Stage.require(
                    cluster.watch().partitions().stream()
                            .allMatch(partition -> partition.leader() >= 0 && !dead.contains(partition.leader())),
                    "A partition has no living leader");
            figures.record(NEW_LEADERS, (fencedNanos - killedNanos) / 1e6);
        }
    }

    private static void populate(ControllerClient client) {
        Stage.topicRequests(
                        "topic-",
                        PartitionsScenario.MILLION.topics(),
                        TOPICS_PER_REQUEST,
                        PARTITIONS_PER_TOPIC,
                        request -> {})
                .forEach(request -> Stage.requireCreated(
                        client.call(request, CreateTopicsResponseData.class), PARTITIONS_PER_TOPIC));
    }

    /** What is committed from now on, and when. */
    private static final class Aftermath {
        private static final int OBSERVER_ID = 10_000;

        private final Cluster cluster;
        private final ControllerClient client;
        private final List<Integer> dead;
        private final Set<Integer> fenced = new HashSet<>();
        private final NavigableMap<Long, Long> nanosByHighWatermark = new TreeMap<>();
        private final int epoch;
        private long readUpTo;
        private long changedUpTo;

        Aftermath(Cluster cluster, List<Integer> dead) {
            this.cluster = cluster;
            this.dead = dead;
            client = cluster.client();
            var quorum = client.describeQuorum();
            epoch = quorum.leaderEpoch();
            readUpTo = quorum.highWatermark();
        }

        /** Returns when the last of their changes was first seen to be committed. */
        long awaitAllFenced() {
            for (long end = System.nanoTime() + Await.PATIENCE.toNanos(); !fenced.containsAll(dead); ) {
                Stage.require(System.nanoTime() < end, "Only " + fenced + " of " + dead + " were fenced");
                sample();
                while (readUpTo < nanosByHighWatermark.lastKey()) {
                    read();
                }
            }
            return Objects.requireNonNull(nanosByHighWatermark.ceilingEntry(changedUpTo))
                    .getValue();
        }

        private void sample() {
            for (long end = System.nanoTime() + SAMPLED_AT_A_TIME.toNanos(); System.nanoTime() < end; ) {
                nanosByHighWatermark.putIfAbsent(client.describeQuorum().highWatermark(), System.nanoTime());
                Await.pause(SAMPLE_INTERVAL);
            }
        }

        private void read() {
            var request = ObserverFetch.request(cluster.id(), OBSERVER_ID, new LogPosition(readUpTo, epoch), -1, 0);
            for (RecordBatch batch : ObserverFetch.of(client.call(request, FetchResponseData.class))
                    .batches()) {
                if (batch.endOffset() > nanosByHighWatermark.lastKey()) {
                    return;
                }
                readUpTo = batch.endOffset();
                for (RecordCursor cursor = batch.records(); !batch.isControl() && cursor.next(); ) {
                    check(RecordCodec.read(cursor.value()));
                }
            }
        }

        private void check(MetadataRecord record) {
            if (record instanceof PartitionChangeRecord change) {
                Stage.require(!dead.contains(change.leader()), "A dead broker was made a leader");
                changedUpTo = readUpTo;
            } else if (record instanceof BrokerRegistrationChangeRecord change
                    && change.fencing() == BrokerRegistrationChangeRecord.Fencing.FENCE) {
                Stage.require(dead.contains(change.brokerId()), "A living broker was fenced");
                fenced.add(change.brokerId());
            }
        }
    }
}
