package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.peers.Peers;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WitnessOrderTest {
    /** Node 4 may have won with node 5's forgotten vote after the others answered, and lost its disk before it did. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void witnessesMustSpeakAgainAfterAVoterThatHasForgottenItsEpoch(int fallsSilent) {
        var quorum =
                Quorum.of(1, 2, 3, 4, 5).ledBy(1).write("a").settle().wipe(4).wipe(5);
        var asked = new AtomicInteger();
        quorum.network.drop = (from, outbound) -> from == 4
                || (from == 5
                        && outbound.peerId() == fallsSilent
                        && outbound.lane() == Outbound.Lane.ELECTION
                        && outbound.request().equals(Peers.PROBE)
                        && !quorum.node(5).values().isEmpty()
                        && asked.incrementAndGet() > 1);

        quorum.start(4, 5).runFor(seconds(10));

        assertThat(quorum.node(5).values()).containsExactly("a");
        assertThat(quorum.node(5).store.repairReason()).isNotNull();
        assertThat(quorum.heal().settle().node(4).values()).containsExactly("a");
    }
}
