package dev.quorate.node.replica.raft;

import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.node.protocol.raft.AddVoterForm;
import dev.quorate.node.protocol.raft.BeginEpochForm;
import dev.quorate.node.protocol.raft.DescribeQuorumForm;
import dev.quorate.node.protocol.raft.EndEpochForm;
import dev.quorate.node.protocol.raft.FetchForm;
import dev.quorate.node.protocol.raft.FetchSnapshotForm;
import dev.quorate.node.protocol.raft.RaftWire;
import dev.quorate.node.protocol.raft.RemoveVoterForm;
import dev.quorate.node.protocol.raft.UpdateVoterForm;
import dev.quorate.node.protocol.raft.VoteForm;
import dev.quorate.node.protocol.raft.WireForm;
import dev.quorate.node.replica.health.HealthReporter;
import dev.quorate.node.replica.recovery.BrokerHoldBack;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Quorum;
import dev.quorate.node.role.Replica;
import dev.quorate.node.role.health.ReplicaReport;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.Responder;
import dev.quorate.raft.SenderInfo;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.message.AddRaftVoterRequestData;
import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Serves Raft's APIs: hands each request to Raft and each answer back. It runs on the Raft loop. */
final class RaftService {
    /** Kafka repeats a refused fetch at once. */
    private static final int HELD_BACK_PAUSE_MS = 250;

    private final RaftConfig config;
    private final String clusterId;
    private final Loop raftLoop;
    private final Consumer<RaftInput> input;
    private final Supplier<RaftStatus> status;
    private final Replica replica;
    private final HealthReporter healthReporter;
    private final BrokerHoldBack holdBack;
    private final RaftReplies replies;
    private final PeerWarnings warnings = new PeerWarnings();
    private final SenderInfoTags senderInfoTags = new SenderInfoTags();
    private Quorum.@Nullable FetchListener fetchListener;

    RaftService(
            RaftConfig config,
            String clusterId,
            Loop raftLoop,
            Consumer<RaftInput> input,
            Supplier<RaftStatus> status,
            Replica replica,
            HealthReporter healthReporter,
            BrokerHoldBack holdBack) {
        this.config = config;
        this.clusterId = clusterId;
        this.raftLoop = raftLoop;
        this.input = input;
        this.status = status;
        this.replica = replica;
        this.healthReporter = healthReporter;
        this.holdBack = holdBack;
        replies = new RaftReplies(config, status);
    }

    void whenFetched(Quorum.FetchListener listener) {
        fetchListener = listener;
    }

    void mount(Router router) {
        var fetch = new FetchForm();
        router.serve(
                Apis.FETCH, call -> handle(fetch, call, (response, info) -> replies.answerFetch(call, response, info)));
        serve(router, new FetchSnapshotForm());
        serve(router, new VoteForm());
        serve(router, new BeginEpochForm());
        serve(router, new EndEpochForm());
        serve(router, new UpdateVoterForm());
        for (boolean dryRun : new boolean[] {false, true}) {
            serve(router, new AddVoterForm(dryRun));
            serve(router, new RemoveVoterForm(dryRun));
        }
        router.serve(Apis.DESCRIBE_QUORUM, this::describe);
        router.serve(Apis.TRANSFER_LEADERSHIP, this::transferLeadership);
    }

    private <M extends RaftRequest, A extends RaftResponse, Q extends ApiMessage, R extends ApiMessage> void serve(
            Router router, WireForm<M, A, Q, R> form) {
        router.serve(
                form.api(),
                call -> handle(form, call, (response, info) -> call.reply(replies.write(form, call, response, info))));
    }

    private <M extends RaftRequest, A extends RaftResponse, Q extends ApiMessage, R extends ApiMessage> void handle(
            WireForm<M, A, Q, R> form, Call<Q, R> call, Responder responder) {
        if (refusedAsForeign(call, form.clusterId(call.data()))) {
            return;
        }
        M request = form.readRequest(call.data(), call.version());
        if (request == null) {
            call.refuse(Errors.INVALID_REQUEST, "Only partition 0 of " + RaftWire.TOPIC + " is served here.");
            return;
        }
        if (fetchListener != null && request instanceof RaftRequest.Fetch fetch) {
            fetchListener.onFetch(fetch.replica().id(), call);
        }
        SenderInfo senderInfo = senderInfoTags.find(call.data());
        input.accept((raft, nowMs) -> {
            RaftResponse refusal = request instanceof RaftRequest.Fetch fetch ? screen(fetch, senderInfo, nowMs) : null;
            if (refusal == null) {
                raft.handle(withEndpoints(request), senderInfo, responder, nowMs);
            } else {
                raftLoop.schedule(HELD_BACK_PAUSE_MS, () -> responder.respond(refusal, SenderInfo.ABSENT));
            }
        });
    }

    private @Nullable RaftResponse screen(RaftRequest.Fetch fetch, SenderInfo senderInfo, long nowMs) {
        RaftStatus now = status.get();
        return holdBack.screen(
                fetch,
                senderInfo.diskState() == SenderInfo.DiskState.UNSTATED,
                new BrokerHoldBack.Quorum(now.logStartOffset(), now.membership(), now.leadership()),
                replica.committed(),
                nowMs);
    }

    /** A node of another cluster has epochs and offsets too. If Raft heard it, it could depose our leader or count as a voter. */
    private <Q extends ApiMessage, R extends ApiMessage> boolean refusedAsForeign(
            Call<Q, R> call, @Nullable String theirs) {
        if (theirs == null || theirs.equals(clusterId)) {
            return false;
        }
        warnings.about(
                "A node at " + call.caller().address().getHostAddress(), PeerWarnings.otherCluster(theirs, clusterId));
        R refusal = call.api()
                .refusal(
                        call, Errors.INCONSISTENT_CLUSTER_ID, "This is cluster " + clusterId + ", not " + theirs + ".");
        if (call.api().isFlexible(call.version())) {
            Tags.CLUSTER_ID.put(refusal, clusterId.getBytes(StandardCharsets.UTF_8));
        }
        call.reply(refusal);
        return true;
    }

    /** A controller that is added by its id alone listens where its registration says. */
    private RaftRequest withEndpoints(RaftRequest request) {
        if (!(request instanceof RaftRequest.AddVoter add) || !add.endpoints().isEmpty()) {
            return request;
        }
        Committed committed = replica.committed();
        RegisterControllerRecord registration = committed == null
                ? null
                : committed.image().controllers().get(add.voter().id());
        if (registration == null) {
            return request;
        }
        List<Endpoint> endpoints = new ArrayList<>();
        registration
                .endpoints()
                .forEach(each -> endpoints.add(new Endpoint(each.listener(), each.host(), each.port())));
        return new RaftRequest.AddVoter(add.voter(), endpoints, add.timeoutMs(), add.ackWhenCommitted(), add.dryRun());
    }

    private void describe(Call<DescribeQuorumRequestData, DescribeQuorumResponseData> call) {
        if (Tags.COMMITTED_OFFSET.find(call.data()) == null) {
            describe(call, OptionalLong.empty());
            return;
        }
        replica.proposeSmall(new Proposal<Boolean>() {
            @Override
            public Decision<Boolean> decide(Head head) {
                return Decision.answer(true);
            }

            @Override
            public void complete(Boolean reply, long endOffset) {
                raftLoop.execute(() -> describe(call, OptionalLong.of(endOffset)));
            }

            @Override
            public void fail(Errors error, String message) {
                call.refuse(error, message);
            }
        });
    }

    private void describe(Call<DescribeQuorumRequestData, DescribeQuorumResponseData> call, OptionalLong readOffset) {
        var form = new DescribeQuorumForm();
        handle(form, call, (answer, senderInfo) -> {
            DescribeQuorumResponseData response = replies.write(form, call, answer, senderInfo);
            RaftStatus now = status.get();
            if (response.nodes().isEmpty()) {
                DescribeQuorumForm.listNodes(response, now.membership().voters(), call.version());
            }
            ReplicaReport.of(config.self().id(), now).attachTo(response);
            readOffset.ifPresent(offset -> Tags.COMMITTED_OFFSET.putLong(response, offset));
            healthReporter.reply(call, response);
        });
    }

    private void transferLeadership(Call<AddRaftVoterRequestData, AddRaftVoterResponseData> call) {
        AddRaftVoterRequestData request = call.data();
        if (!refusedAsForeign(call, request.clusterId())) {
            input.accept((raft, nowMs) -> raft.transferLeadership(
                    request.voterId(),
                    request.timeoutMs(),
                    verdict -> call.reply(new AddVoterForm(false).writeResponse(verdict, null, call.version())),
                    nowMs));
        }
    }
}
