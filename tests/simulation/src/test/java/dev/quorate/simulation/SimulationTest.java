package dev.quorate.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.simulation.Coverage.Event;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final int SEEDS = 300;
    /** Reached by a few seeds in a hundred, so that only the long run is sure to meet them. */
    private static final Set<Event> RARE = EnumSet.of(
            Event.REOPENED_FOR_REPAIR,
            Event.STANDALONE_AGAIN,
            Event.OLD_COPY_NOTICED,
            Event.CONSENT,
            Event.FENCED_BY_NEW_LEADER,
            Event.ELECTION_ON_SLOW_DISKS,
            Event.TOO_FEW_SURVIVORS,
            Event.FORKED_BY_OLD_COPY,
            Event.FOUNDED_AGAIN,
            Event.COPY_KEPT_IN_FORK);

    @Test
    void clustersSurviveTheirFaults() {
        runAndRequireCoverage(0, SEEDS);
    }

    @Test
    @Tag("long")
    void clustersSurviveManyMore() {
        runAndRequireCoverage(SEEDS, 10_000);
    }

    @Test
    void seedTakesTheSameCourseEveryTime() {
        for (long seed = 0; seed < 10; seed++) {
            assertThat(Seeds.run(seed).fingerprint()).isEqualTo(Seeds.run(seed).fingerprint());
        }
    }

    private static void runAndRequireCoverage(long first, int count) {
        var total = new Coverage();
        for (long seed = first; seed < first + count; seed++) {
            total.add(Seeds.run(seed).coverage);
        }
        for (Event event : Event.values()) {
            assertThat(total.count(event))
                    .as("%s, of %s", event, total)
                    .isGreaterThanOrEqualTo(count / (RARE.contains(event) ? 500 : 40));
        }
    }
}
