package dev.quorate.raft.node;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.History;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.election.Roles;
import dev.quorate.raft.history.FirstStartCheck;
import dev.quorate.raft.history.LocalHistory;
import dev.quorate.raft.history.RivalHistories;
import dev.quorate.raft.repair.DiskStatus;
import dev.quorate.raft.repair.RepairStateMachine;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes in what any message says about its sender, and decides whether the message itself may be dealt with. */
final class MessageScreen {
    private static final Logger LOG = LoggerFactory.getLogger(MessageScreen.class);

    private final Roles roles;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final VoterLists lists;
    private final RivalHistories rivals;
    private final FirstStartCheck firstStart;
    private final DiskStatus disk;
    private final RepairStateMachine repair;

    MessageScreen(
            Roles roles,
            LocalReplica self,
            ReplicatedLog log,
            VoterLists lists,
            RivalHistories rivals,
            FirstStartCheck firstStart,
            DiskStatus disk,
            RepairStateMachine repair) {
        this.roles = roles;
        this.self = self;
        this.log = log;
        this.lists = lists;
        this.rivals = rivals;
        this.firstStart = firstStart;
        this.disk = disk;
        this.repair = repair;
    }

    /**
     * False for a request from another history. Its epochs and offsets mean nothing here: if this node took them up, it
     * would follow that history's leader, and append its records to a log that they do not continue.
     */
    boolean admits(RaftRequest request, SenderInfo senderInfo) {
        if (!LocalHistory.differ(roles.bindingHistoryId(), senderInfo.historyId())) {
            repair.onRequest(request, senderInfo);
            noteController(senderInfo);
            return true;
        }
        ControllerInfo sender = senderInfo.controller();
        boolean takesThisNodeForAVoter =
                request instanceof RaftRequest.Vote || request instanceof RaftRequest.BeginEpoch;
        onOtherHistory(
                senderInfo,
                takesThisNodeForAVoter || (sender != null && self.voters().find(sender.nodeId()) != null));
        return false;
    }

    /** False for a response that must count as none. Otherwise its epoch and leader have been taken in. */
    boolean admits(RaftResponse response, SenderInfo senderInfo) {
        if (isForeign(response, senderInfo)) {
            onOtherHistory(senderInfo, /* isPeer= */ true);
            return false;
        }
        if (response.error() == RaftError.INCONSISTENT_CLUSTER_ID) {
            return false;
        }
        repair.onMessage(senderInfo, response.leadership());
        noteController(senderInfo);
        if (rivals.exist()) {
            return false;
        }
        roles.observe(response.leadership());
        ControllerInfo sender = senderInfo.controller();
        if (sender != null
                && self.isController()
                && response instanceof RaftResponse.Fetch
                && sender.epoch() == roles.epoch()
                && sender.nodeId() == roles.election().leaderId()) {
            onLeadersResponse(sender, response);
        }
        return true;
    }

    /** For a response that has been admitted. */
    void noteIfStock(int peerId, RaftResponse response, SenderInfo senderInfo) {
        if (peerId != ReplicaKey.NO_ID
                && senderInfo.controller() == null
                && response.leadership().epoch() >= 0) {
            firstStart.onStockPeer(peerId);
        }
    }

    private void onOtherHistory(SenderInfo senderInfo, boolean isPeer) {
        if (rivals.onOtherHistory(senderInfo, isPeer, roles.epoch())) {
            roles.stopServing();
            LOG.error("Node {} stops serving. {}", self.id(), rivals.explanation());
        }
    }

    private void onLeadersResponse(ControllerInfo leader, RaftResponse response) {
        if (leader.addresseeLostRecords()) {
            repair.onLeaderSawLoss();
        } else if (response.error() == RaftError.NONE) {
            lists.adopt(leader);
        }
    }

    /** Only an observer listens to another history, and only to one that carries on from its own. */
    private boolean isForeign(RaftResponse response, SenderInfo senderInfo) {
        if (!LocalHistory.differ(roles.bindingHistoryId(), senderInfo.historyId())) {
            return false;
        }
        int earliestEpoch = log.end().epoch() + (LocalHistory.wasNamedLater(senderInfo.historyId()) ? 0 : 1);
        return self.isController()
                || response.leadership().epoch() < earliestEpoch
                || History.firstEpochOf(senderInfo.historyId()) > 0;
    }

    private void noteController(SenderInfo senderInfo) {
        ControllerInfo sender = senderInfo.controller();
        if (sender != null && self.isController() && sender.incarnation() != self.incarnation()) {
            if (rivals.onAgreeing(sender)) {
                roles.takeUpStoredRole();
            }
            firstStart.onPeer(sender, senderInfo.diskState(), disk.isIntact());
            lists.compareWith(sender);
        }
    }
}
