package dev.quorate.raft.history;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.SenderInfo.DiskState;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.VoterLists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells a voter's first start from its start on a new disk, which the voter cannot do itself. At a first start it has
 * promised nothing and may vote at once. On a new disk it must be repaired first, or it could vote twice in an epoch,
 * or for a log that lacks what it had acknowledged.
 *
 * <p>So its peers <em>vouch</em> for it: they list its incarnation in their messages. A founder vouches for the voters
 * that it found blank. A voter that was absent at the founding is remembered as never met, and is vouched for when it
 * first shows itself. Either way this holds for one process only, since a later process with an empty disk may have
 * lost what this one promised.
 */
public final class FirstStartCheck {
    private final LocalReplica self;
    private final VoterLists lists;
    /** While this node is blank: the first process that it has heard from under each voter's id. */
    private final Map<Integer, Long> firstHeard = new HashMap<>();

    private final Set<Integer> vouchers = new HashSet<>();
    private List<Long> vouchedFor = List.of();
    private long firstEpochSeed;

    public FirstStartCheck(LocalReplica self, VoterLists lists) {
        this.self = self;
        this.lists = lists;
        firstEpochSeed = self.incarnation();
    }

    public List<Long> vouchedFor() {
        return vouchedFor;
    }

    /** Random, and the same on all founders, so that two that stand together ask for the same epoch. */
    public long firstEpochSeed() {
        return firstEpochSeed;
    }

    public void onFounded(List<ControllerInfo> blankPeers, List<Integer> absentVoters) {
        for (ControllerInfo peer : blankPeers) {
            if (firstHeard.getOrDefault(peer.nodeId(), self.incarnation()) == peer.incarnation()
                    && peer.incarnation() != self.incarnation()
                    && !vouchedFor.contains(peer.incarnation())) {
                vouchFor(peer);
                firstEpochSeed += peer.incarnation();
            }
        }
        rememberAsNeverMet(absentVoters);
    }

    /** For a node that started blank. Returns whether it is now known never to have promised anything. */
    public boolean isFirstStartConfirmedBy(ControllerInfo peer, DiskState diskState) {
        if (!isOtherVoter(peer)) {
            return false;
        }
        firstHeard.putIfAbsent(peer.nodeId(), peer.incarnation());
        if (!peer.vouchedFor().contains(self.incarnation()) || !self.isVoter()) {
            return false;
        }
        if (diskState != DiskState.EMPTY) {
            // One that was down when this node first joined would still vouch, so it takes a majority with this node.
            vouchers.add(peer.nodeId());
            if (vouchers.size() + 1 < self.voters().majority()) {
                return false;
            }
        } else {
            firstEpochSeed = peer.incarnation();
            for (long founder : peer.vouchedFor()) {
                firstEpochSeed += founder;
            }
        }
        rememberAsNeverMet(peer.known().neverMet());
        return true;
    }

    /** Notes a meeting. This node vouches only if it is intact, or it may have forgotten an earlier one. */
    public void onPeer(ControllerInfo peer, DiskState diskState, boolean isIntact) {
        if (diskState == DiskState.INTACT && vouchedFor.contains(peer.incarnation())) {
            List<Long> rest = new ArrayList<>(vouchedFor);
            rest.remove(Long.valueOf(peer.incarnation()));
            vouchedFor = rest;
        }
        if (lists.known().neverMet().isEmpty()) {
            return;
        }
        List<Integer> neverMet = new ArrayList<>(lists.known().neverMet());
        boolean firstMeeting = neverMet.remove(Integer.valueOf(peer.nodeId()));
        // A peer that is still vouching has met a voter that may need this node to vouch for it too.
        if (isOtherVoter(peer)
                && diskState == DiskState.INTACT
                && peer.vouchedFor().isEmpty()) {
            neverMet.retainAll(peer.known().neverMet());
        }
        lists.saveNeverMet(neverMet);
        if (firstMeeting && peer.furthestAcknowledged() == null && isIntact) {
            vouchFor(peer);
        }
    }

    /** Stock Kafka votes and acknowledges with nobody vouching for it, so a later blank start under its id is not a first one. */
    public void onStockPeer(int id) {
        if (lists.known().neverMet().contains(id)) {
            List<Integer> neverMet = new ArrayList<>(lists.known().neverMet());
            neverMet.remove(Integer.valueOf(id));
            lists.saveNeverMet(neverMet);
        }
    }

    private void rememberAsNeverMet(List<Integer> absent) {
        List<Integer> neverMet = new ArrayList<>(absent);
        neverMet.removeAll(firstHeard.keySet());
        neverMet.remove(Integer.valueOf(self.id()));
        lists.saveNeverMet(neverMet);
    }

    private void vouchFor(ControllerInfo peer) {
        List<Long> more = new ArrayList<>(vouchedFor);
        more.add(peer.incarnation());
        vouchedFor = more;
    }

    private boolean isOtherVoter(ControllerInfo peer) {
        return peer.nodeId() != self.id() && self.voters().find(peer.nodeId()) != null;
    }
}
