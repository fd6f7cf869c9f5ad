package dev.quorate.controller.partition;

import dev.quorate.controller.decision.Command;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.role.Head;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The brokers that are being taken out of their partitions, step by step. For the state loop.
 *
 * <p>The record that fences a broker, or retires a directory, comes after the last step. So whoever reads it finds the
 * partitions changed, and after a failover any controller, Kafka's too, sees that the work is still to do. Meanwhile
 * other decisions must already treat the broker as gone: one that put it back into a partition which the steps have
 * passed would leave that partition with a fenced leader for good.
 */
public final class PendingEvictions {
    private final Map<Integer, List<MetadataRecord>> outcomes = new HashMap<>();

    /** While this holds, nothing else may change the broker's registration. */
    public boolean isUnderWay(int broker) {
        return outcomes.containsKey(broker);
    }

    /** The command, deciding as if every eviction were complete. */
    public <Q, R> Command<Q, R> foreseenBy(Command<Q, R> command) {
        return (head, request) -> command.decide(
                outcomes.isEmpty()
                        ? head
                        : new Head(
                                foresee(head.image()),
                                head.nextOffset(),
                                head.kraftVersion(),
                                head.wallMs(),
                                head.monotonicMs()),
                request);
    }

    MetadataImage foresee(MetadataImage image) {
        MetadataImage foreseen = image;
        for (List<MetadataRecord> outcome : outcomes.values()) {
            foreseen = foreseen.apply(outcome);
        }
        return foreseen;
    }

    void begin(int broker, List<MetadataRecord> outcome) {
        outcomes.put(broker, outcome);
    }

    void end(int broker) {
        outcomes.remove(broker);
    }
}
