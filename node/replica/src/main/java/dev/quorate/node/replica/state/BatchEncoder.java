package dev.quorate.node.replica.state;

import dev.quorate.image.BadRecordException;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordEncoder;
import dev.quorate.image.record.BeginTransactionRecord;
import dev.quorate.image.record.EndTransactionRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.Origin;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.HeapRule;
import dev.quorate.storage.BatchBuilder;
import dev.quorate.storage.RecordBatch;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.jspecify.annotations.Nullable;

/** Cuts a decision's records into batches. The log stamps their offsets and epoch. */
final class BatchEncoder {
    /** Each record repeats its resource's name, so a small request can stand for gigabytes of them. */
    static final long MAX_REQUESTED_BYTES =
            Math.min(32 << 20, HeapRule.ofThisProcess().heapBytes() / 8);

    private final RecordEncoder recordEncoder = new RecordEncoder();
    private final BatchBuilder builder;

    BatchEncoder(int maxBatchBytes) {
        builder = new BatchBuilder(maxBatchBytes, RecordBatch.MAX_RECORDS);
    }

    /** Throws one of Kafka's API exceptions if the log cannot hold the decision. */
    List<RecordBatch> encode(Decision<?> decision, MetadataVersion version, @Nullable Origin origin, long wallMs) {
        List<? extends MetadataRecord> records = decision.records();
        // The others are as large as the cluster makes them, as when a broker is fenced, and must not fail.
        boolean requestedWhole = origin != null && decision.visibility() == Decision.Visibility.ALL_OR_NOTHING;
        List<RecordBatch> batches =
                cut(records, version, origin, wallMs, requestedWhole ? MAX_REQUESTED_BYTES : Long.MAX_VALUE);
        if (batches.size() > 1
                && decision.visibility() == Decision.Visibility.ALL_OR_NOTHING
                && !(records.get(0) instanceof BeginTransactionRecord)) {
            // Batches commit one by one. Without the markers, a failover between two would leave half of the change.
            if (!version.hasTransactions()) {
                throw new PolicyViolationException("The change is too large for one batch, and metadata.version "
                        + version + " has no transactions. Split the request.");
            }
            batches.addAll(0, cut(List.of(new BeginTransactionRecord(null)), version, null, wallMs, Long.MAX_VALUE));
            batches.addAll(cut(List.of(new EndTransactionRecord()), version, null, wallMs, Long.MAX_VALUE));
        }
        return batches;
    }

    /** The first record of each batch carries the origin, so that a batch can be read by itself. */
    private List<RecordBatch> cut(
            List<? extends MetadataRecord> records,
            MetadataVersion version,
            @Nullable Origin origin,
            long wallMs,
            long maxBytes) {
        List<RecordBatch> batches = new ArrayList<>(1);
        long bytes = 0;
        builder.clear();
        for (MetadataRecord record : records) {
            if (!builder.isEmpty() && !add(record, version, null)) {
                RecordBatch full = builder.build(0, 0, wallMs);
                batches.add(full);
                bytes += full.sizeInBytes();
                if (bytes > maxBytes) {
                    throw new PolicyViolationException("The change needs more than " + maxBytes
                            + " bytes of metadata records. Nothing was changed. Split the request.");
                }
            }
            if (builder.isEmpty() && !add(record, version, origin)) {
                throw new PolicyViolationException("One record of the change is above the limit of "
                        + RecordBatch.MAX_BYTES + " bytes. Make it smaller.");
            }
        }
        batches.add(builder.build(0, 0, wallMs));
        return batches;
    }

    private boolean add(MetadataRecord record, MetadataVersion version, @Nullable Origin origin) {
        int size;
        try {
            size = recordEncoder.encode(record, version, origin);
        } catch (BadRecordException e) {
            throw new InvalidRequestException(e.getMessage(), e);
        }
        if (!builder.fits(size)) {
            return false;
        }
        recordEncoder.copyTo(builder.add(size));
        return true;
    }
}
