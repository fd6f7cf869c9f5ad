package dev.quorate.node.foundation.loop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LatencyHistogramTest {
    @Test
    void aDurationFallsIntoTheFirstBucketWhoseBoundHoldsIt() {
        for (long nanos : new long[] {0, 62_500, 62_501, 125_000, 125_001, 1_000_000, 8_192_000_000L, Long.MAX_VALUE}) {
            var latencies = new LatencyHistogram();
            latencies.record(nanos);

            int bucket = 0;
            while (LatencyHistogram.boundSeconds(bucket) < nanos / 1e9) {
                bucket++;
            }
            assertThat(latencies.count(bucket)).as("%d ns", nanos).isOne();
            assertThat(latencies.count()).isOne();
        }
    }
}
