package dev.quorate.harness;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's producer on its defaults, which are idempotence and {@code acks=all}. At a fixed rate it sends a message to each
 * partition of a topic with three replicas and a minimum ISR of two, without waiting for the earlier ones.
 */
public final class SteadyProducer implements AutoCloseable {
    public static final String TOPIC = "steady";
    public static final int PARTITIONS = 12;

    private static final long INTERVAL_MS = 25;

    private final String bootstrapServers;
    private final KafkaProducer<Long, Long> producer;
    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private final List<TopicPartition> partitions = IntStream.range(0, PARTITIONS)
            .mapToObj(index -> new TopicPartition(TOPIC, index))
            .toList();
    private final TrafficLedger acknowledged = new TrafficLedger();
    private final AtomicLong nextMessage = new AtomicLong();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final long[] lastAcknowledgedNanos = new long[PARTITIONS];
    private long longestStallNanos;

    /** Creates the topic and starts to send. */
    public SteadyProducer(Cluster cluster) {
        cluster.admin()
                .createTopics(
                        List.of(new NewTopic(TOPIC, PARTITIONS, (short) 3).configs(Map.of("min.insync.replicas", "2"))))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        bootstrapServers = cluster.bootstrapServers();
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", bootstrapServers), new LongSerializer(), new LongSerializer());
        Arrays.fill(lastAcknowledgedNanos, System.nanoTime());
        ticker.scheduleAtFixedRate(() -> partitions.forEach(this::send), 0, INTERVAL_MS, TimeUnit.MILLISECONDS);
    }

    /** Waits until every partition has acknowledged a message that was made after this call. */
    public void awaitProgress() {
        long first = nextMessage.get();
        Await.that("every partition acknowledges new messages")
                .failFast(this::requireNoFailure)
                .until(() -> partitions.stream().allMatch(partition -> acknowledged.newest(partition) >= first));
    }

    /** The longest gap between two acknowledgements of one partition that has ended since the last call. */
    public synchronized Duration takeLongestStall() {
        Duration longest = Duration.ofNanos(longestStallNanos);
        longestStallNanos = 0;
        return longest;
    }

    /** Stops sending, and checks that the topic holds every message once and in order. Returns how many there are. */
    public long verify() {
        ticker.shutdown();
        Await.that("the last messages are sent").until(ticker::isTerminated);
        producer.flush();
        requireNoFailure();

        var read = new TrafficLedger();
        Map<String, Object> settings = Map.of("bootstrap.servers", bootstrapServers, "auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new LongDeserializer(), new LongDeserializer())) {
            consumer.assign(partitions);
            // Up to the log's end and not the newest message, for a repeated one might follow that.
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            Await.that("a reader reaches the end").pollInterval(Duration.ZERO).until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(read::add);
                return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
            });
        }
        read.requireSameAs(acknowledged, partitions, "A reader");
        return nextMessage.get();
    }

    @Override
    public void close() {
        ticker.shutdownNow();
        producer.close(Duration.ZERO);
    }

    private void send(TopicPartition partition) {
        long message = nextMessage.getAndIncrement();
        producer.send(new ProducerRecord<>(TOPIC, partition.partition(), null, message), (place, error) -> {
            if (error == null) {
                acknowledge(partition, message);
            } else {
                failure.compareAndSet(null, error);
            }
        });
    }

    private synchronized void acknowledge(TopicPartition partition, long message) {
        long now = System.nanoTime();
        longestStallNanos = Math.max(longestStallNanos, now - lastAcknowledgedNanos[partition.partition()]);
        lastAcknowledgedNanos[partition.partition()] = now;
        // The reply to a retried batch may lack the offset, so the message itself gives the order.
        acknowledged.add(partition, message, message);
    }

    private void requireNoFailure() {
        Exception cause = failure.get();
        if (cause != null) {
            throw new AssertionError("The producer gave up on a message: " + cause, cause);
        }
    }
}
