package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A leader comes where the voters that are left provably hold every commit, and nowhere else. */
class ElectionDuringRepairTest {
    @Test
    void theIntactVoterOfTwoIsElectedWhicheverLostItsDisk() {
        for (int lost : new int[] {1, 2}) {
            var quorum = Quorum.of(1, 2).ledBy(1).write("a").kill(1, 2).wipe(lost);

            assertThat(quorum.start(1, 2).write("b").settle().node(lost).values())
                    .containsExactly("a", "b");
        }
    }

    @Test
    void theIntactVoterOfTwoIsElectedThoughTheDamagedOneHadWrittenMore() {
        var quorum = Quorum.of(1, 2).ledBy(2).write("a").kill(1);
        quorum.propose(2, "uncommitted");

        quorum.runFor(100).flipBit(2, 1).start(1, 2).settle();

        assertThat(quorum.node(2).values()).containsExactly("a");
    }

    @Test
    void theIntactVoterOfTwoIsElectedThoughTheOtherHadBegunAnUpgrade() {
        var quorum = Quorum.of(1, 2).ledBy(2).write("a").settle().kill(1);
        TestNode leader = quorum.node(2);
        leader.input(now -> leader.raft().upgradeKraftVersion(1, verdict -> {}, now));
        assertThat(quorum.runFor(100).node(2).status().membership().isDynamic()).isTrue();

        quorum.loseElectionState(2).start(1, 2).settle();

        assertThat(leader.values()).containsExactly("a");
    }

    @Test
    void theLeaderOfTwoStaysInOfficeThroughALongRepair() {
        var quorum = Quorum.of(1, 2).ledBy(1);
        for (int i = 0; i < 30; i++) {
            quorum.write("write " + i);
        }
        int elections = quorum.kill(1).wipe(2).checker.elections();
        quorum.node(2).syncMs = 1000;

        assertThat(quorum.start(1, 2).settle().checker.elections()).isEqualTo(elections + 1);
    }

    @Test
    void twoIntactVotersOfFourAndANewDiskElect() {
        var quorum =
                Quorum.of(1, 2, 3, 4).ledBy(4).kill(1).write("a").kill(2, 4).wipe(3);

        assertThat(quorum.start(1, 2, 3).settle().node(1).values()).containsExactly("a");
    }

    @Test
    void oneIntactVoterOfFourAndTwoNewDisksDoNot() {
        var quorum = Quorum.of(1, 2, 3, 4).ledBy(4).kill(1).write("a").kill(4);

        assertThat(quorum.wipe(2).wipe(3).start(1, 2, 3).runFor(seconds(30)).findLeader())
                .isNull();
    }

    @Test
    void aDynamicVoterOfTwoCannotKnowThatItsLeaderAddedAThird() {
        var quorum = Quorum.dynamic(1, 2).ledBy(2);
        quorum.add(3, RaftConfig.Participation.CONTROLLER);
        quorum.settle().kill(1).addVoter(3);
        quorum.write("by 2 and 3").kill(3).wipe(2);

        assertThat(quorum.start(1, 2).runFor(seconds(30)).findLeader()).isNull();
    }

    @Test
    void twoDamagedFollowersElectAnIntactLogThatReachesAsFarAsTheirsDid() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a", "b").kill(1);
        quorum.flipBit(2, 1).flipBit(3, 1);

        assertThat(quorum.start(1, 2, 3).settle().nodes())
                .allSatisfy(node -> assertThat(node.values()).containsExactly("a", "b"));
    }

    @Test
    void twoDamagedVotersDoNotElectAnIntactLogThatIsShorterThanTheirsWas() {
        var quorum = Quorum.of(1, 2, 3).ledBy(2).write("a").settle().kill(1).write("b");
        quorum.flipBit(2, 1).flipBit(3, 1);

        assertThat(quorum.start(1, 2, 3).runFor(seconds(30)).findLeader()).isNull();
    }

    @Test
    void aLeaderStillKnowsWhatAVoterAcknowledgedBeforeTheQuorumBecameDynamic() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").settle().kill(2);
        assertThat(quorum.upgradeTo(1)).isEqualTo(RaftResponse.Verdict.DONE);
        quorum.node(2).log.cutAt(1);

        quorum.start(2).runUntil(() -> quorum.node(2).status().repair() != null);

        assertThat(quorum.settle().node(2).values()).containsExactly("a");
    }

    @Test
    void aLeaderSendsAVoterWhoseLogWentBackwardsToRepair() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").settle();
        long endOfOldCopy = quorum.node(2).log.endOffset();
        quorum.kill(3).write("b").kill(2).node(2).log.cutAt(endOfOldCopy);

        quorum.start(2).runUntil(() -> quorum.node(2).status().repair() != null);
        assertThat(quorum.kill(1, 2).start(2, 3).runFor(seconds(30)).findLeader())
                .isNull();

        assertThat(quorum.start(1).settle().node(3).values()).containsExactly("a", "b");
    }

    @Test
    void noCrashLeavesAnOldCopyInRepairThatStillTrustsItsVote() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").settle();
        TestNode copy = quorum.node(2);
        long endOfOldCopy = copy.log.endOffset();
        quorum.write("b").settle().kill(2);
        copy.log.cutAt(endOfOldCopy);

        copy.store.whenRepairBegins = () -> assertThat(copy.store.election()).isNull();

        quorum.start(2).runUntil(() -> copy.status().repair() != null);
    }
}
