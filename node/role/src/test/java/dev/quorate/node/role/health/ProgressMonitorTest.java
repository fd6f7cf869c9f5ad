package dev.quorate.node.role.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.VoterSet;
import org.junit.jupiter.api.Test;

class ProgressMonitorTest {
    private static final int SAMPLE_MS = 500;

    private final ManualTime clock = new ManualTime();
    private final ManualTime stateLoop = new ManualTime();
    private long logEnd = 10;
    private long highWatermark = 10;

    @Test
    void eitherLoopThatStopsIsAProblemUntilItTurnsAgain() {
        ProgressMonitor progress = progress(0);
        run(progress, 60_000, true);
        assertThat(progress.problems()).isEmpty();

        run(progress, ProgressMonitor.STALL_LIMIT_MS + SAMPLE_MS, false);
        assertThat(progress.problems()).map(HealthProblem::kind).containsExactly(HealthProblem.Kind.STUCK);
        stateLoop.settle();
        assertThat(progress.problems()).isEmpty();

        clock.advance(ProgressMonitor.STALL_LIMIT_MS + 1);
        assertThat(progress.problems()).map(HealthProblem::kind).containsExactly(HealthProblem.Kind.STUCK);
    }

    @Test
    void withoutIdleWritesOnlyAnUncommittedRecordIsOverdue() {
        ProgressMonitor progress = progress(0);
        run(progress, 60_000, true);
        assertThat(progress.commitStallMs()).isZero();

        logEnd++;
        run(progress, 7_000, true);
        assertThat(progress.commitStallMs()).isEqualTo(7_000);

        highWatermark++;
        assertThat(progress.commitStallMs()).isZero();
    }

    @Test
    void withIdleWritesAQuietLogIsOverdue() {
        ProgressMonitor progress = progress(2_000);
        progress.sample(true);
        assertThat(progress.problems()).map(HealthProblem::kind).containsExactly(HealthProblem.Kind.DISK_FULL);

        run(progress, 7_000, true);
        assertThat(progress.commitStallMs()).isEqualTo(5_000);
        assertThat(progress.problems()).isEmpty();
    }

    private void run(ProgressMonitor progress, long ms, boolean stateLoopTurns) {
        for (long passed = 0; passed < ms; passed += SAMPLE_MS) {
            clock.advance(SAMPLE_MS);
            progress.sample(false);
            if (stateLoopTurns) {
                stateLoop.settle();
            }
        }
    }

    private ProgressMonitor progress(int idleIntervalMs) {
        return new ProgressMonitor(clock, stateLoop, this::status, idleIntervalMs);
    }

    private RaftStatus status() {
        return new RaftStatus(
                RaftStatus.State.LEADER,
                Leadership.UNKNOWN,
                null,
                0,
                new LogPosition(logEnd, 1),
                logEnd,
                highWatermark,
                highWatermark,
                0,
                new Membership(0, VoterSet.EMPTY),
                null,
                null,
                null);
    }
}
