package dev.quorate.zookeeper;

import dev.quorate.image.record.PartitionRecord;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Where a partition's replicas are. During a move, they are the target and also those that are leaving. */
public record Assignment(List<Integer> replicas, List<Integer> adding, List<Integer> removing) {
    public static Assignment of(PartitionRecord partition) {
        return new Assignment(
                list(partition.replicas()), list(partition.addingReplicas()), list(partition.removingReplicas()));
    }

    public List<Integer> target() {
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

    private static List<Integer> list(int[] ids) {
        return Arrays.stream(ids).boxed().toList();
    }

    private static List<Integer> without(List<Integer> all, List<Integer> unwanted) {
        return all.stream().filter(id -> !unwanted.contains(id)).toList();
    }
}
