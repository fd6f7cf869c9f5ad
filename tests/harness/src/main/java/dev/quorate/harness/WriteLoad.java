package dev.quorate.harness;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.Errors;

/**
 * Writers that each keep one metadata write in flight, and remember which were acknowledged. Every write makes a
 * client-metrics subscription of its own, which needs no broker and which no later write can mask.
 */
public final class WriteLoad implements AutoCloseable {
    private static final ConfigResource.Type TYPE = ConfigResource.Type.CLIENT_METRICS;
    private static final String KEY = "interval.ms";
    private static final String VALUE = "12345";
    private static final int WRITES_IN_A_STEP = 10;
    private static final long PAUSE_NANOS = 10_000_000;

    private final Cluster cluster;
    private final String prefix = "load-" + Uuid.randomUuid() + "-";
    private final AtomicLong nextNumber = new AtomicLong();
    private final Queue<String> acknowledged = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<CompletableFuture<Void>> writers = new ArrayList<>();
    private volatile boolean stopping;

    WriteLoad(Cluster cluster, int writerCount) {
        this.cluster = cluster;
        for (int i = 0; i < writerCount; i++) {
            writers.add(CompletableFuture.runAsync(this::write, threads));
        }
    }

    /** Waits until some writes that begin after this call have been acknowledged. */
    public void awaitProgress() {
        int target = acknowledged.size() + writers.size() + WRITES_IN_A_STEP;
        Await.that("writes are acknowledged").until(() -> acknowledged.size() >= target);
    }

    /** Stops writing, and checks that the active controller has every acknowledged write. */
    public void assertNothingLost() {
        close();
        try (ControllerClient client = new ControllerClient(cluster)) {
            // A stock controller reads from a cache that trails its log: it is current once it shows a later write.
            String last = prefix + "last";
            client.call(Requests.setConfig(TYPE, last, KEY, VALUE), IncrementalAlterConfigsResponseData.class);
            Await.that("the last write shows")
                    .until(() -> missing(client, List.of(last)).isEmpty());
            Set<String> lost = missing(client, acknowledged);
            if (!lost.isEmpty()) {
                throw new AssertionError(
                        lost.size() + " of " + acknowledged.size() + " acknowledged writes are lost: " + lost);
            }
        }
    }

    @Override
    public void close() {
        stopping = true;
        threads.shutdown();
        writers.forEach(CompletableFuture::join);
    }

    private void write() {
        try (ControllerClient client = new ControllerClient(cluster)) {
            while (!stopping) {
                String name = prefix + nextNumber.getAndIncrement();
                client.tryCall(Requests.setConfig(TYPE, name, KEY, VALUE), IncrementalAlterConfigsResponseData.class)
                        .filter(reply -> reply.responses().get(0).errorCode() == Errors.NONE.code())
                        .ifPresent(reply -> acknowledged.add(name));
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    private static Set<String> missing(ControllerClient client, Collection<String> names) {
        Set<String> missing = new HashSet<>(names);
        for (var result : client.call(Requests.describeConfig(TYPE, names, KEY), DescribeConfigsResponseData.class)
                .results()) {
            if (result.configs().stream().anyMatch(config -> VALUE.equals(config.value()))) {
                missing.remove(result.resourceName());
            }
        }
        return missing;
    }
}
