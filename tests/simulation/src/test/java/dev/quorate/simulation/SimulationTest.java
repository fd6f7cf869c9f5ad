package dev.quorate.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final int SEEDS = 300;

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
        for (Coverage.Event event : Coverage.Event.values()) {
            assertThat(total.count(event)).as("%s, of %s", event, total).isGreaterThan(count / 40);
        }
    }
}
