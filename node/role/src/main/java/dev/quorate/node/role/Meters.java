package dev.quorate.node.role;

import dev.quorate.image.record.FenceCause;
import dev.quorate.node.foundation.loop.LatencyHistogram;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A node's timings and counts.
 *
 * @param commits from a decision on the active controller until it has committed
 * @param syncs of the log
 * @param fencings that this controller has decided, counted by their cause
 */
public record Meters(LatencyHistogram commits, LatencyHistogram syncs, Map<FenceCause, Long> fencings) {
    public Meters() {
        this(new LatencyHistogram(), new LatencyHistogram(), new ConcurrentHashMap<>());
    }
}
