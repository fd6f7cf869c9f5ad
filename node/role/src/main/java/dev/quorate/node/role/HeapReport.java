package dev.quorate.node.role;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.node.role.health.HealthProblem;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of its limit the metadata takes, on the node that has the least heap.
 *
 * @param nodeId that node
 */
public record HeapReport(long metadataBytes, int nodeId, HeapRule heap) {
    /**
     * A controller registers its heap as the upper end of a feature's range. That puts it in the log, where it outlasts
     * leaders and counts while its voter is down. Kafka keeps such a range and, since it includes 0, ignores it.
     */
    private static final String FEATURE = "quorate.heap.mib";

    private static final double FULL_SHARE = 0.95;

    /** What a controller with this heap adds to its registration. */
    public static FeatureRange announcement(HeapRule heap) {
        return new FeatureRange(FEATURE, (short) 0, (short) Math.min(Short.MAX_VALUE, heap.heapBytes() / HeapRule.MIB));
    }

    /** Compares this node's heap with those of the voters that have registered one. */
    public static HeapReport of(MetadataImage image, int self, HeapRule ownHeap, Collection<Integer> voters) {
        int least = self;
        long leastBytes = ownHeap.heapBytes();
        for (int voter : voters) {
            // This node's own registration may date from before its restart.
            RegisterControllerRecord registration =
                    voter == self ? null : image.controllers().get(voter);
            FeatureRange announced = registration == null ? null : registration.feature(FEATURE);
            if (announced != null && announced.max() * HeapRule.MIB < leastBytes) {
                least = voter;
                leastBytes = announced.max() * HeapRule.MIB;
            }
        }
        return new HeapReport(image.heapBytes(), least, new HeapRule(leastBytes));
    }

    /** For a controller, which answers for all voters, or for another node, which answers for itself. */
    public static HeapReport of(Node node, MetadataImage image) {
        Collection<Integer> voters = node.settings().roles().isController()
                ? node.quorum().status().membership().voters().ids()
                : List.of();
        return of(image, node.settings().nodeId(), HeapRule.ofThisProcess(), voters);
    }

    public boolean isNearlyFull() {
        return heap.isNearlyFull(metadataBytes);
    }

    /** Whether growth is being refused, or is about to be. Refusals keep the metadata just short of the limit. */
    public boolean isFull() {
        return metadataBytes >= FULL_SHARE * heap.limitBytes();
    }

    public boolean isOverLimit() {
        return metadataBytes > heap.limitBytes();
    }

    /** What a health check is told, or null while the heap has room. */
    public @Nullable HealthProblem problem() {
        if (!isNearlyFull()) {
            return null;
        }
        String detail = describe() + " " + remedy();
        return isFull()
                ? new HealthProblem(HealthProblem.Kind.HEAP_FULL, "finds no room for the cluster to grow.", detail)
                : new HealthProblem(
                        HealthProblem.Kind.HEAP_NEARLY_FULL, "finds little room for the cluster to grow.", detail);
    }

    /** As in "the 44.8 MiB that node 2's heap of 128 MiB admits". */
    public String limit() {
        return "the " + HeapRule.inMib(heap.limitBytes()) + " that node " + nodeId + "'s heap of "
                + HeapRule.inMib(heap.heapBytes()) + " admits";
    }

    public String describe() {
        return "The metadata takes " + HeapRule.inMib(metadataBytes) + (isOverLimit() ? ", more than " : " of ")
                + limit() + ".";
    }

    public String remedy() {
        return "Restart each node that has less with a larger heap (" + HeapRule.optionFor(metadataBytes)
                + " in JAVA_OPTS), one at a time, or delete what the cluster does not need.";
    }
}
