package dev.quorate.node.role.checkup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.VoterSet;
import org.junit.jupiter.api.Test;

class VitalsTest {
    private static final int SAMPLE_MS = 500;

    private final ManualTime clock = new ManualTime();
    private final ManualTime stateLoop = new ManualTime();
    private long logEnd = 10;
    private long highWatermark = 10;

    @Test
    void eitherLoopThatStopsIsAnAilmentUntilItTurnsAgain() {
        Vitals vitals = vitals(0);
        run(vitals, 60_000, true);
        assertThat(vitals.ailments()).isEmpty();

        run(vitals, Vitals.STALL_LIMIT_MS + SAMPLE_MS, false);
        assertThat(vitals.ailments()).map(Ailment::kind).containsExactly(Ailment.Kind.STUCK);
        stateLoop.settle();
        assertThat(vitals.ailments()).isEmpty();

        clock.advance(Vitals.STALL_LIMIT_MS + 1);
        assertThat(vitals.ailments()).map(Ailment::kind).containsExactly(Ailment.Kind.STUCK);
    }

    @Test
    void withoutIdleWritesOnlyAnUncommittedRecordIsOverdue() {
        Vitals vitals = vitals(0);
        run(vitals, 60_000, true);
        assertThat(vitals.commitStallMs()).isZero();

        logEnd++;
        run(vitals, 7_000, true);
        assertThat(vitals.commitStallMs()).isEqualTo(7_000);

        highWatermark++;
        assertThat(vitals.commitStallMs()).isZero();
    }

    @Test
    void withIdleWritesAQuietLogIsOverdue() {
        Vitals vitals = vitals(2_000);
        vitals.sample(true);
        assertThat(vitals.ailments()).map(Ailment::kind).containsExactly(Ailment.Kind.DISK_FULL);

        run(vitals, 7_000, true);
        assertThat(vitals.commitStallMs()).isEqualTo(5_000);
        assertThat(vitals.ailments()).isEmpty();
    }

    private void run(Vitals vitals, long ms, boolean stateLoopTurns) {
        for (long passed = 0; passed < ms; passed += SAMPLE_MS) {
            clock.advance(SAMPLE_MS);
            vitals.sample(false);
            if (stateLoopTurns) {
                stateLoop.settle();
            }
        }
    }

    private Vitals vitals(int idleIntervalMs) {
        return new Vitals(clock, stateLoop, this::status, idleIntervalMs);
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
