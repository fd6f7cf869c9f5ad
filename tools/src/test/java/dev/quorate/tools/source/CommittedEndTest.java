package dev.quorate.tools.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.protocol.codec.Tags;
import java.util.List;
import org.apache.kafka.common.message.DescribeQuorumResponseData.PartitionData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.ReplicaState;
import org.junit.jupiter.api.Test;

/** The proof for a leader that confirms nothing itself. Its log ends at 10 when it is first asked. */
class CommittedEndTest {
    private final CommittedEnd proof = new CommittedEnd(description(8, 0));

    @Test
    void onlyTheCommitOfALaterRecordIsProof() {
        assertThat(proof.isCompleteWith(description(10, 0))).isFalse();
        assertThat(proof.isCompleteWith(description(11, 0))).isTrue();
    }

    @Test
    void fetchesThatWereOnTheirWayAreNoProof() {
        assertThat(proof.isCompleteWith(description(8, 1))).isFalse();
        assertThat(proof.isCompleteWith(description(8, 2))).isFalse();
        assertThat(proof.isCompleteWith(description(8, 2))).isFalse();
        assertThat(proof.isCompleteWith(description(8, 3))).isTrue();
    }

    @Test
    void aVoterInRepairProvesNothing() {
        for (int fetchMs = 1; fetchMs < 10; fetchMs++) {
            PartitionData now = description(8, fetchMs);
            Tags.IN_REPAIR.put(now.currentVoters().get(1), new byte[0]);
            assertThat(proof.isCompleteWith(now)).isFalse();
        }
    }

    /** Voter 1 leads, 2 fetches, and 3 is silent. */
    private static PartitionData description(long highWatermark, long lastFetchMs) {
        return new PartitionData()
                .setLeaderId(1)
                .setHighWatermark(highWatermark)
                .setCurrentVoters(List.of(
                        new ReplicaState().setReplicaId(1).setLogEndOffset(Math.max(10, highWatermark)),
                        new ReplicaState().setReplicaId(2).setLastFetchTimestamp(lastFetchMs),
                        new ReplicaState().setReplicaId(3)));
    }
}
