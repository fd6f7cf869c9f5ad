package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * One round of asking every voter, for a pre-vote or for a vote.
 *
 * <p>The vote of a node that may have lost more than the candidate holds says nothing about the candidate's log, and
 * may be its second in the epoch. Such doubtful votes only make up the number, once the trusted ones share a voter with every
 * majority. That elects the whole voter of two, but never a lagging one of three. It holds only for static voters: a
 * dynamic leader can add a voter, commit with its help and then lose its disk, with no survivor knowing of the change.
 */
final class Ballot {
    private final Core core;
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

    static Ballot ofPreVotes(Core core) {
        return new Ballot(core, /* preVote= */ true);
    }

    static Ballot ofVotes(Core core) {
        return new Ballot(core, /* preVote= */ false);
    }

    private Ballot(Core core, boolean preVote) {
        this.core = core;
        this.preVote = preVote;
        voters = core.voters();
        possible = voters.ids();
        possiblyTrusted = voters.ids();
        for (Voter voter : voters.voters()) {
            if (voter.key().names(core.self)) {
                granted.add(voter.id());
                trusted.add(voter.id());
                stillTrusted.add(voter.id());
            } else {
                unasked.add(voter);
            }
        }
    }

    boolean isWon() {
        return core.lists.isMajority(trusted) || suffice(granted, stillTrusted);
    }

    boolean isLost() {
        return !suffice(possible, possiblyTrusted);
    }

    private boolean suffice(List<Integer> all, List<Integer> trustedOnes) {
        return core.lists.isMajority(all) && core.lists.meetsEveryMajority(trustedOnes);
    }

    List<Integer> granted() {
        return List.copyOf(granted);
    }

    /** Only the round in progress is polled, so replies to an earlier one never touch the timer. */
    long poll() {
        long next = Core.NEVER;
        for (Iterator<Voter> remaining = unasked.iterator(); remaining.hasNext(); ) {
            Voter voter = remaining.next();
            Endpoint endpoint = core.endpointOf(voter);
            long freeAt = core.peers.freeAt(endpoint, Lane.ELECTION);
            if (freeAt > core.now) {
                next = Math.min(next, freeAt);
                continue;
            }
            remaining.remove();
            var request = new RaftRequest.Vote(core.epoch(), core.self, voter.key(), core.ledger.end(), preVote);
            int doubtfulBefore = doubtfulVotes;
            core.peers.send(
                    voter.id(),
                    endpoint,
                    Lane.ELECTION,
                    request,
                    reply -> count(voter, reply, request.logEnd(), doubtfulBefore));
        }
        if (timerIsStale && isLost()) {
            core.timer.roundIsLost();
        } else if (timerIsStale && rejected) {
            core.timer.roundIsContested();
        }
        timerIsStale = false;
        return next;
    }

    private void count(Voter voter, Reply reply, LogPosition logEnd, int doubtfulBefore) {
        Integer id = voter.id();
        boolean doubtful = isDoubtful(reply.senderInfo(), logEnd);
        // Kafka 3.9 knows no pre-vote. It is alive, and only a real vote can tell more.
        boolean yes = (reply.ok() && reply.response() instanceof RaftResponse.Vote vote && vote.granted())
                || (preVote && reply.unsupported());
        if (!yes || (doubtful && core.ledger.membership().isDynamic())) {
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
            if (!voter.key().names(core.self) && stillTrusted.remove(Integer.valueOf(voter.id()))) {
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
