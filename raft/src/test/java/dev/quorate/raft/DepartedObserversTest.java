package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import org.junit.jupiter.api.Test;

class DepartedObserversTest {
    private final Quorum quorum = Quorum.of(1).ledBy(1);

    @Test
    void aFewAreListedForFiveMinutesAsKafkaListsThem() {
        fetchOnce(10);

        assertThat(quorum.runFor(seconds(290)).describe().observers()).hasSize(10);
        assertThat(quorum.runFor(seconds(20)).describe().observers()).isEmpty();
    }

    @Test
    void aCrowdIsCappedAndSoonThinnedToThoseThatLeftLast() {
        int last = fetchOnce(Roster.MAX_OBSERVERS + 500);
        assertThat(quorum.describe().observers()).hasSize(Roster.MAX_OBSERVERS);

        assertThat(quorum.runFor(seconds(31)).describe().observers())
                .hasSize(Roster.MANY_OBSERVERS)
                .anyMatch(observer -> observer.key().id() == last);
    }

    /** Returns the last one's id. */
    private int fetchOnce(int observers) {
        int epoch = quorum.leadership().epoch();
        LogPosition end = quorum.leader().status().logEnd();
        int id = 100;
        for (int i = 0; i < observers; i++) {
            var fetch = new RaftRequest.Fetch(epoch, new ReplicaKey(++id, new UUID(1, id)), end, -1, 0, 100);
            quorum.leader().receive(fetch, Stamp.ABSENT, (response, stamp) -> {});
        }
        return id;
    }
}
