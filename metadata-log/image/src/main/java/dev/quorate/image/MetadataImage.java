package dev.quorate.image;

import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.image.record.ZkMigrationStateRecord;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of a cluster at one point of its log. It is immutable and safe for any thread, and shares most of
 * its structure with the image that it was made from. Two images are equal if they hold the same metadata.
 *
 * @param nextProducerId the first id that no block has covered
 * @param zkMigrationState a constant of {@link ZkMigrationStateRecord}
 */
public record MetadataImage(
        Features features,
        Brokers brokers,
        Controllers controllers,
        Topics topics,
        Configs configs,
        Quotas quotas,
        long nextProducerId,
        Acls acls,
        ScramCredentials scram,
        DelegationTokens tokens,
        byte zkMigrationState) {
    public static final MetadataImage EMPTY = new MetadataImage(
            Features.EMPTY,
            Brokers.EMPTY,
            Controllers.EMPTY,
            Topics.EMPTY,
            Configs.EMPTY,
            Quotas.EMPTY,
            0,
            Acls.EMPTY,
            ScramCredentials.EMPTY,
            DelegationTokens.EMPTY,
            ZkMigrationStateRecord.NONE);

    public MetadataVersion metadataVersion() {
        return features.metadataVersion();
    }

    /**
     * The image after these records, at a cost that follows what they change. It includes a transaction that they
     * leave open; to follow a log, keep a {@link Replay}.
     *
     * @throws BadRecordException if a record does not fit the state before it
     */
    public MetadataImage apply(List<? extends MetadataRecord> records) {
        Replay replay = new Replay(this);
        replay.applyAll(records);
        return replay.latest();
    }

    public MetadataImage apply(MetadataRecord record) {
        return apply(List.of(record));
    }

    /** An estimate of the heap that this image takes. It follows from the metadata alone, and takes constant time. */
    public long heapBytes() {
        return registrationBytes()
                + topics.heapBytes()
                + configs.heapBytes()
                + quotas.heapBytes()
                + acls.heapBytes()
                + scram.heapBytes()
                + tokens.heapBytes();
    }

    /** The part of {@link #heapBytes} that brokers and controllers take. */
    public long registrationBytes() {
        return brokers.heapBytes() + controllers.heapBytes();
    }

    /** The heap that keeping this image costs beside the other, roughly. It takes time in proportion to their difference. */
    public long bytesNotIn(MetadataImage other) {
        return topics.bytesNotIn(other.topics)
                + configs.bytesNotIn(other.configs)
                + quotas.bytesNotIn(other.quotas)
                + acls.bytesNotIn(other.acls)
                + scram.bytesNotIn(other.scram)
                + tokens.bytesNotIn(other.tokens);
    }

    /** What a node needs to know who is who, and who may do what: this image without topics, configs and quotas. */
    public MetadataImage withoutBulk() {
        return new MetadataImage(
                features,
                brokers,
                controllers,
                Topics.EMPTY,
                Configs.EMPTY,
                Quotas.EMPTY,
                nextProducerId,
                acls,
                scram,
                tokens,
                zkMigrationState);
    }

    /** Gives the records of a snapshot of this image, in Kafka's order. */
    public void forEachRecord(Consumer<? super MetadataRecord> sink) {
        features.forEachRecord(sink);
        if (zkMigrationState != ZkMigrationStateRecord.NONE) {
            sink.accept(new ZkMigrationStateRecord(zkMigrationState));
        }
        brokers.all().forEach(sink);
        controllers.all().forEach(sink);
        topics.forEachRecord(sink);
        configs.forEachRecord(sink);
        quotas.forEachRecord(sink);
        if (nextProducerId != 0) {
            sink.accept(new ProducerIdsRecord(-1, -1, nextProducerId));
        }
        acls.all().forEach(sink);
        scram.all().forEach(sink);
        tokens.all().forEach(sink);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof MetadataImage that
                        && ImageChanges.between(this, that).isEmpty());
    }

    @Override
    public int hashCode() {
        return Objects.hash(
                brokers.all().size(), topics.count(), topics.partitionCount(), acls.count(), nextProducerId);
    }

    @Override
    public String toString() {
        return "MetadataImage[features=" + features.levels() + ", brokers="
                + brokers.all().size() + ", topics=" + topics.count() + ", partitions=" + topics.partitionCount()
                + ", acls=" + acls.count() + "]";
    }
}
