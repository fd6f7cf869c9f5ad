package dev.quorate.raft;

/** Takes in what any message says about its sender, before the message itself is dealt with. */
final class PeerNews {
    private final Core core;

    PeerNews(Core core) {
        this.core = core;
    }

    /** False for a request from another history, which must not change an epoch. */
    boolean admits(RaftRequest request, Stamp stamp) {
        if (!Lineage.differ(core.bindingHistoryId(), stamp.historyId())) {
            core.fitness.onRequest(request, stamp);
            noteStanding(stamp);
            return true;
        }
        Standing sender = stamp.standing();
        boolean takesThisNodeForAVoter =
                request instanceof RaftRequest.Vote || request instanceof RaftRequest.BeginEpoch;
        core.rivals.onOtherHistory(
                stamp,
                takesThisNodeForAVoter || (sender != null && core.voters().find(sender.nodeId()) != null));
        return false;
    }

    /** False for a response that must count as none. Otherwise its epoch and leader have been taken in. */
    boolean admits(RaftResponse response, Stamp stamp) {
        if (isForeign(response, stamp)) {
            core.rivals.onOtherHistory(stamp, /* isPeer= */ true);
            return false;
        }
        if (response.error() == RaftError.INCONSISTENT_CLUSTER_ID) {
            return false;
        }
        core.fitness.onMessage(stamp, response.leadership());
        noteStanding(stamp);
        if (core.rivals.exist()) {
            return false;
        }
        core.observe(response.leadership());
        Standing sender = stamp.standing();
        if (sender != null
                && core.config.mayVote()
                && response instanceof RaftResponse.Fetch
                && sender.epoch() == core.epoch()
                && sender.nodeId() == core.election().leaderId()) {
            onLeadersWord(sender, response);
        }
        return true;
    }

    private void onLeadersWord(Standing leader, RaftResponse response) {
        if (leader.addresseeLostRecords()) {
            core.fitness.onLeaderSawLoss();
        } else if (response.error() == RaftError.NONE) {
            core.lists.adopt(leader);
        }
    }

    /** Only an observer listens to another history, and only to one that carries on from its own. */
    private boolean isForeign(RaftResponse response, Stamp stamp) {
        if (!Lineage.differ(core.bindingHistoryId(), stamp.historyId())) {
            return false;
        }
        int earliestEpoch = core.ledger.log.lastEpoch() + (Lineage.wasNamedLater(stamp.historyId()) ? 0 : 1);
        return core.config.mayVote()
                || response.leadership().epoch() < earliestEpoch
                || History.firstEpochOf(stamp.historyId()) > 0;
    }

    private void noteStanding(Stamp stamp) {
        Standing sender = stamp.standing();
        if (sender != null && core.config.mayVote() && sender.incarnation() != core.incarnation) {
            core.rivals.onAgreeing(sender);
            core.vouching.onPeer(sender, stamp.condition());
            core.lists.compareWith(sender);
        }
    }
}
