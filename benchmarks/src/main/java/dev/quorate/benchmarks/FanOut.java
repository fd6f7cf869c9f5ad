package dev.quorate.benchmarks;

import dev.quorate.harness.ClusterNode;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.RecordCursor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;

/** Times how long a write takes to be known as committed by observers that long-poll the leader, as brokers do. */
final class FanOut {
    private static final Duration WARM_UP = Duration.ofSeconds(3);
    private static final Duration MEASURED = Duration.ofSeconds(3);
    private static final int FIRST_ID = 10_000;
    private static final int MAX_WAIT_MS = 500;

    private final Stage stage;
    private final int epoch;
    private final List<Observer> observers = new ArrayList<>();
    private long writtenUpTo;
    private int informed;
    private boolean acknowledged;

    private FanOut(Stage stage) {
        this.stage = stage;
        this.epoch = stage.cluster.client().describeQuorum().leaderEpoch();
    }

    static double medianMillis(Stage stage, int observers) {
        try (var crowd = new Crowd()) {
            var fanOut = new FanOut(stage);
            ClusterNode leader = stage.leader();
            long start = stage.highWatermark();
            for (int i = 0; i < observers; i++) {
                Observer observer = fanOut.new Observer(FIRST_ID + i, start);
                fanOut.observers.add(observer);
                crowd.join(leader).keepCalling(Apis.FETCH, observer::request, observer::take);
            }
            Crowd.Member writer = crowd.join(leader);
            fanOut.write(crowd, writer, WARM_UP);
            return fanOut.write(crowd, writer, MEASURED).getValueAtPercentile(50) / 1e6;
        }
    }

    private Histogram write(Crowd crowd, Crowd.Member writer, Duration duration) {
        var latencies = new Histogram(3);
        for (long end = System.nanoTime() + duration.toNanos(); System.nanoTime() < end; ) {
            writtenUpTo = Long.MAX_VALUE;
            informed = 0;
            acknowledged = false;
            long start = System.nanoTime();
            writer.send(Apis.INCREMENTAL_ALTER_CONFIGS, stage.nextWrite(), response -> {
                Stage.requireWritten(response);
                acknowledged = true;
            });
            crowd.runUntil(() -> informed == observers.size());
            latencies.recordValue(System.nanoTime() - start);
            crowd.runUntil(() -> acknowledged);
        }
        return latencies;
    }

    private boolean holdsTheWrite(RecordBatch batch) {
        for (RecordCursor records = batch.records(); !batch.isControl() && records.next(); ) {
            if (RecordCodec.read(records.value()) instanceof ConfigRecord config
                    && stage.lastValue().equals(config.value())) {
                return true;
            }
        }
        return false;
    }

    private final class Observer {
        private final int id;
        private long endOffset;
        private long highWatermark = -1;

        Observer(int id, long endOffset) {
            this.id = id;
            this.endOffset = endOffset;
        }

        FetchRequestData request() {
            return ObserverFetch.request(
                    stage.cluster.id(), id, new LogPosition(endOffset, epoch), highWatermark, MAX_WAIT_MS);
        }

        void take(FetchResponseData data) {
            ObserverFetch response = ObserverFetch.of(data);
            boolean knew = Math.min(highWatermark, endOffset) >= writtenUpTo;
            for (RecordBatch batch : response.batches()) {
                endOffset = batch.endOffset();
                if (writtenUpTo == Long.MAX_VALUE && holdsTheWrite(batch)) {
                    writtenUpTo = endOffset;
                }
            }
            highWatermark = response.highWatermark();
            if (!knew && Math.min(highWatermark, endOffset) >= writtenUpTo) {
                informed++;
            }
        }
    }
}
