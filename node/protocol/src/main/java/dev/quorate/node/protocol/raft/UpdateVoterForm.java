package dev.quorate.node.protocol.raft;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import org.apache.kafka.common.message.UpdateRaftVoterRequestData;
import org.apache.kafka.common.message.UpdateRaftVoterRequestData.Listener;
import org.apache.kafka.common.message.UpdateRaftVoterResponseData;
import org.jspecify.annotations.Nullable;

/** UpdateRaftVoter. */
public final class UpdateVoterForm
        implements WireForm<
                RaftRequest.UpdateVoter, RaftResponse.Epoch, UpdateRaftVoterRequestData, UpdateRaftVoterResponseData> {
    @Override
    public Api<UpdateRaftVoterRequestData, UpdateRaftVoterResponseData> api() {
        return Apis.UPDATE_RAFT_VOTER;
    }

    @Override
    public UpdateRaftVoterRequestData writeRequest(RaftRequest.UpdateVoter request, String clusterId, short version) {
        Voter voter = request.voter();
        var data = new UpdateRaftVoterRequestData()
                .setClusterId(clusterId)
                .setCurrentLeaderEpoch(request.epoch())
                .setVoterId(voter.id())
                .setVoterDirectoryId(RaftWire.directory(voter.key()));
        data.kRaftVersionFeature()
                .setMinSupportedVersion((short) voter.kraftVersions().min())
                .setMaxSupportedVersion((short) voter.kraftVersions().max());
        for (Endpoint own : voter.endpoints()) {
            data.listeners()
                    .add(new Listener()
                            .setName(own.listener())
                            .setHost(own.host())
                            .setPort(own.port()));
        }
        return data;
    }

    @Override
    public @Nullable String clusterId(UpdateRaftVoterRequestData data) {
        return data.clusterId();
    }

    @Override
    public RaftRequest.UpdateVoter readRequest(UpdateRaftVoterRequestData data, short version) {
        var range = data.kRaftVersionFeature();
        return new RaftRequest.UpdateVoter(
                data.currentLeaderEpoch(),
                new Voter(
                        RaftWire.key(data.voterId(), data.voterDirectoryId()),
                        RaftWire.endpoints(
                                data.listeners(), each -> new Endpoint(each.name(), each.host(), each.port())),
                        new VersionRange(range.minSupportedVersion(), range.maxSupportedVersion())));
    }

    @Override
    public UpdateRaftVoterResponseData writeResponse(
            RaftResponse.Epoch response, @Nullable Endpoint leader, short version) {
        var data = new UpdateRaftVoterResponseData().setErrorCode(RaftWire.code(response));
        data.currentLeader()
                .setLeaderId(response.leadership().leaderId())
                .setLeaderEpoch(response.leadership().epoch());
        if (leader != null) {
            data.currentLeader().setHost(leader.host()).setPort(leader.port());
        }
        return data;
    }

    @Override
    public RaftResponse.Epoch readResponse(UpdateRaftVoterResponseData data, String listener) {
        var leader = data.currentLeader();
        return new RaftResponse.Epoch(
                RaftWire.error(data.errorCode()),
                RaftWire.leadership(
                        leader.leaderEpoch(),
                        leader.leaderId(),
                        leader.host().isEmpty() ? null : leader,
                        node -> new Endpoint(listener, node.host(), node.port())));
    }
}
