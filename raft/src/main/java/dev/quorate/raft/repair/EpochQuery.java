package dev.quorate.raft.repair;

import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.SenderInfo.DiskState;
import dev.quorate.raft.Voter;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.state.LocalReplica;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Asks each other voter once for its epoch. The epochs are taken in as those of any response are, so this only counts
 * who has answered.
 */
final class EpochQuery {
    private final Peers peers;
    private final List<Voter> unasked;
    private final int size;
    private final Set<Integer> witnesses = new HashSet<>();
    private int finished;
    private int answered;

    EpochQuery(LocalReplica self, Peers peers) {
        this.peers = peers;
        unasked = new ArrayList<>(self.otherVoters());
        size = unasked.size();
    }

    boolean isComplete() {
        return finished == size;
    }

    /** The voters that stated an epoch and have never forgotten one. */
    Set<Integer> witnesses() {
        return witnesses;
    }

    boolean allAreWitnesses() {
        return witnesses.size() == size;
    }

    /** A refused connection is no answer: a firewall refuses on behalf of a live node too. */
    boolean allHaveAnswered() {
        return answered == size;
    }

    long poll() {
        return peers.askEach(
                unasked, voter -> peers.send(voter, Lane.ELECTION, Peers.PROBE, reply -> count(voter, reply)));
    }

    private void count(Voter voter, Reply reply) {
        finished++;
        if (reply.response().leadership().epoch() >= 0) {
            answered++;
            DiskState diskState = reply.senderInfo().diskState();
            if (diskState != DiskState.LOST_VOTE && diskState != DiskState.EMPTY) {
                witnesses.add(voter.id());
            }
        }
    }
}
