package dev.quorate.tools.admin.topic;

import java.util.List;
import java.util.UUID;

/** A topic and its partitions, in order. */
public record TopicState(String name, UUID id, List<Partition> partitions) {
    /** One partition. Its leader is negative if there is none. */
    public record Partition(
            int index,
            int leader,
            List<Integer> replicas,
            List<Integer> isr,
            List<Integer> adding,
            List<Integer> removing,
            List<Integer> elr,
            List<Integer> lastKnownElr) {
        /** Replicas that a reassignment is still filling do not count. */
        public int replicationFactor() {
            return replicas.size() - adding.size();
        }

        boolean isReassigning() {
            return !adding.isEmpty() || !removing.isEmpty();
        }
    }

    int replicationFactor() {
        return partitions.isEmpty() ? 0 : partitions.get(0).replicationFactor();
    }
}
