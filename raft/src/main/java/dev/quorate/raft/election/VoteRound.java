package dev.quorate.raft.election;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
import java.util.ArrayList;
import java.util.List;

/**
 * One round of asking every voter, for a pre-vote or for a vote. It takes a majority to win. Two majorities share a
 * voter, and that voter votes once in an epoch, so an epoch never has two winners.
 *
 * <p>A vote is <em>doubtful</em> if its voter is in repair and may have lost more than the candidate holds. It then
 * says nothing about the candidate's log, and may be that voter's second in the epoch. So doubtful votes only make up
 * the number, once the trusted ones share a voter with every majority. That elects the intact voter of two, but never
 * a lagging one of three.
 *
 * <p>This holds only for static voters. A dynamic leader can add a voter, commit with its help and then lose its disk,
 * with no survivor knowing of the change.
 */
public final class VoteRound {
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final VoterLists lists;
    private final QuorumState quorumState;
    private final Peers peers;
    private final ElectionTimer timer;
    private final boolean preVote;
    private final VoterSet voters;
    private final List<Voter> unasked = new ArrayList<>();
    private final List<Integer> granted = new ArrayList<>();
    private final List<Integer> trusted = new ArrayList<>();
    /**
     * Trusted when asked after the last doubtful vote. Two voters of four could otherwise each vote for one candidate,
     * lose their disks, and make up the number for the other.
     */
    private final List<Integer> stillTrusted = new ArrayList<>();
    /** Those that have granted or may yet, and those of them that are not known to be doubtful. */
    private final List<Integer> possible;

    private final List<Integer> possiblyTrusted;
    private int doubtfulVotes;
    private boolean rejected;
    private boolean timerIsStale;

    public VoteRound(
            LocalReplica self,
            ReplicatedLog log,
            VoterLists lists,
            QuorumState quorumState,
            Peers peers,
            ElectionTimer timer,
            boolean preVote) {
        this.self = self;
        this.log = log;
        this.lists = lists;
        this.quorumState = quorumState;
        this.peers = peers;
        this.timer = timer;
        this.preVote = preVote;
        voters = self.voters();
        possible = voters.ids();
        possiblyTrusted = voters.ids();
        for (Voter voter : voters.voters()) {
            if (voter.key().names(self.key())) {
                granted.add(voter.id());
                trusted.add(voter.id());
                stillTrusted.add(voter.id());
            } else {
                unasked.add(voter);
            }
        }
    }

    boolean isWon() {
        return lists.isMajority(trusted) || suffice(granted, stillTrusted);
    }

    boolean isLost() {
        return !suffice(possible, possiblyTrusted);
    }

    private boolean suffice(List<Integer> all, List<Integer> trustedOnes) {
        return lists.isMajority(all) && lists.meetsEveryMajority(trustedOnes);
    }

    List<Integer> granted() {
        return List.copyOf(granted);
    }

    /** Only the round in progress is polled, so replies to an earlier one never touch the timer. */
    long poll() {
        long next = peers.askEach(unasked, this::ask);
        if (timerIsStale && isLost()) {
            timer.roundIsLost(preVote);
        } else if (timerIsStale && rejected) {
            timer.roundIsContested();
        }
        timerIsStale = false;
        return next;
    }

    private void ask(Voter voter) {
        var request = new RaftRequest.Vote(quorumState.election().epoch(), self.key(), voter.key(), log.end(), preVote);
        int doubtfulBefore = doubtfulVotes;
        peers.send(voter, Lane.ELECTION, request, reply -> count(voter, reply, request.logEnd(), doubtfulBefore));
    }

    private void count(Voter voter, Reply reply, LogPosition logEnd, int doubtfulBefore) {
        Integer id = voter.id();
        boolean doubtful = isDoubtful(reply.senderInfo(), logEnd);
        // Kafka 3.9 knows no pre-vote. It is alive, and only a real vote can tell more.
        boolean yes = (reply.ok() && reply.response() instanceof RaftResponse.Vote vote && vote.granted())
                || (preVote && reply.unsupported());
        if (!yes || (doubtful && log.membership().isDynamic())) {
            possible.remove(id);
            possiblyTrusted.remove(id);
            rejected |= reply.ok() && !reply.senderInfo().diskState().inRepair();
            timerIsStale = true;
            return;
        }
        addOnce(granted, id);
        if (doubtful) {
            possiblyTrusted.remove(id);
            timerIsStale = true;
            doubtfulVotes++;
            askTheTrustedAgain();
            return;
        }
        addOnce(trusted, id);
        if (doubtfulBefore == doubtfulVotes) {
            stillTrusted.add(id);
        } else {
            unasked.add(voter);
        }
    }

    private static boolean isDoubtful(SenderInfo senderInfo, LogPosition logEnd) {
        ControllerInfo controller = senderInfo.controller();
        if (controller == null || !senderInfo.diskState().inRepair()) {
            return false;
        }
        LogPosition furthest = controller.furthestAcknowledged();
        return furthest == null || furthest.compareTo(logEnd) > 0;
    }

    private void askTheTrustedAgain() {
        for (Voter voter : voters.voters()) {
            if (!voter.key().names(self.key()) && stillTrusted.remove(Integer.valueOf(voter.id()))) {
                unasked.add(voter);
            }
        }
    }

    private static void addOnce(List<Integer> ids, Integer id) {
        if (!ids.contains(id)) {
            ids.add(id);
        }
    }
}
