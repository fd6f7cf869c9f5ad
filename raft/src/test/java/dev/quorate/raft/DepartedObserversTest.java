package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.RaftResponse.Verdict;
import dev.quorate.raft.replication.ProgressTracker;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class DepartedObserversTest {
    private final Quorum quorum = Quorum.dynamic(1).ledBy(1);

    @Test
    void aFewAreListedForFiveMinutesAsKafkaListsThem() {
        fetchOnce(10);

        assertThat(quorum.runFor(seconds(290)).describe().observers()).hasSize(10);
        assertThat(quorum.runFor(seconds(20)).describe().observers()).isEmpty();
    }

    @Test
    void aCrowdIsCappedAndSoonThinnedToThoseThatLeftLast() {
        int last = fetchOnce(ProgressTracker.MAX_OBSERVERS + 500);
        assertThat(quorum.describe().observers()).hasSize(ProgressTracker.MAX_OBSERVERS);

        assertThat(quorum.runFor(seconds(31)).describe().observers())
                .hasSize(ProgressTracker.MANY_OBSERVERS)
                .anyMatch(observer -> observer.key().id() == last);
    }

    @Test
    void aControllerThatACrowdPushedOutIsFoundAgainAndBecomesAVoter() {
        quorum.add(2, Participation.CONTROLLER);
        quorum.runFor(seconds(1));
        fetchOnce(ProgressTracker.MAX_OBSERVERS);
        assertThat(quorum.describe().observers())
                .noneMatch(observer -> observer.key().id() == 2);

        assertThat(quorum.addVoter(2)).isEqualTo(Verdict.DONE);
        assertThat(quorum.voters()).containsExactly(1, 2);
    }

    /** Returns the last one's id. */
    private int fetchOnce(int observers) {
        int epoch = quorum.leadership().epoch();
        LogPosition end = quorum.leader().status().logEnd();
        int id = 100;
        for (int i = 0; i < observers; i++) {
            var fetch = new RaftRequest.Fetch(epoch, new ReplicaKey(++id, new UUID(1, id)), end, -1, 0, 100);
            quorum.leader().receive(fetch, SenderInfo.ABSENT, (response, senderInfo) -> {});
        }
        return id;
    }
}
