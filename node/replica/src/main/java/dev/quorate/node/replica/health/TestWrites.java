package dev.quorate.node.replica.health;

import dev.quorate.image.record.NoOpRecord;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Replica;
import java.util.List;
import org.apache.kafka.common.protocol.Errors;

/** Sends a record that changes nothing down the path of every write, so that a health check can watch it commit. */
final class TestWrites implements Proposal<Boolean> {
    /** Whoever may describe the quorum may ask, and must not be able to fill the log that way. */
    static final long SPACING_MS = 100;

    private final Replica replica;
    private final Clock clock;
    private volatile boolean underWay;
    private long notBeforeMs;

    TestWrites(Replica replica, Clock clock) {
        this.replica = replica;
        this.clock = clock;
    }

    /** For the Raft loop. It does nothing if the last one is recent or unfinished, so a caller keeps asking. */
    void request() {
        long nowMs = clock.monotonicMs();
        if (!underWay && nowMs >= notBeforeMs) {
            underWay = true;
            notBeforeMs = nowMs + SPACING_MS;
            replica.propose(this);
        }
    }

    @Override
    public Decision<Boolean> decide(Head head) {
        return Decision.of(List.of(new NoOpRecord()), true);
    }

    @Override
    public void complete(Boolean reply, long endOffset) {
        underWay = false;
    }

    @Override
    public void fail(Errors error, String message) {
        underWay = false;
    }
}
