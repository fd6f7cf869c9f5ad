package dev.quorate.raft;

import dev.quorate.raft.SenderInfo.DiskState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells a voter's first start from its start on a new disk, which the voter cannot do itself.
 *
 * <p>A founder vouches for the voters that it found blank. A voter that was absent at the founding is remembered as
 * never met, and is vouched for when it first shows itself. Either way the word is given for one process only: a later
 * process with an empty disk may have lost what this one promised.
 */
final class Vouching {
    private final Core core;
    /** While this node is blank: the first process that it has heard from under each voter's id. */
    private final Map<Integer, Long> firstHeard = new HashMap<>();

    private final Set<Integer> vouchers = new HashSet<>();
    private List<Long> vouchedFor = List.of();
    private long foundersSum;

    Vouching(Core core) {
        this.core = core;
        foundersSum = core.incarnation;
    }

    List<Long> vouchedFor() {
        return vouchedFor;
    }

    /** Random, and the same on all founders, so that two that stand together ask for the same epoch. */
    long foundersSum() {
        return foundersSum;
    }

    void onFounded(List<ControllerInfo> blankPeers, List<Integer> absentVoters) {
        for (ControllerInfo peer : blankPeers) {
            if (firstHeard.getOrDefault(peer.nodeId(), core.incarnation) == peer.incarnation()
                    && peer.incarnation() != core.incarnation
                    && !vouchedFor.contains(peer.incarnation())) {
                vouchFor(peer);
                foundersSum += peer.incarnation();
            }
        }
        rememberAsNeverMet(absentVoters);
    }

    /** For a node that started blank. Returns whether it is now known never to have promised anything. */
    boolean isClearedBy(ControllerInfo peer, DiskState diskState) {
        if (!isOtherVoter(peer)) {
            return false;
        }
        firstHeard.putIfAbsent(peer.nodeId(), peer.incarnation());
        if (!peer.vouchedFor().contains(core.incarnation) || !core.isVoter()) {
            return false;
        }
        if (diskState != DiskState.EMPTY) {
            // One that was down when this node first joined would still vouch, so it takes a majority with this node.
            vouchers.add(peer.nodeId());
            if (vouchers.size() + 1 < core.voters().majority()) {
                return false;
            }
        } else {
            foundersSum = peer.incarnation();
            for (long founder : peer.vouchedFor()) {
                foundersSum += founder;
            }
        }
        rememberAsNeverMet(peer.known().neverMet());
        return true;
    }

    void onPeer(ControllerInfo peer, DiskState diskState) {
        if (diskState == DiskState.INTACT && vouchedFor.contains(peer.incarnation())) {
            List<Long> rest = new ArrayList<>(vouchedFor);
            rest.remove(Long.valueOf(peer.incarnation()));
            vouchedFor = rest;
        }
        if (core.memory.known().neverMet().isEmpty()) {
            return;
        }
        List<Integer> neverMet = new ArrayList<>(core.memory.known().neverMet());
        boolean firstMeeting = neverMet.remove(Integer.valueOf(peer.nodeId()));
        // A peer that is still vouching has met a voter that may need this node's word too.
        if (isOtherVoter(peer)
                && diskState == DiskState.INTACT
                && peer.vouchedFor().isEmpty()) {
            neverMet.retainAll(peer.known().neverMet());
        }
        core.memory.saveNeverMet(neverMet);
        if (firstMeeting && peer.furthestAcknowledged() == null && core.fitness.mayVote()) {
            vouchFor(peer);
        }
    }

    /** Stock Kafka votes and acknowledges with nobody's word, so a later blank start under its id is not a first one. */
    void onPeerWithoutStanding(int id) {
        if (core.memory.known().neverMet().contains(id)) {
            List<Integer> neverMet = new ArrayList<>(core.memory.known().neverMet());
            neverMet.remove(Integer.valueOf(id));
            core.memory.saveNeverMet(neverMet);
        }
    }

    private void rememberAsNeverMet(List<Integer> absent) {
        List<Integer> neverMet = new ArrayList<>(absent);
        neverMet.removeAll(firstHeard.keySet());
        neverMet.remove(Integer.valueOf(core.self.id()));
        core.memory.saveNeverMet(neverMet);
    }

    private void vouchFor(ControllerInfo peer) {
        List<Long> more = new ArrayList<>(vouchedFor);
        more.add(peer.incarnation());
        vouchedFor = more;
    }

    private boolean isOtherVoter(ControllerInfo peer) {
        return peer.nodeId() != core.self.id() && core.voters().find(peer.nodeId()) != null;
    }
}
