package dev.quorate.image;

import dev.quorate.image.record.ClearElrRecord;
import dev.quorate.image.record.Directories;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.TopicRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Replays the records of topics and partitions under one {@link EditToken}. Such records come in runs on one topic, so
 * that topic stays open here and goes back into the index once for the run.
 */
final class TopicsEditor {
    /** Far above any real cluster's disks. Later ids are stored unshared. */
    private static final int MAX_SHARED_DIRECTORIES = 100_000;

    private final EditToken token;
    private final PartitionCounts counts;

    /** Spares most replicas a walk through {@link #directories}. */
    private final UUID[] recentDirectories = new UUID[128];

    private TopicIndex index;
    private UnsettledTopics unsettled;
    private Trie<UUID, UUID> directories;
    private @Nullable OpenTopic open;

    /** How many of the unsettled states in the counts have been put down to their topics. */
    private int talliedStates;

    private static final class OpenTopic {
        final String name;
        final UUID id;
        PartitionTree rows;
        int partitionCount;
        int lastAdded;

        OpenTopic(String name, UUID id, PartitionTree rows, int partitionCount) {
            this.name = name;
            this.id = id;
            this.rows = rows;
            this.partitionCount = partitionCount;
        }

        Chunk chunkOf(int partition) {
            return rows.reaches(partition) ? rows.chunkOf(partition) : Chunk.EMPTY;
        }
    }

    TopicsEditor(Topics base, EditToken token) {
        this.token = token;
        this.counts = base.counts.copy();
        this.index = base.index;
        this.unsettled = base.unsettled;
        this.talliedStates = UnsettledTopics.statesIn(counts);
        this.directories = base.directories;
    }

    /** The editor must not be used afterwards. */
    Topics finish() {
        close();
        return new Topics(index, counts, unsettled, directories);
    }

    /** Of the topics as edited so far, but for the open one's own few bytes. */
    long heapBytes() {
        return new Topics(index, counts, unsettled, directories).heapBytes();
    }

    @Nullable
    String sharedName(String name) {
        if (open != null && open.name.equals(name)) {
            return open.name;
        }
        Topic topic = index.byName.get(name);
        return topic == null ? null : topic.name();
    }

    void create(TopicRecord record) {
        close();
        Topic namesake = index.byName.get(record.name());
        if (namesake != null && !namesake.id().equals(record.topicId())) {
            throw new BadRecordException(
                    "A record creates topic " + record.name() + ", which exists under another id.");
        }
        if (index.byId.get(record.topicId()) != null) {
            remove(record.topicId());
        }
        open = new OpenTopic(record.name(), record.topicId(), Chunk.EMPTY, 0);
    }

    /** Returns the topic's name. */
    String remove(UUID topicId) {
        close();
        Topic topic = existing(topicId);
        topic.scan(
                PartitionTree.RowFilter.ALL,
                (same, partition) -> counts.count(same.rows().chunkOf(partition), Chunk.rowOf(partition), -1));
        index = index.without(topic, token);
        tally(topic.name());
        return topic.name();
    }

    void put(PartitionRecord partition) {
        OpenTopic topic = open(partition.topicId());
        Partitions.check(partition, topic.name);
        store(topic, partition, sharedDirectories(partition));
    }

    void change(PartitionChangeRecord change) {
        OpenTopic topic = open(change.topicId());
        Chunk chunk = topic.chunkOf(change.partitionId());
        if (!chunk.has(Chunk.rowOf(change.partitionId()))) {
            throw new BadRecordException("A record changes partition " + change.partitionId() + " of topic "
                    + topic.name + ", which has no such partition.");
        }
        int shape = chunk.shapeAfter(Chunk.rowOf(change.partitionId()), change);
        if (shape == RowShape.OVERFLOW) {
            merge(topic, chunk, change);
        } else {
            reshape(topic, chunk, shape, change);
        }
    }

    private void reshape(OpenTopic topic, Chunk found, int shape, PartitionChangeRecord change) {
        Chunk chunk = found;
        if (chunk.token != token) {
            topic.rows = topic.rows.owning(change.partitionId(), token);
            chunk = topic.rows.chunkOf(change.partitionId());
        }
        int row = Chunk.rowOf(change.partitionId());
        counts.countShape(chunk, row, -1);
        chunk.reshape(row, shape, change);
        counts.countShape(chunk, row, 1);
    }

    private void merge(OpenTopic topic, Chunk chunk, PartitionChangeRecord change) {
        PartitionRecord old = chunk.unpack(topic.id, change.partitionId());
        PartitionRecord merged = Partitions.merge(old, change);
        Partitions.check(merged, topic.name);
        counts.countElection(old, merged);
        boolean sameDirectories = change.directories() == null && change.replicas() == null;
        store(topic, merged, sameDirectories ? merged.directories().toArray(new UUID[0]) : sharedDirectories(merged));
    }

    void clearElr(ClearElrRecord record) {
        close();
        List<Topic> topics = new ArrayList<>();
        if (record.topicName().equals(ClearElrRecord.ALL_TOPICS)) {
            unsettled.forEachName(name -> topics.add(Objects.requireNonNull(index.byName.get(name))));
        } else {
            Topic topic = index.byName.get(record.topicName());
            if (topic == null) {
                throw new BadRecordException("A record clears the eligible leader replicas of topic "
                        + record.topicName() + ", which does not exist.");
            }
            topics.add(topic);
        }
        if (counts.withElr == 0) {
            return;
        }
        // A change touches only its own row, so the scan is right whether it goes on in the edited chunk or its
        // original.
        for (Topic topic : topics) {
            topic.scan(
                    Chunk::hasElr,
                    (same, partition) -> change(PartitionChangeRecord.of(same.id(), partition)
                            .eligibleLeaderReplicas(Ints.NONE)
                            .lastKnownElr(Ints.NONE)
                            .build()));
        }
    }

    private void store(OpenTopic topic, PartitionRecord partition, UUID[] itsDirectories) {
        int number = partition.partitionId();
        int row = Chunk.rowOf(number);
        Chunk old = topic.chunkOf(number);
        if (old.has(row)) {
            counts.count(old, row, -1);
        } else {
            topic.partitionCount++;
            topic.lastAdded = number;
        }
        while (!topic.rows.reaches(number)) {
            topic.rows = Branch.above(topic.rows, token);
        }
        topic.rows = topic.rows.with(partition, itsDirectories, token);
        counts.count(topic.rows.chunkOf(number), row, 1);
    }

    private UUID[] sharedDirectories(PartitionRecord partition) {
        List<UUID> given = partition.directories();
        UUID[] shared = new UUID[partition.replicas().length];
        for (int i = 0; i < shared.length; i++) {
            shared[i] = given.isEmpty() ? Directories.MIGRATING : share(given.get(i));
        }
        return shared;
    }

    private UUID share(UUID directory) {
        int slot = directory.hashCode() & (recentDirectories.length - 1);
        if (directory.equals(recentDirectories[slot])) {
            return recentDirectories[slot];
        }
        // Among a dozen directories two often have one slot, and would keep pushing each other out.
        int spare = slot ^ 1;
        if (directory.equals(recentDirectories[spare])) {
            return recentDirectories[spare];
        }
        if (recentDirectories[slot] != null) {
            recentDirectories[spare] = recentDirectories[slot];
        }
        recentDirectories[slot] = lookUp(directory);
        return recentDirectories[slot];
    }

    private UUID lookUp(UUID directory) {
        UUID shared = directories.get(directory);
        if (shared != null) {
            return shared;
        }
        if (directories.size() < MAX_SHARED_DIRECTORIES) {
            directories = directories.with(directory, token);
        }
        return directory;
    }

    private OpenTopic open(UUID topicId) {
        if (open != null && open.id.equals(topicId)) {
            return open;
        }
        close();
        Topic topic = existing(topicId);
        open = new OpenTopic(topic.name(), topicId, topic.rows(), topic.partitionCount());
        return open;
    }

    private void close() {
        if (open != null) {
            open.chunkOf(open.lastAdded).trim(token);
            index = index.with(new Topic(open.name, open.id, open.rows, open.partitionCount), token);
            tally(open.name);
            open = null;
        }
    }

    /** One topic changes at a time, so whatever the counts have gained or lost since the last call is this topic's. */
    private void tally(String topic) {
        int states = UnsettledTopics.statesIn(counts);
        unsettled = unsettled.adding(topic, states - talliedStates, token);
        talliedStates = states;
    }

    private Topic existing(UUID topicId) {
        Topic topic = index.byId.get(topicId);
        if (topic == null) {
            throw new BadRecordException("A record refers to topic id " + topicId + ", which does not exist.");
        }
        return topic;
    }
}
