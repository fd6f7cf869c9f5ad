package dev.quorate.benchmarks.replicas;

import dev.quorate.benchmarks.Crowd;
import dev.quorate.benchmarks.Stage;
import dev.quorate.harness.Await;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Wire;
import dev.quorate.node.protocol.api.Apis;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiMessage;

/** One client of a broker. It gives median times, each until a reply's last byte, and then checks every reply. */
final class BrokerClient implements AutoCloseable {
    private static final Duration CROWDED_WARM_UP = Duration.ofSeconds(7);
    private static final int CROWD = 32;
    private static final Duration WRITE_WARM_UP = Duration.ofSeconds(5);
    private static final Duration READ_WARM_UP = Duration.ofSeconds(2);
    private static final Duration MEASURED = Duration.ofSeconds(1);
    private static final int FEWEST_CALLS = 3;

    private final ClusterNode broker;
    private final Marker marker;
    private final Wire wire;

    BrokerClient(ClusterNode broker, Marker marker) {
        this.broker = broker;
        this.marker = marker;
        wire = broker.connect().timeout(Await.PATIENCE);
    }

    /** Many clients warm up first: one alone would take minutes to get the code of four processes compiled. */
    double writeMicros() {
        long end = System.nanoTime() + CROWDED_WARM_UP.toNanos();
        Crowd.call(
                broker,
                CROWD,
                Apis.INCREMENTAL_ALTER_CONFIGS,
                () -> System.nanoTime() < end ? marker.nextWrite() : null,
                Stage::requireWritten);
        double micros = medianMicros(
                WRITE_WARM_UP,
                marker::nextWrite,
                IncrementalAlterConfigsResponseData.class,
                response -> response.responses().get(0).errorCode() == 0);
        marker.awaitOn(broker);
        return micros;
    }

    double oneTopicMicros() {
        var request = new MetadataRequestData().setTopics(List.of(new MetadataRequestTopic().setName(Marker.TOPIC)));
        return metadataMicros(request, ReplicaScenario.PARTITIONS_PER_TOPIC);
    }

    /** The stage's own topic has one more partition. */
    double allTopicsMicros(long partitions) {
        return metadataMicros(new MetadataRequestData().setTopics(null), partitions + 1);
    }

    private double metadataMicros(MetadataRequestData request, long partitions) {
        return medianMicros(
                READ_WARM_UP,
                () -> request,
                MetadataResponseData.class,
                response -> partitions
                        == response.topics().stream()
                                .flatMap(topic -> topic.partitions().stream())
                                .filter(partition -> partition.leaderId() >= 0
                                        && partition.isrNodes().size() == Stage.REPLICAS)
                                .count());
    }

    double describeConfigsMicros() {
        return medianMicros(READ_WARM_UP, marker::read, DescribeConfigsResponseData.class, marker::isIn);
    }

    private <R extends ApiMessage> double medianMicros(
            Duration warmUp, Supplier<ApiMessage> requests, Class<R> responseType, Predicate<R> isRight) {
        var nanos = new Histogram(3);
        for (Duration phase : List.of(warmUp, MEASURED)) {
            nanos.reset();
            long end = System.nanoTime() + phase.toNanos();
            while (System.nanoTime() < end || nanos.getTotalCount() < FEWEST_CALLS) {
                ApiMessage request = requests.get();
                short version = wire.versionFor(request);
                long start = System.nanoTime();
                Wire.Reply reply = wire.exchange(request, version);
                nanos.recordValue(System.nanoTime() - start);
                Stage.require(isRight.test(reply.data(responseType)), "The broker gave a wrong answer");
            }
        }
        return nanos.getValueAtPercentile(50) / 1e3;
    }

    @Override
    public void close() {
        wire.close();
    }
}
