package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.state.ReplicatedLog;
import org.junit.jupiter.api.Test;

class RememberedCommitTest {
    /** Node 1 saw "b" commit and is down. Node 2 is put back to before "b", and node 3 never had it. */
    private static Quorum afterAnOldCopyIsPutBack() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").settle();
        long oldEnd = quorum.node(2).log.endOffset();
        quorum.kill(3).write("b", "c", "d", "e").runFor(100).kill(1, 2);
        quorum.node(2).log.cutAt(oldEnd);
        quorum.checker.suspended = true;
        return quorum.start(2, 3).settle();
    }

    @Test
    void restartedVoterStopsRatherThanTruncateWhatItSawCommit() {
        var quorum = afterAnOldCopyIsPutBack().start(1).runFor(seconds(5));
        assertThat(quorum.node(1).fatal).contains("was committed");
        assertThat(quorum.node(1).values()).containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    void restartedVoterRefusesASnapshotThatIsBehindWhatItSawCommit() {
        var quorum = afterAnOldCopyIsPutBack();
        quorum.compact(quorum.leader().id).start(1).runFor(seconds(5));
        assertThat(quorum.node(1).fatal).contains("was committed");
        assertThat(quorum.node(1).values()).containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    void positionInAnotherEpochContradictsTheCommits() {
        TestNode node = Quorum.of(1, 2, 3).ledBy(1).write("a").settle().node(1);
        var log = new ReplicatedLog(node.log, VoterSet.EMPTY, node);
        long end = log.committedOffset();
        int epoch = node.log.lastEpoch();
        assertThat(log.contradictsCommits(new LogPosition(end, epoch))).isFalse();
        assertThat(log.contradictsCommits(new LogPosition(end + 1, epoch + 1))).isFalse();
        assertThat(log.contradictsCommits(new LogPosition(end, epoch + 1))).isTrue();
        assertThat(log.contradictsCommits(new LogPosition(end + 1, epoch - 1))).isTrue();
    }

    @Test
    void snapshotWaitsForRoom() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).kill(3).write("a", "b").compact(1);
        quorum.node(3).log.full = true;
        quorum.start(3).runFor(seconds(5));
        assertThat(quorum.node(3).snapshotsInstalled).isZero();
        quorum.node(3).log.full = false;
        assertThat(quorum.settle().node(3).values()).containsExactly("a", "b");
    }
}
