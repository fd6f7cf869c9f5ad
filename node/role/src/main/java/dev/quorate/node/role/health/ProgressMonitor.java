package dev.quorate.node.role.health;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.raft.QuorumProblem;
import dev.quorate.raft.RaftStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Whether a node's loops turn, its disk takes writes and its log commits. The Raft loop takes a sample now and then, so
 * a write pays nothing. Any thread may read, and never waits for a loop that may be the trouble.
 */
public final class ProgressMonitor {
    /** Far above any pause of a working node, and below the time for which clients wait. */
    public static final long STALL_LIMIT_MS = 5_000;

    private final Clock clock;
    private final Loop stateLoop;
    private final Supplier<RaftStatus> status;
    private final int idleIntervalMs;
    private volatile boolean diskFull;
    private volatile boolean pingUnderWay;
    private volatile long lastPingMs;
    private volatile long highWatermark = -1;
    private volatile long lastProgressMs;

    /** @param idleIntervalMs how often an idle leader writes, or 0 if it does not */
    public ProgressMonitor(Clock clock, Loop stateLoop, Supplier<RaftStatus> status, int idleIntervalMs) {
        this.clock = clock;
        this.stateLoop = stateLoop;
        this.status = status;
        this.idleIntervalMs = idleIntervalMs;
        lastPingMs = clock.monotonicMs();
        lastProgressMs = lastPingMs;
    }

    /** For the Raft loop. A ping passes through both loops, so it stops if either does. */
    public void sample(boolean isDiskFull) {
        diskFull = isDiskFull;
        RaftStatus now = status.get();
        boolean commitIsDue = idleIntervalMs > 0 || now.logEnd().endOffset() > now.highWatermark();
        if (now.highWatermark() != highWatermark || !commitIsDue) {
            lastProgressMs = clock.monotonicMs();
            highWatermark = now.highWatermark();
        }
        if (!pingUnderWay) {
            pingUnderWay = true;
            stateLoop.executeHereIfIdle(() -> {
                lastPingMs = clock.monotonicMs();
                pingUnderWay = false;
            });
        }
    }

    /** How long ago the Raft loop and the state loop were both seen to turn. */
    public long loopSilenceMs() {
        return clock.monotonicMs() - lastPingMs;
    }

    /** How long a commit has been overdue: of a record in this node's log, or of the one that an idle leader writes. */
    public long commitStallMs() {
        return status.get().highWatermark() != highWatermark
                ? 0
                : Math.max(0, clock.monotonicMs() - lastProgressMs - idleIntervalMs);
    }

    public List<HealthProblem> problems() {
        List<HealthProblem> problems = new ArrayList<>();
        if (diskFull) {
            problems.add(new HealthProblem(
                    HealthProblem.Kind.DISK_FULL,
                    "has a full disk, so it stores nothing. Make room, and it carries on."));
        }
        long silenceMs = loopSilenceMs();
        if (silenceMs > STALL_LIMIT_MS) {
            problems.add(new HealthProblem(
                    HealthProblem.Kind.STUCK,
                    "has been stuck in one step for " + silenceMs / 1000 + " s, so it applies and decides nothing."
                            + " Take a thread dump, which shows any plug-in that hangs, and restart it."));
        }
        QuorumProblem problem = status.get().problem();
        if (problem != null) {
            problems.add(HealthProblem.of(problem));
        }
        return problems;
    }
}
