package dev.quorate.raft.node;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.Outbound;
import dev.quorate.raft.Outbox;
import dev.quorate.raft.Raft;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftLog;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.Verdict;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.RaftStore;
import dev.quorate.raft.Responder;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.election.Leader;
import dev.quorate.raft.election.Resigned;
import dev.quorate.raft.election.Role;
import dev.quorate.raft.election.Roles;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.Clock;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Raft} state machine, and the module's one entry point. It screens each input, and hands it to the part
 * that it concerns.
 */
public final class RaftNode implements Raft {
    private static final Verdict NOT_LEADER =
            new Verdict(RaftError.NOT_LEADER_OR_FOLLOWER, "This node is not the leader. Ask the active controller.");

    private final Assembly parts;
    private final Clock clock;
    private final Roles roles;
    private final Peers peers;
    private @Nullable Runnable whenShutDown;
    private long shutDownBy;

    /**
     * Calls nothing on the outbox before the first input or poll.
     *
     * @param log durable as it stands
     * @param wallMs read only for the timestamps of control batches and of DescribeQuorum
     */
    public RaftNode(
            RaftConfig config,
            RaftLog log,
            RaftStore store,
            Outbox outbox,
            RandomGenerator random,
            LongSupplier wallMs,
            long nowMs) {
        clock = new Clock(nowMs, wallMs);
        parts = new Assembly(config, log, store, outbox, random, clock);
        roles = parts.roles;
        peers = parts.peers;
        parts.start();
    }

    @Override
    public void handle(RaftRequest request, SenderInfo senderInfo, Responder responder, long nowMs) {
        clock.advanceTo(nowMs);
        RaftResponse response;
        if (roles.isHalted()) {
            response = RaftResponse.refusing(request, RaftError.NOT_LEADER_OR_FOLLOWER, Leadership.UNKNOWN);
        } else if (!parts.screen.admits(request, senderInfo)) {
            response = RaftResponse.refusing(request, RaftError.INCONSISTENT_CLUSTER_ID, Leadership.UNKNOWN);
        } else if (parts.rivals.exist()) {
            response = RaftResponse.refusing(request, RaftError.NOT_LEADER_OR_FOLLOWER, Leadership.UNKNOWN);
        } else {
            response = answer(request, senderInfo, responder);
        }
        if (response != null) {
            responder.respond(response, parts.senderInfo());
        }
    }

    /** Null if the responder has been kept for later. */
    private @Nullable RaftResponse answer(RaftRequest request, SenderInfo senderInfo, Responder responder) {
        if (request instanceof RaftRequest.Vote vote) {
            return parts.votes.onVote(vote, senderInfo);
        } else if (request instanceof RaftRequest.BeginEpoch begin) {
            return parts.epochs.onBeginEpoch(begin);
        } else if (request instanceof RaftRequest.EndEpoch end) {
            return parts.epochs.onEndEpoch(end);
        }
        RaftError withheld = request instanceof RaftRequest.Fetch fetch
                ? parts.brokerLogs.screen(fetch, senderInfo, roles.leadership())
                : null;
        if (withheld != null) {
            return RaftResponse.refusing(request, withheld, Leadership.UNKNOWN);
        }
        RaftError error = checkEpoch(request);
        if (error == RaftError.NONE && roles.role() instanceof Leader leader) {
            return answerAsLeader(leader, request, senderInfo, responder);
        }
        return RaftResponse.refusing(
                request, error == RaftError.NONE ? RaftError.NOT_LEADER_OR_FOLLOWER : error, roles.leadership());
    }

    /**
     * A request to the leader must be of its very epoch. A fetch that was meant for an earlier leader would otherwise
     * count as an acknowledgement of this one's records. Such requests never raise the epoch, since observers send
     * them too.
     */
    private RaftError checkEpoch(RaftRequest request) {
        int epoch = roles.epoch();
        if (request instanceof RaftRequest.Fetch fetch) {
            LogPosition position = fetch.position();
            if (position.endOffset() < 0
                    || position.epoch() < 0
                    || position.epoch() > fetch.epoch()
                    || fetch.maxWaitMs() < 0) {
                return RaftError.INVALID_REQUEST;
            }
            epoch = fetch.epoch();
        } else if (request instanceof RaftRequest.FetchSnapshot fetch) {
            epoch = fetch.epoch();
        } else if (request instanceof RaftRequest.UpdateVoter update) {
            epoch = update.epoch();
        }
        if (epoch == roles.epoch()) {
            return RaftError.NONE;
        }
        return epoch < roles.epoch() ? RaftError.FENCED_LEADER_EPOCH : RaftError.UNKNOWN_LEADER_EPOCH;
    }

    private @Nullable RaftResponse answerAsLeader(
            Leader leader, RaftRequest request, SenderInfo senderInfo, Responder responder) {
        if (request instanceof RaftRequest.Fetch fetch) {
            leader.replicator().fetches().onFetch(fetch, senderInfo, responder);
        } else if (request instanceof RaftRequest.FetchSnapshot fetch) {
            return leader.replicator().fetches().onFetchSnapshot(fetch, senderInfo);
        } else if (request instanceof RaftRequest.DescribeQuorum) {
            return leader.replicator().describeQuorum();
        } else if (request instanceof RaftRequest.UpdateVoter update) {
            return new RaftResponse.Epoch(leader.changes().update(update.voter()), roles.leadership());
        } else if (request instanceof RaftRequest.AddVoter add) {
            leader.changes().add(add, verdict -> responder.respond(verdict, parts.senderInfo()));
        } else if (request instanceof RaftRequest.RemoveVoter remove) {
            leader.changes().remove(remove, verdict -> responder.respond(verdict, parts.senderInfo()));
        } else {
            return RaftResponse.refusing(request, RaftError.INVALID_REQUEST, roles.leadership());
        }
        return null;
    }

    @Override
    public void onResponse(Outbound outbound, RaftResponse response, SenderInfo senderInfo, long nowMs) {
        clock.advanceTo(nowMs);
        Consumer<Reply> waiter = peers.finish(outbound);
        if (roles.isHalted()) {
            return;
        }
        if (!parts.screen.admits(response, senderInfo)) {
            peers.backOffFrom(outbound);
            waiter.accept(Reply.failed(outbound.request(), Outbound.Failure.UNREACHABLE));
            return;
        }
        Reply reply = peers.credit(outbound, response, senderInfo);
        parts.screen.noteIfStock(outbound.peerId(), response, senderInfo);
        waiter.accept(reply);
    }

    @Override
    public void onFailure(Outbound outbound, Outbound.Failure failure, long nowMs) {
        clock.advanceTo(nowMs);
        Consumer<Reply> waiter = peers.finish(outbound);
        if (!roles.isHalted()) {
            waiter.accept(Reply.failed(outbound.request(), failure));
        }
    }

    @Override
    public void onProgress(Outbound outbound, long nowMs) {
        clock.advanceTo(nowMs);
        Fetcher fetcher = roles.fetcher();
        if (fetcher != null && !roles.isHalted()) {
            fetcher.onProgress(outbound.request());
        }
    }

    @Override
    public void onResolved(Endpoint server, List<String> addresses, long nowMs) {
        clock.advanceTo(nowMs);
        peers.onResolved(server, addresses);
    }

    @Override
    public void onSynced(long endOffset, long generation, long nowMs) {
        clock.advanceTo(nowMs);
        parts.log.onSynced(endOffset, generation);
        if (roles.role() instanceof Leader leader) {
            leader.replicator().onSynced();
        }
    }

    @Override
    public long poll(long nowMs) {
        clock.advanceTo(nowMs);
        if (roles.isHalted()) {
            return pollShutDown();
        }
        parts.adaptive.poll(roles.epoch());
        long next = parts.repair.poll();
        next = Math.min(next, roles.poll());
        next = Math.min(next, parts.discovery.poll());
        peers.poll();
        if (parts.adaptive.isMeasuring()) {
            next = nowMs;
        }
        return Math.max(nowMs, Math.min(Math.min(next, parts.transfer.poll()), pollShutDown()));
    }

    /** A leader stays until its successor is known, because its vote may be needed. */
    private long pollShutDown() {
        Runnable whenDone = whenShutDown;
        if (whenDone == null) {
            return Clock.NEVER;
        }
        Role role = roles.role();
        boolean needed = role instanceof Resigned resigned
                ? !resigned.isAlone()
                : role instanceof Leader || !roles.leadership().hasLeader();
        if (needed && clock.now() < shutDownBy && !roles.isHalted()) {
            return shutDownBy;
        }
        whenShutDown = null;
        whenDone.run();
        return Clock.NEVER;
    }

    @Override
    public long propose(int epoch, ByteBuffer batch) {
        return epoch == roles.epoch() && roles.role() instanceof Leader leader
                ? leader.replicator().propose(batch)
                : REFUSED;
    }

    @Override
    public void confirmLeadership(int epoch, Confirmation confirmation, long nowMs) {
        clock.advanceTo(nowMs);
        if (epoch == roles.epoch() && roles.role() instanceof Leader leader) {
            leader.replicator().confirmLeadership(confirmation);
        } else {
            confirmation.complete(false);
        }
    }

    @Override
    public void transferLeadership(int targetId, int timeoutMs, Consumer<Verdict> whenDone, long nowMs) {
        clock.advanceTo(nowMs);
        if (roles.role() instanceof Leader leader) {
            parts.transfer.begin(leader, targetId, timeoutMs, whenDone);
        } else {
            whenDone.accept(NOT_LEADER);
        }
    }

    @Override
    public void upgradeKraftVersion(int version, Consumer<Verdict> whenDone, long nowMs) {
        clock.advanceTo(nowMs);
        if (roles.role() instanceof Leader leader) {
            leader.changes().upgrade(version, whenDone);
        } else {
            whenDone.accept(NOT_LEADER);
        }
    }

    @Override
    public Verdict checkKraftVersionUpgrade(int version, long nowMs) {
        clock.advanceTo(nowMs);
        return roles.role() instanceof Leader leader ? leader.changes().checkUpgrade(version) : NOT_LEADER;
    }

    @Override
    public void shutDown(Runnable whenDone, long nowMs) {
        clock.advanceTo(nowMs);
        roles.beginShutDown();
        whenShutDown = whenDone;
        shutDownBy = nowMs;
        if (roles.role() instanceof Leader leader) {
            leader.handOver().begin("it is shutting down");
            shutDownBy += (long) parts.self.timeouts().fetchMs()
                    + parts.self.timeouts().electionMs();
        }
    }

    @Override
    public RaftStatus status() {
        return parts.status();
    }

    @Override
    public Membership membershipAt(long endOffset) {
        return parts.log.membershipAt(endOffset);
    }
}
