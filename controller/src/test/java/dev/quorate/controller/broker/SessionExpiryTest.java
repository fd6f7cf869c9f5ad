package dev.quorate.controller.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The check of sessions at its worst: very many brokers, nearly all of which go silent together. */
class SessionExpiryTest {
    private static final int BROKERS = 1000;

    @Test
    void aCrowdOfSilentBrokersIsFencedOneToATurnAndTheLiveOnesAreLeft() {
        var cluster = new ClusterFixture()
                .withBrokers(IntStream.rangeClosed(1, BROKERS).toArray());
        long before = cluster.controller().nextOffset();

        cluster.silenceAllBut(1, BROKERS);

        assertThat(cluster.image().brokers().all())
                .filteredOn(RegisterBrokerRecord::isActive)
                .extracting(RegisterBrokerRecord::brokerId)
                .containsExactlyInAnyOrder(1, BROKERS);
        assertThat(cluster.controller().nextOffset() - before).isEqualTo(BROKERS - 2);
        assertThat(cluster.controller().largestStep()).isOne();
    }
}
