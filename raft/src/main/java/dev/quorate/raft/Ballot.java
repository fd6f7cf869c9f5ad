package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** One round of asking every voter, for a pre-vote or for a vote. */
final class Ballot {
    private final Core core;
    private final boolean preVote;
    private final VoterSet voters;
    private final List<Voter> unasked = new ArrayList<>();
    private final List<Integer> granted = new ArrayList<>();
    private int missing;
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
        for (Voter voter : voters.voters()) {
            if (voter.key().names(core.self)) {
                granted.add(voter.id());
            } else {
                unasked.add(voter);
            }
        }
    }

    boolean isWon() {
        return granted.size() >= voters.majority();
    }

    boolean isLost() {
        return voters.size() - missing < voters.majority();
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
            core.peers.send(voter.id(), endpoint, Lane.ELECTION, request, reply -> count(voter, reply));
        }
        if (timerIsStale && isLost()) {
            core.timer.roundIsLost();
        } else if (timerIsStale && rejected) {
            core.timer.roundIsContested();
        }
        timerIsStale = false;
        return next;
    }

    private void count(Voter voter, Reply reply) {
        boolean yes = reply.ok() && reply.response() instanceof RaftResponse.Vote vote && vote.granted();
        // Kafka 3.9 knows no pre-vote. It is alive, and only a real vote can tell more.
        if (yes || (preVote && reply.unsupported())) {
            granted.add(voter.id());
        } else {
            missing++;
            rejected |= reply.ok() && !reply.stamp().condition().inRepair();
            timerIsStale = true;
        }
    }
}
