package dev.quorate.tools.recover.plan;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Partitions of one topic that a new state may cost messages.
 *
 * @param why a phrase for the plan
 */
record MessageLoss(String topic, Cause cause, List<Integer> partitions, String why) {
    /** How the messages would go. */
    enum Cause {
        /** The state lacks the partitions. Their folders are set aside, and can be brought back. */
        SET_ASIDE,
        /** A replica that lacks messages can lead, and the others then drop them. */
        STALE_REPLICA,
        /** The topic's settings keep less. */
        RETENTION,
        /** Its brokers took messages under a history that is dropped. */
        OTHER_HISTORY
    }

    /** What brokers that have acted on the first state lose under the second. */
    static List<MessageLoss> between(MetadataImage before, MetadataImage after) {
        List<MessageLoss> losses = new ArrayList<>();
        var retention = new RetentionSettings(before, after);
        for (Topic topic : before.topics().all()) {
            Topic later = after.topics().byId(topic.id());
            add(
                    losses,
                    topic,
                    Cause.SET_ASIDE,
                    index -> later == null || !later.hasPartition(index),
                    "the new state lacks " + (later == null ? "the topic" : "them") + ", so the folders are set aside");
            if (later != null) {
                add(
                        losses,
                        topic,
                        Cause.STALE_REPLICA,
                        index ->
                                later.hasPartition(index) && trustsMore(later.partition(index), topic.partition(index)),
                        "a replica that is out of sync or has moved away can lead, and the others then drop what it lacks");
                List<String> keys = retention.tightenedFor(topic.name());
                add(losses, topic, Cause.RETENTION, index -> !keys.isEmpty(), "it may keep less under " + keys);
            }
        }
        return losses;
    }

    /** Two histories have each had their own leaders, so nothing tells which replica holds what the other lacks. */
    static List<MessageLoss> ofRival(MetadataImage rival, Set<Integer> followers) {
        List<MessageLoss> losses = new ArrayList<>();
        for (Topic topic : rival.topics().all()) {
            add(
                    losses,
                    topic,
                    Cause.OTHER_HISTORY,
                    index -> Arrays.stream(topic.partition(index).replicas()).anyMatch(followers::contains),
                    "what the brokers " + followers + " took under the history that is dropped");
        }
        return losses;
    }

    private static void add(List<MessageLoss> losses, Topic topic, Cause cause, IntPredicate affected, String why) {
        List<Integer> partitions = IntStream.range(0, topic.partitionCount())
                .filter(index -> topic.hasPartition(index) && affected.test(index))
                .boxed()
                .toList();
        if (!partitions.isEmpty()) {
            losses.add(new MessageLoss(topic.name(), cause, partitions, why));
        }
    }

    /** Whether a replica can be elected that the earlier state did not know to hold every message. */
    private static boolean trustsMore(PartitionRecord later, PartitionRecord earlier) {
        int[] complete = join(earlier.isr(), earlier.eligibleLeaderReplicas());
        // The last known leader is elected only when no replica is known to be complete.
        int[] trusted = complete.length > 0 ? complete : earlier.lastKnownElr();
        int[] electable = join(later.isr(), later.eligibleLeaderReplicas());
        return Arrays.stream(electable.length > 0 ? electable : later.lastKnownElr())
                .anyMatch(id -> Arrays.stream(trusted).noneMatch(other -> other == id));
    }

    private static int[] join(int[] first, int[] second) {
        return IntStream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
    }

    Fields toFields() {
        return new Fields().with("topic", topic).with("cause", cause).with("partitions", partitions);
    }

    String describe() {
        return topic + ": " + Text.count(partitions.size(), "partition") + "; " + why;
    }
}
