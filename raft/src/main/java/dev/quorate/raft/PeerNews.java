package dev.quorate.raft;

/** Takes in what any message says about its sender, before the message itself is dealt with. */
final class PeerNews {
    private final Core core;

    PeerNews(Core core) {
        this.core = core;
    }

    /** False for a request from another history, which must not change an epoch. */
    boolean admits(RaftRequest request, SenderInfo senderInfo) {
        if (!Lineage.differ(core.bindingHistoryId(), senderInfo.historyId())) {
            core.fitness.onRequest(request, senderInfo);
            noteStanding(senderInfo);
            return true;
        }
        ControllerInfo sender = senderInfo.controller();
        boolean takesThisNodeForAVoter =
                request instanceof RaftRequest.Vote || request instanceof RaftRequest.BeginEpoch;
        core.rivals.onOtherHistory(
                senderInfo,
                takesThisNodeForAVoter || (sender != null && core.voters().find(sender.nodeId()) != null));
        return false;
    }

    /** False for a response that must count as none. Otherwise its epoch and leader have been taken in. */
    boolean admits(RaftResponse response, SenderInfo senderInfo) {
        if (isForeign(response, senderInfo)) {
            core.rivals.onOtherHistory(senderInfo, /* isPeer= */ true);
            return false;
        }
        if (response.error() == RaftError.INCONSISTENT_CLUSTER_ID) {
            return false;
        }
        core.fitness.onMessage(senderInfo, response.leadership());
        noteStanding(senderInfo);
        if (core.rivals.exist()) {
            return false;
        }
        core.observe(response.leadership());
        ControllerInfo sender = senderInfo.controller();
        if (sender != null
                && core.config.mayVote()
                && response instanceof RaftResponse.Fetch
                && sender.epoch() == core.epoch()
                && sender.nodeId() == core.election().leaderId()) {
            onLeadersWord(sender, response);
        }
        return true;
    }

    private void onLeadersWord(ControllerInfo leader, RaftResponse response) {
        if (leader.addresseeLostRecords()) {
            core.fitness.onLeaderSawLoss();
        } else if (response.error() == RaftError.NONE) {
            core.lists.adopt(leader);
        }
    }

    /** Only an observer listens to another history, and only to one that carries on from its own. */
    private boolean isForeign(RaftResponse response, SenderInfo senderInfo) {
        if (!Lineage.differ(core.bindingHistoryId(), senderInfo.historyId())) {
            return false;
        }
        int earliestEpoch = core.ledger.log.lastEpoch() + (Lineage.wasNamedLater(senderInfo.historyId()) ? 0 : 1);
        return core.config.mayVote()
                || response.leadership().epoch() < earliestEpoch
                || History.firstEpochOf(senderInfo.historyId()) > 0;
    }

    private void noteStanding(SenderInfo senderInfo) {
        ControllerInfo sender = senderInfo.controller();
        if (sender != null && core.config.mayVote() && sender.incarnation() != core.incarnation) {
            core.rivals.onAgreeing(sender);
            core.vouching.onPeer(sender, senderInfo.diskState());
            core.lists.compareWith(sender);
        }
    }
}
