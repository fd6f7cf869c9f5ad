package dev.quorate.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Steady messages through a cluster's stock brokers: an idempotent producer, a transactional one that aborts every
 * fourth transaction, and a consumer group. The clients ride out outages of some minutes.
 */
public final class Traffic implements AutoCloseable {
    public static final String PLAIN_TOPIC = "traffic-idempotent";
    public static final String TRANSACTIONAL_TOPIC = "traffic-transactional";
    public static final int PARTITIONS = 3;

    private static final int OUTAGE_MS = 300_000;
    private static final long PAUSE_MS = 100;
    private static final int ABORT_EVERY = 4;

    private final String bootstrapServers;
    private final List<TopicPartition> partitions = new ArrayList<>();
    private final TrafficLedger acknowledged = new TrafficLedger();
    private final TrafficLedger consumed = new TrafficLedger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> producers = new ArrayList<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final AtomicLong nextMessage = new AtomicLong();
    private volatile boolean producing = true;

    /** One client's whole life. */
    private interface Client {
        void run() throws InterruptedException, ExecutionException;
    }

    private Traffic(String bootstrapServers) {
        this.bootstrapServers = bootstrapServers;
        for (int partition = 0; partition < PARTITIONS; partition++) {
            partitions.add(new TopicPartition(PLAIN_TOPIC, partition));
            partitions.add(new TopicPartition(TRANSACTIONAL_TOPIC, partition));
        }
    }

    /** Creates the two topics, on up to three brokers, and returns once messages flow. */
    public static Traffic start(Cluster cluster) {
        int copies = Math.min(3, cluster.brokers().size());
        var configs = Map.of("min.insync.replicas", Integer.toString(copies / 2 + 1));
        cluster.admin()
                .createTopics(List.of(
                        new NewTopic(PLAIN_TOPIC, PARTITIONS, (short) copies).configs(configs),
                        new NewTopic(TRANSACTIONAL_TOPIC, PARTITIONS, (short) copies).configs(configs)))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        var traffic = new Traffic(cluster.bootstrapServers());
        traffic.producers.add(traffic.launch(traffic::produce));
        traffic.producers.add(traffic.launch(traffic::produceInTransactions));
        traffic.launch(traffic::consumeInGroup);
        try {
            traffic.awaitProgress();
            return traffic;
        } catch (RuntimeException | AssertionError e) {
            traffic.close();
            throw e;
        }
    }

    /** Waits until the group has received, on every partition, a message that was made after this call. */
    public void awaitProgress() {
        long first = nextMessage.get();
        await("new messages reach the group", partition -> consumed.newest(partition) >= first);
    }

    /** Stops producing, and checks the group and a new reader: no message lost, repeated, reordered or aborted. */
    public void verify() {
        producing = false;
        Await.that("the producers end").until(() -> producers.stream().allMatch(Future::isDone));
        await("the group catches up", partition -> consumed.newest(partition) >= acknowledged.newest(partition));
        consumed.requireSameAs(acknowledged, partitions, "The group");

        var reread = new TrafficLedger();
        try (var consumer = consumer(Map.of())) {
            consumer.assign(partitions);
            await("a new reader catches up", partition -> {
                consumer.poll(Duration.ofMillis(10)).forEach(reread::add);
                return reread.newest(partition) >= acknowledged.newest(partition);
            });
        }
        reread.requireSameAs(acknowledged, partitions, "A new reader");
    }

    @Override
    public void close() {
        threads.shutdownNow();
        Await.that("the clients end").until(threads::isTerminated);
    }

    private void await(String what, Predicate<TopicPartition> done) {
        Await.that(what)
                .failFast(this::requireNoFailure)
                .until(() -> partitions.stream().allMatch(done));
        requireNoFailure();
    }

    private void requireNoFailure() {
        Throwable cause = failure.get();
        if (cause != null) {
            throw new AssertionError("A client failed: " + cause, cause);
        }
    }

    private Future<?> launch(Client client) {
        return threads.submit(() -> {
            try {
                client.run();
            } catch (InterruptedException | ExecutionException | RuntimeException e) {
                failure.compareAndSet(null, e);
            }
        });
    }

    private void produce() throws InterruptedException, ExecutionException {
        var producer = producer(Map.of());
        try {
            while (producing) {
                acknowledge(sendRound(producer, PLAIN_TOPIC));
                Thread.sleep(PAUSE_MS);
            }
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private void produceInTransactions() throws InterruptedException, ExecutionException {
        var producer = producer(Map.of("transactional.id", "traffic", "transaction.timeout.ms", OUTAGE_MS));
        try {
            producer.initTransactions();
            for (int round = 1; producing; round++) {
                producer.beginTransaction();
                try {
                    Map<Long, Future<RecordMetadata>> sent = sendRound(producer, TRANSACTIONAL_TOPIC);
                    if (round % ABORT_EVERY == 0) {
                        producer.flush();
                        producer.abortTransaction();
                    } else {
                        producer.commitTransaction();
                        acknowledge(sent);
                    }
                } catch (KafkaException abortable) {
                    // This throws in turn if the error was fatal.
                    producer.abortTransaction();
                }
                Thread.sleep(PAUSE_MS);
            }
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    /** Two messages for each partition. */
    private Map<Long, Future<RecordMetadata>> sendRound(KafkaProducer<Long, Long> producer, String topic) {
        var sent = new LinkedHashMap<Long, Future<RecordMetadata>>();
        for (int i = 0; i < 2 * PARTITIONS; i++) {
            long message = nextMessage.getAndIncrement();
            sent.put(message, producer.send(new ProducerRecord<>(topic, i % PARTITIONS, null, message)));
        }
        return sent;
    }

    private void acknowledge(Map<Long, Future<RecordMetadata>> sent) throws InterruptedException, ExecutionException {
        for (var entry : sent.entrySet()) {
            RecordMetadata place = entry.getValue().get();
            // The reply to a retried batch may lack the offset, so the message itself gives the order.
            acknowledged.add(new TopicPartition(place.topic(), place.partition()), entry.getKey(), entry.getKey());
        }
    }

    private void consumeInGroup() throws InterruptedException {
        var consumer = consumer(Map.of("group.id", "traffic", "heartbeat.interval.ms", 500));
        try {
            consumer.subscribe(List.of(PLAIN_TOPIC, TRANSACTIONAL_TOPIC));
            while (!threads.isShutdown()) {
                consumer.poll(Duration.ofMillis(PAUSE_MS)).forEach(consumed::add);
                commit(consumer);
                Thread.sleep(PAUSE_MS);
            }
        } finally {
            // Closing would log the interrupt that ended the loop as an error.
            Thread.interrupted();
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private static void commit(KafkaConsumer<Long, Long> consumer) {
        try {
            consumer.commitSync();
        } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
            // The next poll rejoins the group, and the next commit covers these offsets.
        }
    }

    private KafkaProducer<Long, Long> producer(Map<String, Object> more) {
        Map<String, Object> settings = settings(more);
        settings.putAll(
                Map.of("enable.idempotence", true, "delivery.timeout.ms", OUTAGE_MS, "max.block.ms", OUTAGE_MS));
        return new KafkaProducer<>(settings, new LongSerializer(), new LongSerializer());
    }

    private KafkaConsumer<Long, Long> consumer(Map<String, Object> more) {
        Map<String, Object> settings = settings(more);
        settings.putAll(Map.of(
                "isolation.level", "read_committed", "auto.offset.reset", "earliest", "enable.auto.commit", false));
        return new KafkaConsumer<>(settings, new LongDeserializer(), new LongDeserializer());
    }

    private Map<String, Object> settings(Map<String, Object> more) {
        var settings = new HashMap<>(more);
        settings.putAll(Map.of(
                "bootstrap.servers", bootstrapServers,
                "request.timeout.ms", 10_000,
                "retry.backoff.max.ms", 250,
                "reconnect.backoff.max.ms", 250,
                "enable.metrics.push", false));
        return settings;
    }
}
