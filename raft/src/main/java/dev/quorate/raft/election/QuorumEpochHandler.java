package dev.quorate.raft.election;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.repair.RepairStateMachine;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.LocalReplica;
import java.util.List;

/** Answers BeginQuorumEpoch and EndQuorumEpoch, in which a leader says that it has won or has stepped down. */
public final class QuorumEpochHandler {
    private final Roles roles;
    private final LocalReplica self;
    private final RepairStateMachine repair;
    private final ElectionTimer timer;

    public QuorumEpochHandler(Roles roles, LocalReplica self, RepairStateMachine repair, ElectionTimer timer) {
        this.roles = roles;
        this.self = self;
        this.repair = repair;
        this.timer = timer;
    }

    public RaftResponse onBeginEpoch(RaftRequest.BeginEpoch request) {
        RaftError error = acceptLeader(request.epoch(), request.leaderId(), request.leaderEndpoints());
        if (error == RaftError.NONE && !self.isAddressee(request.voter())) {
            error = RaftError.INVALID_VOTER_KEY;
        }
        return new RaftResponse.Epoch(error, roles.leadership());
    }

    public RaftResponse onEndEpoch(RaftRequest.EndEpoch request) {
        RaftError error = acceptLeader(request.epoch(), request.leaderId(), request.leaderEndpoints());
        Fetcher fetcher = roles.fetcher();
        if (error == RaftError.NONE && fetcher != null) {
            List<ReplicaKey> successors = request.successors();
            int ahead = 0;
            while (ahead < successors.size() && !successors.get(ahead).names(self.key())) {
                ahead++;
            }
            fetcher.onEpochEnded(ahead);
            if (ahead == 0 && !successors.isEmpty() && roles.mayStand()) {
                // A pre-vote protects a working leader, and this one has asked to be replaced.
                roles.becomeCandidate();
            } else if (ahead > 0 && ahead == successors.size()) {
                // The leadership is meant for another, who gets the time that a slow election may take.
                timer.awaitElection();
            }
        }
        // The sender is told of the epoch that it ended, whatever has followed from that.
        return new RaftResponse.Epoch(
                error, error == RaftError.NONE ? Leadership.none(request.epoch()) : roles.leadership());
    }

    private RaftError acceptLeader(int epoch, int leaderId, List<Endpoint> endpoints) {
        if (leaderId < 0 || epoch < 1) {
            return RaftError.INVALID_REQUEST;
        }
        repair.onHistorySeen();
        // Accepting a deposed leader would confirm its reads, though its successor may have committed writes.
        if (epoch < roles.epoch()) {
            return RaftError.FENCED_LEADER_EPOCH;
        }
        roles.observe(new Leadership(
                epoch, leaderId, Endpoint.choose(endpoints, self.config().listener())));
        boolean follows = roles.fetcher() != null && roles.election().leaderId() == leaderId;
        return follows ? RaftError.NONE : RaftError.NOT_LEADER_OR_FOLLOWER;
    }
}
