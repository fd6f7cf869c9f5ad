package dev.quorate.simulation;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The network's links, each one way, and its weather. No partition cuts off the host {@link #CLIENT}. */
final class SimulatedNetwork {
    static final int CLIENT = 0;
    static final long LONGEST_DELAY_MICROS = 3000 * World.MS;

    /** Whether messages are turned into bytes and back, which checks the wire forms and costs time. */
    final boolean encodes;

    double lossRate;
    double duplicationRate;
    double resetRate;
    /** How often a message may take the longest delay. */
    double stragglerRate;

    private final World world;
    private final int latencyMicros;
    /** The links that are cut, and whether each says so. */
    private final Map<Integer, Boolean> cut = new HashMap<>();

    private final Set<SimulatedCall<?, ?>> unanswered = new LinkedHashSet<>();

    SimulatedNetwork(World world) {
        this.world = world;
        encodes = world.chance(0.1);
        latencyMicros = world.pick(List.of(200, 2000, 10_000));
    }

    /** A firewall either drops what it stops, or rejects it so that a live node looks dead. */
    void cut(int from, int to, boolean rejecting) {
        cut.put(link(from, to), rejecting);
    }

    boolean rejects(int from, int to) {
        return !cut.isEmpty() && cut.getOrDefault(link(from, to), false);
    }

    void mend(int from, int to) {
        cut.remove(link(from, to));
    }

    void calm() {
        cut.clear();
        lossRate = 0;
        duplicationRate = 0;
        resetRate = 0;
        stragglerRate = 0;
    }

    private static int link(int from, int to) {
        return from * 1000 + to;
    }

    /** Runs {@code arrival} after a delay, or never. */
    void carry(int from, int to, long heldBackMicros, Runnable arrival) {
        if ((cut.isEmpty() || !cut.containsKey(link(from, to))) && !world.chance(lossRate)) {
            long limit = world.chance(stragglerRate) ? LONGEST_DELAY_MICROS : latencyMicros;
            world.after(heldBackMicros + 20 + world.random.nextLong(limit), arrival);
        }
    }

    void opened(SimulatedCall<?, ?> call) {
        unanswered.add(call);
    }

    /** Returns false if the call had ended before. */
    boolean closed(SimulatedCall<?, ?> call) {
        return unanswered.remove(call);
    }

    void resetConnectionsTo(SimulatedProcess dead) {
        for (SimulatedCall<?, ?> call : List.copyOf(unanswered)) {
            if (call.server == dead) {
                call.reset();
            }
        }
    }
}
