package dev.quorate.raft;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Reads that wait for proof of leadership. A lease would rest on clocks, and a Fetch that arrives after a read may have
 * been sent before it, so the proof is a round of the {@link Announcer} that began after the read.
 */
final class ReadConfirmations {
    private record Waiting(long round, long deadline, Raft.Confirmation confirmation) {}

    private final Core core;
    private final Announcer announcer;
    private final Queue<Waiting> waiting = new ArrayDeque<>();

    ReadConfirmations(Core core, Announcer announcer) {
        this.core = core;
        this.announcer = announcer;
    }

    void add(Raft.Confirmation confirmation) {
        waiting.add(new Waiting(announcer.nextRound(), core.now + core.patience.checkQuorumMs(), confirmation));
    }

    long poll() {
        if (waiting.isEmpty()) {
            return Core.NEVER;
        }
        long accepted = announcer.roundAcceptedByMajority();
        for (Waiting first = waiting.peek(); first != null; first = waiting.peek()) {
            if (first.round() > accepted && core.now < first.deadline()) {
                return first.deadline();
            }
            waiting.remove().confirmation().complete(first.round() <= accepted);
        }
        return Core.NEVER;
    }

    void close() {
        while (!waiting.isEmpty()) {
            waiting.remove().confirmation().complete(false);
        }
    }
}
