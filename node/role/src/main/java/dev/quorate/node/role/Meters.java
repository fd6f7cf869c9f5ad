package dev.quorate.node.role;

import dev.quorate.node.foundation.loop.Latencies;

/**
 * A node's timings.
 *
 * @param commits from a decision on the active controller until it has committed
 * @param syncs of the log
 */
public record Meters(Latencies commits, Latencies syncs) {
    public Meters() {
        this(new Latencies(), new Latencies());
    }
}
