package dev.quorate.image;

import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The topics that have a partition without a leader, on the move, or with eligible leader replicas. These states pass,
 * so such topics are few, and looking for them should not cost a scan of the cluster.
 */
final class UnsettledTopics {
    static final UnsettledTopics NONE =
            new UnsettledTopics(Trie.keyedBy(Tally::topic, tally -> HeapBytes.UNSETTLED_TOPIC));

    private final Trie<String, Tally> tallies;

    private record Tally(String topic, int states) {}

    private UnsettledTopics(Trie<String, Tally> tallies) {
        this.tallies = tallies;
    }

    /** How many such states there are in all. A partition may be in several. */
    static int statesIn(PartitionCounts counts) {
        return counts.leaderless + counts.reassigning + counts.withElr;
    }

    /** The topic has so many more such states, or fewer. */
    UnsettledTopics adding(String topic, int states, EditToken token) {
        if (states == 0) {
            return this;
        }
        Tally before = tallies.get(topic);
        int after = states + (before == null ? 0 : before.states);
        return new UnsettledTopics(
                after == 0 ? tallies.without(topic, token) : tallies.with(new Tally(topic, after), token));
    }

    /** In the order of all topics. */
    void forEachName(Consumer<String> action) {
        tallies.forEach(tally -> action.accept(tally.topic));
    }

    /** As {@link Trie#visitFrom}. */
    boolean visitFrom(@Nullable String start, Predicate<String> visitor) {
        return tallies.visitFrom(start, tally -> visitor.test(tally.topic));
    }

    long heapBytes() {
        return tallies.heapBytes();
    }
}
