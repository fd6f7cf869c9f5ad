package dev.quorate.observer;

import dev.quorate.image.Topic;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One topic, as a {@link ClusterView} shows it. It is immutable. */
public final class TopicInfo {
    private final Topic topic;

    TopicInfo(Topic topic) {
        this.topic = topic;
    }

    /** Returns the topic's name. */
    public String name() {
        return topic.name();
    }

    /** Returns the id, which tells this topic from earlier ones of the same name. */
    public UUID id() {
        return topic.id();
    }

    /** Returns the partitions in order of index. The list copies nothing, so its size does not matter. */
    public List<PartitionInfo> partitions() {
        return new ComputedList<>(topic.partitionCount(), index -> PartitionInfo.of(name(), topic.partition(index)));
    }

    /**
     * Returns a partition's leader, or {@link PartitionInfo#NO_LEADER}, without allocating.
     *
     * @throws IndexOutOfBoundsException if the topic has no such partition
     */
    public int leader(int partition) {
        return topic.leader(Objects.checkIndex(partition, topic.partitionCount()));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TopicInfo that && topic.equals(that.topic);
    }

    @Override
    public int hashCode() {
        return topic.hashCode();
    }

    @Override
    public String toString() {
        return name() + " (" + topic.partitionCount() + " partitions)";
    }
}
