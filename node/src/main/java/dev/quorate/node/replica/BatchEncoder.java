package dev.quorate.node.replica;

import dev.quorate.image.BadRecordException;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.BeginTransactionRecord;
import dev.quorate.image.record.EndTransactionRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.Origin;
import dev.quorate.storage.BatchBuilder;
import dev.quorate.storage.RecordBatch;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.jspecify.annotations.Nullable;

/** Cuts a decision's records into batches. The log stamps their offsets and epoch. */
final class BatchEncoder {
    private final BatchBuilder builder;

    BatchEncoder(int maxBatchBytes) {
        builder = new BatchBuilder(maxBatchBytes, RecordBatch.MAX_RECORDS);
    }

    /** Throws one of Kafka's API exceptions if the log cannot hold the decision. */
    List<RecordBatch> encode(Decision<?> decision, MetadataVersion version, @Nullable Origin origin, long wallMs) {
        List<? extends MetadataRecord> records = decision.records();
        List<RecordBatch> batches = cut(records, version, origin, wallMs);
        if (batches.size() > 1
                && decision.visibility() == Decision.Visibility.ALL_OR_NOTHING
                && !(records.get(0) instanceof BeginTransactionRecord)) {
            if (!version.hasTransactions()) {
                throw new PolicyViolationException("The change is too large for one batch, and metadata.version "
                        + version + " has no transactions. Split the request.");
            }
            batches.addAll(0, cut(List.of(new BeginTransactionRecord(null)), version, null, wallMs));
            batches.addAll(cut(List.of(new EndTransactionRecord()), version, null, wallMs));
        }
        return batches;
    }

    /** The first record of each batch carries the origin, so that a batch can be read by itself. */
    private List<RecordBatch> cut(
            List<? extends MetadataRecord> records, MetadataVersion version, @Nullable Origin origin, long wallMs) {
        List<RecordBatch> batches = new ArrayList<>(1);
        builder.clear();
        for (MetadataRecord record : records) {
            if (!builder.isEmpty() && !add(record, version, null)) {
                batches.add(builder.build(0, 0, wallMs));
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
            size = RecordCodec.size(record, version, origin);
        } catch (BadRecordException e) {
            throw new InvalidRequestException(e.getMessage(), e);
        }
        if (!builder.fits(size)) {
            return false;
        }
        RecordCodec.write(record, version, origin, builder.add(size));
        return true;
    }
}
