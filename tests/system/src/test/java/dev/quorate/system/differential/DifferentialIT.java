package dev.quorate.system.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.message.ApiMessageType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random requests, sound and flawed, get the same replies from Kafka 4.4.0 and from Quorate, and leave the same state.
 * Each run starts at the oldest metadata version and upgrades as it goes. {@code -Ddifferential.seed} picks another run.
 */
class DifferentialIT {
    private static final String OLDEST_RELEASE = "3.3-IV3";

    @Test
    void thousandsOfRequests() {
        compare(Long.getLong("differential.seed", 1), 4_000, 3);
    }

    @Tag("long")
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    @ParameterizedTest
    @ValueSource(longs = {11, 12, 13, 14, 15, 16, 17, 18})
    void twoHundredThousandRequestsInEightRuns(long seed) {
        compare(seed, 25_000, 30);
    }

    private static void compare(long seed, int requests, int leastOfEachOutcome) {
        Map<ApiMessageType, Comparison.Tally> tallies;
        try (var comparison = new Comparison(seed, OLDEST_RELEASE)) {
            tallies = comparison.run(requests);
        }
        assertThat(tallies).containsOnlyKeys(Workload.apis()).allSatisfy((api, tally) -> {
            assertThat(tally.successes()).as("successes of %s", api).isGreaterThanOrEqualTo(leastOfEachOutcome);
            assertThat(tally.failures()).as("failures of %s", api).isGreaterThanOrEqualTo(leastOfEachOutcome);
        });
    }
}
