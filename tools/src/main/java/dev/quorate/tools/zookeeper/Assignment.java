package dev.quorate.tools.zookeeper;

import dev.quorate.image.record.PartitionRecord;
import dev.quorate.tools.audit.Describe;
import java.util.List;
import java.util.stream.Stream;

/** Where a partition's replicas are. During a move, they are the target and also those that are leaving. */
record Assignment(List<Integer> replicas, List<Integer> adding, List<Integer> removing) {
    static Assignment of(PartitionRecord partition) {
        return new Assignment(
                Describe.list(partition.replicas()),
                Describe.list(partition.addingReplicas()),
                Describe.list(partition.removingReplicas()));
    }

    List<Integer> target() {
        return without(replicas, removing);
    }

    /** Starts the move that ZooKeeper's controller had been asked for. No replica is dropped before it ends. */
    Assignment movingTo(List<Integer> target) {
        if (target.equals(target())) {
            return this;
        }
        List<Integer> leaving = without(replicas, target);
        return new Assignment(
                Stream.concat(target.stream(), leaving.stream()).toList(),
                without(target, without(replicas, adding)),
                leaving);
    }

    private static List<Integer> without(List<Integer> all, List<Integer> unwanted) {
        return all.stream().filter(id -> !unwanted.contains(id)).toList();
    }
}
