package dev.quorate.raft.replication;

import dev.quorate.raft.Raft;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Reads that wait for proof of leadership. Without it, a leader that has been deposed and not yet noticed would answer
 * from a state that lacks its successor's writes.
 *
 * <p>A lease would rest on clocks, and a Fetch that arrives after a read may have been sent before it. So the proof is
 * a round of the {@link BeginEpochSender} that began after the read.
 */
final class ReadConfirmations {
    private record Waiting(long round, long deadline, Raft.Confirmation confirmation) {}

    private final Clock clock;
    private final AdaptiveTimeouts adaptive;
    private final BeginEpochSender beginEpochs;
    private final Queue<Waiting> waiting = new ArrayDeque<>();

    ReadConfirmations(Clock clock, AdaptiveTimeouts adaptive, BeginEpochSender beginEpochs) {
        this.clock = clock;
        this.adaptive = adaptive;
        this.beginEpochs = beginEpochs;
    }

    void add(Raft.Confirmation confirmation) {
        waiting.add(new Waiting(beginEpochs.nextRound(), clock.now() + adaptive.checkQuorumMs(), confirmation));
    }

    long poll() {
        if (waiting.isEmpty()) {
            return Clock.NEVER;
        }
        long accepted = beginEpochs.roundAcceptedByMajority();
        for (Waiting first = waiting.peek(); first != null; first = waiting.peek()) {
            if (first.round() > accepted && clock.now() < first.deadline()) {
                return first.deadline();
            }
            waiting.remove().confirmation().complete(first.round() <= accepted);
        }
        return Clock.NEVER;
    }

    void close() {
        while (!waiting.isEmpty()) {
            waiting.remove().confirmation().complete(false);
        }
    }
}
