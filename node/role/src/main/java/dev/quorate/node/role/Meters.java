package dev.quorate.node.role;

import dev.quorate.node.foundation.loop.LatencyHistogram;

/**
 * A node's timings.
 *
 * @param commits from a decision on the active controller until it has committed
 * @param syncs of the log
 */
public record Meters(LatencyHistogram commits, LatencyHistogram syncs) {
    public Meters() {
        this(new LatencyHistogram(), new LatencyHistogram());
    }
}
