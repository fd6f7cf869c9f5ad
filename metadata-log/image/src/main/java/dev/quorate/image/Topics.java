package dev.quorate.image;

import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.TopicRecord;
import java.util.Collection;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Every topic. Counts take constant time. A scan reads packed rows, and is skipped when its count is 0; one for rare
 * states reads only the topics that have some. The order of topics depends on their names alone, but is not
 * alphabetical.
 */
public final class Topics {
    static final Topics EMPTY = new Topics(
            TopicIndex.EMPTY,
            new PartitionCounts(),
            UnsettledTopics.NONE,
            Trie.keyedBy(id -> id, id -> HeapBytes.DIRECTORY));

    final TopicIndex index;
    final PartitionCounts counts;
    final UnsettledTopics unsettled;

    /** One instance of each directory id, for all rows to share. */
    final Trie<UUID, UUID> directories;

    Topics(TopicIndex index, PartitionCounts counts, UnsettledTopics unsettled, Trie<UUID, UUID> directories) {
        this.index = index;
        this.counts = counts;
        this.unsettled = unsettled;
        this.directories = directories;
    }

    public @Nullable Topic byName(String name) {
        return index.byName.get(name);
    }

    public @Nullable Topic byId(UUID id) {
        return index.byId.get(id);
    }

    /** Another topic whose name differs from this one only in '.' against '_'. */
    public @Nullable Topic collidingWith(String name) {
        return index.collidingWith(name);
    }

    public Collection<Topic> all() {
        return index.byName;
    }

    public int count() {
        return index.byName.size();
    }

    public int partitionCount() {
        return counts.partitions;
    }

    public BrokerLoad load(int broker) {
        return counts.load(broker);
    }

    public int leaderlessCount() {
        return counts.leaderless;
    }

    public int reassigningCount() {
        return counts.reassigning;
    }

    /** Partitions that their preferred replica does not lead, leaderless ones included. */
    public int imbalancedCount() {
        return counts.imbalanced;
    }

    /** Partitions with fewer replicas in sync than their replication factor. */
    public int underReplicatedCount() {
        return counts.underReplicated;
    }

    /** How many have been replayed into this image. Only its difference from an earlier image's count has a meaning. */
    public long elections(RiskyElection kind) {
        return kind == RiskyElection.UNCLEAN ? counts.uncleanElections : counts.eligibleReplicaElections;
    }

    /** Visits the partitions that have a replica on the broker. */
    public void forEachOnBroker(int broker, PartitionVisitor visitor) {
        scan(load(broker).replicas(), (chunk, row) -> chunk.hasReplica(row, broker), visitor);
    }

    public void forEachReassigning(PartitionVisitor visitor) {
        scanUnsettled(counts.reassigning, Chunk::isReassigning, visitor);
    }

    public void forEachUnderReplicated(PartitionVisitor visitor) {
        scan(counts.underReplicated, Chunk::isUnderReplicated, visitor);
    }

    private void scan(int expected, PartitionTree.RowFilter filter, PartitionVisitor visitor) {
        if (expected > 0) {
            index.byName.forEach(topic -> topic.scan(filter, visitor));
        }
    }

    private void scanUnsettled(int expected, PartitionTree.RowFilter filter, PartitionVisitor visitor) {
        if (expected > 0) {
            unsettled.forEachName(name -> Objects.requireNonNull(byName(name)).scan(filter, visitor));
        }
    }

    long heapBytes() {
        return index.heapBytes() + counts.heapBytes + unsettled.heapBytes() + directories.heapBytes();
    }

    long bytesNotIn(Topics other) {
        return index.byName.bytesNotIn(
                other.index.byName,
                (own, theirs) -> HeapBytes.of(own) + own.rows().bytesNotIn(theirs == null ? null : theirs.rows()));
    }

    void forEachRecord(Consumer<? super MetadataRecord> sink) {
        index.byName.forEach(topic -> {
            sink.accept(new TopicRecord(topic.name(), topic.id()));
            topic.forEachPartition(sink);
        });
    }
}
