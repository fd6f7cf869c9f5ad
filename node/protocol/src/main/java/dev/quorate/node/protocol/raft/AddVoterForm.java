package dev.quorate.node.protocol.raft;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import org.apache.kafka.common.message.AddRaftVoterRequestData;
import org.apache.kafka.common.message.AddRaftVoterRequestData.Listener;
import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.jspecify.annotations.Nullable;

/** AddRaftVoter, or our own API for its dry run. */
public record AddVoterForm(boolean dryRun)
        implements WireForm<
                RaftRequest.AddVoter, RaftResponse.Verdict, AddRaftVoterRequestData, AddRaftVoterResponseData> {
    @Override
    public Api<AddRaftVoterRequestData, AddRaftVoterResponseData> api() {
        return dryRun ? Apis.CHECK_ADD_VOTER : Apis.ADD_RAFT_VOTER;
    }

    @Override
    public AddRaftVoterRequestData writeRequest(RaftRequest.AddVoter request, String clusterId, short version) {
        var data = new AddRaftVoterRequestData()
                .setClusterId(clusterId)
                .setTimeoutMs(request.timeoutMs())
                .setVoterId(request.voter().id())
                .setVoterDirectoryId(RaftWire.directory(request.voter()))
                .setAckWhenCommitted(request.ackWhenCommitted() || version == 0);
        for (Endpoint own : request.endpoints()) {
            data.listeners()
                    .add(new Listener()
                            .setName(own.listener())
                            .setHost(own.host())
                            .setPort(own.port()));
        }
        return data;
    }

    @Override
    public @Nullable String clusterId(AddRaftVoterRequestData data) {
        return data.clusterId();
    }

    @Override
    public RaftRequest.AddVoter readRequest(AddRaftVoterRequestData data, short version) {
        return new RaftRequest.AddVoter(
                RaftWire.key(data.voterId(), data.voterDirectoryId()),
                RaftWire.endpoints(data.listeners(), each -> new Endpoint(each.name(), each.host(), each.port())),
                data.timeoutMs(),
                data.ackWhenCommitted(),
                dryRun);
    }

    @Override
    public AddRaftVoterResponseData writeResponse(
            RaftResponse.Verdict response, @Nullable Endpoint leader, short version) {
        return new AddRaftVoterResponseData()
                .setErrorCode(RaftWire.code(response))
                .setErrorMessage(response.message());
    }

    @Override
    public RaftResponse.Verdict readResponse(AddRaftVoterResponseData data, String listener) {
        return new RaftResponse.Verdict(RaftWire.error(data.errorCode()), data.errorMessage());
    }
}
