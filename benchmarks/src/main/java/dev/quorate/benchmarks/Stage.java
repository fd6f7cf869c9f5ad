package dev.quorate.benchmarks;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.harness.StandInBrokers;
import dev.quorate.harness.Wire;
import dev.quorate.node.protocol.api.Apis;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;

/**
 * A running quorum with twelve stand-in brokers and the topic that single writes change. Closing it fails if Quorate has
 * held an election that the scenario did not force.
 */
public final class Stage implements AutoCloseable {
    public static final int BROKERS = 12;
    public static final int REPLICAS = 3;

    private static final String TOPIC = "benchmark";
    private static final String KEY = "retention.ms";
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration WARM_UP = Duration.ofSeconds(20);
    /** For a process to finish what follows its start, which has a row of its own. */
    static final Duration SETTLING = Duration.ofSeconds(3);

    private static final long RETRY_NANOS = 1_000_000;

    public final Cluster cluster;
    public final StandInBrokers brokers;
    private long lastValue = 1_000_000;
    private int expectedEpoch;

    public Stage(ClusterBuilder plan) {
        cluster = plan.start();
        brokers = cluster.standInBrokers(BROKERS);
        cluster.client().createTopic(TOPIC, 1, REPLICAS);
        acceptElections();
    }

    public ClusterNode leader() {
        return cluster.awaitLeader();
    }

    public Wire connectToLeader() {
        return leader().connect().timeout(PATIENCE);
    }

    /** A write with a value that no earlier one had. */
    public IncrementalAlterConfigsRequestData nextWrite() {
        return Requests.setTopicConfig(TOPIC, KEY, Long.toString(++lastValue));
    }

    public String lastValue() {
        return Long.toString(lastValue);
    }

    public static void requireWritten(IncrementalAlterConfigsResponseData response) {
        require(response.responses().get(0).errorCode() == 0, "A write failed: " + response);
    }

    /** Half with many clients and half with one, so that the code of both is compiled. */
    public void warmUp() {
        writeConcurrently(64, WARM_UP.dividedBy(2));
        writeOneByOne(WARM_UP.dividedBy(2));
    }

    /** Returns each write's time in nanoseconds. */
    public Histogram writeOneByOne(Duration duration) {
        var latencies = new Histogram(3);
        try (Wire wire = connectToLeader()) {
            long firstOffset = highWatermark();
            for (long end = System.nanoTime() + duration.toNanos(); System.nanoTime() < end; ) {
                var write = nextWrite();
                long start = System.nanoTime();
                var response = wire.call(write, IncrementalAlterConfigsResponseData.class);
                latencies.recordValue(System.nanoTime() - start);
                requireWritten(response);
            }
            requireAppended(firstOffset, latencies.getTotalCount());
            // Kafka's reads may lag its writes.
            Await.that("the last write can be read").until(() -> lastValue().equals(readValue(wire)));
        }
        return latencies;
    }

    private static String readValue(Wire wire) {
        var read = wire.call(Requests.describeTopicConfig(List.of(TOPIC), KEY), DescribeConfigsResponseData.class);
        return read.results().get(0).configs().get(0).value();
    }

    /** Returns how many writes were made. */
    public long writeConcurrently(int clients, Duration duration) {
        long firstOffset = highWatermark();
        long end = System.nanoTime() + duration.toNanos();
        long count = Crowd.call(
                leader(),
                clients,
                Apis.INCREMENTAL_ALTER_CONFIGS,
                () -> System.nanoTime() < end ? nextWrite() : null,
                Stage::requireWritten);
        requireAppended(firstOffset, count);
        return count;
    }

    /** Tries these nodes in turn, a millisecond apart, until one of them has committed a write. */
    public void writeThroughAny(List<ClusterNode> nodes) {
        Map<ClusterNode, Wire> wires = new HashMap<>();
        try {
            for (long end = System.nanoTime() + PATIENCE.toNanos(); System.nanoTime() < end; ) {
                for (ClusterNode node : nodes) {
                    if (tryWrite(node, wires)) {
                        return;
                    }
                }
                LockSupport.parkNanos(wires.size() < nodes.size() ? 20 * RETRY_NANOS : RETRY_NANOS);
            }
            throw new IllegalStateException("No controller took a write");
        } finally {
            wires.values().forEach(Wire::close);
        }
    }

    private boolean tryWrite(ClusterNode node, Map<ClusterNode, Wire> wires) {
        try {
            Wire wire = wires.computeIfAbsent(node, each -> each.connect().timeout(PATIENCE));
            return wire.call(nextWrite(), IncrementalAlterConfigsResponseData.class)
                            .responses()
                            .get(0)
                            .errorCode()
                    == 0;
        } catch (UncheckedIOException notUp) {
            Optional.ofNullable(wires.remove(node)).ifPresent(Wire::close);
            return false;
        }
    }

    /** Creates topics named by a prefix and a number, one request after another, and returns the milliseconds taken. */
    public double createTopics(
            String prefix, int topics, int perRequest, int partitions, Consumer<CreateTopicsRequestData> adjust) {
        return createTopics(1, topicRequests(prefix, topics, perRequest, partitions, adjust), topics, partitions);
    }

    public static Stream<CreateTopicsRequestData> topicRequests(
            String prefix, int topics, int perRequest, int partitions, Consumer<CreateTopicsRequestData> adjust) {
        return IntStream.iterate(0, i -> i < topics, i -> i + perRequest).mapToObj(first -> {
            var names = IntStream.range(first, Math.min(topics, first + perRequest))
                    .mapToObj(i -> prefix + i)
                    .toList();
            CreateTopicsRequestData request = Requests.createTopics(names, partitions, REPLICAS);
            adjust.accept(request);
            return request;
        });
    }

    double createTopics(int clients, Stream<CreateTopicsRequestData> requests, int topics, int partitions) {
        long firstOffset = highWatermark();
        double millis = Crowd.millisFor(
                leader(), clients, Apis.CREATE_TOPICS, requests, response -> requireCreated(response, partitions));
        requireAppended(firstOffset, (long) topics * (1 + partitions));
        return millis;
    }

    public static void requireCreated(CreateTopicsResponseData response, int partitions) {
        for (var topic : response.topics()) {
            if (topic.errorCode() != 0 || topic.numPartitions() != partitions) {
                throw new IllegalStateException("A topic was not created: " + topic);
            }
        }
    }

    /** Waits until every voter holds all that was committed at the call. */
    public void awaitReplicated() {
        long target = highWatermark();
        try (ControllerClient client = cluster.client()) {
            Await.that("all voters have caught up")
                    .until(() -> client.describeQuorum().currentVoters().stream()
                            .allMatch(voter -> voter.logEndOffset() >= target));
        }
    }

    /** Kills all the nodes, and returns the milliseconds from their launch until a committed write. */
    public double restartMillis() {
        requireNoUnforcedElection();
        cluster.killAll();
        double millis = millisOf(() -> writeThroughAny(cluster.start().controllers()));
        acceptElections();
        return millis;
    }

    /** Runs something that may rightly cost the leader its post. */
    public void disturb(Runnable work) {
        requireNoUnforcedElection();
        work.run();
        writeThroughAny(cluster.controllers());
        acceptElections();
    }

    /** Says that the scenario has forced the elections so far. */
    public void acceptElections() {
        expectedEpoch = quorum().leaderEpoch();
    }

    public int unforcedElections() {
        return quorum().leaderEpoch() - expectedEpoch;
    }

    public void requireNoUnforcedElection() {
        if (cluster.controllers().stream().allMatch(node -> node.kind() == Kind.QUORATE && node.isResponsive())) {
            require(unforcedElections() == 0, "There was an election that nothing forced");
        }
    }

    public long highWatermark() {
        return quorum().highWatermark();
    }

    private DescribeQuorumResponseData.PartitionData quorum() {
        try (ControllerClient client = cluster.client()) {
            return client.describeQuorum();
        }
    }

    public void requireAppended(long firstOffset, long records) {
        require(highWatermark() - firstOffset >= records, "The log holds fewer records than were acknowledged");
    }

    public static double millisOf(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    public static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }

    @Override
    public void close() {
        try (cluster) {
            requireNoUnforcedElection();
        }
    }
}
