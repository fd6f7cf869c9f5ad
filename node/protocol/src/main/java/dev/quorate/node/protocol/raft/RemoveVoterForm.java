package dev.quorate.node.protocol.raft;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import org.apache.kafka.common.message.RemoveRaftVoterRequestData;
import org.apache.kafka.common.message.RemoveRaftVoterResponseData;
import org.jspecify.annotations.Nullable;

/** RemoveRaftVoter, or our own API for its dry run. */
public record RemoveVoterForm(boolean dryRun)
        implements WireForm<
                RaftRequest.RemoveVoter,
                RaftResponse.Verdict,
                RemoveRaftVoterRequestData,
                RemoveRaftVoterResponseData> {
    @Override
    public Api<RemoveRaftVoterRequestData, RemoveRaftVoterResponseData> api() {
        return dryRun ? Apis.CHECK_REMOVE_VOTER : Apis.REMOVE_RAFT_VOTER;
    }

    @Override
    public RemoveRaftVoterRequestData writeRequest(RaftRequest.RemoveVoter request, String clusterId, short version) {
        return new RemoveRaftVoterRequestData()
                .setClusterId(clusterId)
                .setVoterId(request.voter().id())
                .setVoterDirectoryId(RaftWire.directory(request.voter()));
    }

    @Override
    public @Nullable String clusterId(RemoveRaftVoterRequestData data) {
        return data.clusterId();
    }

    @Override
    public RaftRequest.RemoveVoter readRequest(RemoveRaftVoterRequestData data, short version) {
        return new RaftRequest.RemoveVoter(RaftWire.key(data.voterId(), data.voterDirectoryId()), dryRun);
    }

    @Override
    public RemoveRaftVoterResponseData writeResponse(
            RaftResponse.Verdict response, @Nullable Endpoint leader, short version) {
        return new RemoveRaftVoterResponseData()
                .setErrorCode(RaftWire.code(response))
                .setErrorMessage(response.message());
    }

    @Override
    public RaftResponse.Verdict readResponse(RemoveRaftVoterResponseData data, String listener) {
        return new RaftResponse.Verdict(RaftWire.error(data.errorCode()), data.errorMessage());
    }
}
