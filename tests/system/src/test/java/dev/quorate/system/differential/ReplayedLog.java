package dev.quorate.system.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.metadata.BrokerRegistrationChangeRecord;
import org.apache.kafka.common.metadata.ClearElrRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.LogContext;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.image.loader.MetadataBatchLoader;
import org.apache.kafka.metadata.MetadataRecordSerde;
import org.apache.kafka.metadata.SupportedConfigChecker;
import org.apache.kafka.raft.Batch;
import org.apache.kafka.raft.LeaderAndEpoch;
import org.apache.kafka.server.common.ApiMessageAndVersion;

/** Follows a controller's log as an observer, and feeds it to the loader that Kafka's brokers use. */
final class ReplayedLog {
    private static final short FETCH_VERSION = 17;

    private final Map<String, Short> newRecordVersions = new TreeMap<>();
    private final Set<String> newElrClearings = new TreeSet<>();
    private final Set<Integer> fenceRecords = new TreeSet<>();
    private MetadataImage image = MetadataImage.EMPTY;
    private final MetadataBatchLoader loader = new MetadataBatchLoader(
            new LogContext(),
            Time.SYSTEM,
            (message, cause) -> {
                throw new AssertionError("Kafka's loader rejects the log: " + message, cause);
            },
            (delta, loaded, manifest) -> image = loaded,
            SupportedConfigChecker.TRUE);
    private long nextOffset;
    private int lastEpoch;
    private int leaderEpoch;

    MetadataImage image() {
        return image;
    }

    int leaderEpoch() {
        return leaderEpoch;
    }

    /** The version of each type of record read since the last call. */
    Map<String, Short> takeRecordVersions() {
        Map<String, Short> versions = new TreeMap<>(newRecordVersions);
        newRecordVersions.clear();
        return versions;
    }

    /** These leave no trace in the image where the ELRs were empty already. */
    List<String> takeElrClearings() {
        List<String> clearings = List.copyOf(newElrClearings);
        newElrClearings.clear();
        return clearings;
    }

    /** The brokers for which a fence record has been read since the caller last emptied this set. */
    Set<Integer> fenceRecords() {
        return fenceRecords;
    }

    /** Reads up to the high watermark. */
    void fetch(Wire wire) {
        FetchResponseData.PartitionData fetched;
        boolean newEpoch;
        do {
            fetched = wire.call(request(), FETCH_VERSION, FetchResponseData.class)
                    .responses()
                    .get(0)
                    .partitions()
                    .get(0);
            newEpoch = fetched.currentLeader().leaderEpoch() > leaderEpoch;
            leaderEpoch = Math.max(leaderEpoch, fetched.currentLeader().leaderEpoch());
            assertThat(fetched.snapshotId().endOffset())
                    .as("the log is read from its start")
                    .isNegative();
            if (fetched.records() instanceof MemoryRecords records) {
                for (RecordBatch batch : records.batches()) {
                    if (batch.lastOffset() < fetched.highWatermark()) {
                        load(batch);
                    }
                }
            }
        } while (newEpoch || nextOffset < fetched.highWatermark());
        loader.maybeFlushBatches(leadership(), true);
    }

    private void load(RecordBatch batch) {
        batch.ensureValid();
        nextOffset = batch.nextOffset();
        lastEpoch = batch.partitionLeaderEpoch();
        if (batch.isControlBatch()) {
            return;
        }
        List<ApiMessageAndVersion> records = new ArrayList<>();
        for (var record : batch) {
            ApiMessageAndVersion read =
                    MetadataRecordSerde.INSTANCE.read(new ByteBufferAccessor(record.value()), record.valueSize());
            records.add(read);
            ApiMessage message = read.message();
            newRecordVersions.merge(message.getClass().getSimpleName(), read.version(), (a, b) -> a > b ? a : b);
            if (message instanceof BrokerRegistrationChangeRecord change && change.fenced() > 0) {
                fenceRecords.add(change.brokerId());
            } else if (message instanceof ClearElrRecord) {
                newElrClearings.add(message.toString());
            }
        }
        loader.loadBatch(
                Batch.data(batch.baseOffset(), lastEpoch, batch.maxTimestamp(), batch.sizeInBytes(), records),
                leadership());
    }

    private LeaderAndEpoch leadership() {
        return new LeaderAndEpoch(OptionalInt.of(Contestant.NODE_ID), leaderEpoch);
    }

    private FetchRequestData request() {
        var partition = new FetchRequestData.FetchPartition()
                .setCurrentLeaderEpoch(leaderEpoch)
                .setFetchOffset(nextOffset)
                .setLastFetchedEpoch(lastEpoch);
        var topic = new FetchRequestData.FetchTopic()
                .setTopicId(Uuid.METADATA_TOPIC_ID)
                .setPartitions(List.of(partition));
        return new FetchRequestData().setMaxWaitMs(0).setMaxBytes(1 << 20).setTopics(List.of(topic));
    }
}
