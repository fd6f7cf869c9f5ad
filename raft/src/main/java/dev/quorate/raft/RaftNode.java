package dev.quorate.raft;

import dev.quorate.raft.RaftResponse.Verdict;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The {@link Raft} state machine. It screens each input, and hands it to the part that it concerns. */
public final class RaftNode implements Raft {
    private static final Verdict NOT_LEADER =
            new Verdict(RaftError.NOT_LEADER_OR_FOLLOWER, "This node is not the leader. Ask the active controller.");

    private final Core core;
    private final Elections elections;
    private final Discovery discovery;
    private final Transfer transfer;
    private final PeerNews news;
    private final ForeignLogs foreignLogs;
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
        core = new Core(config, log, store, outbox, random, wallMs);
        elections = new Elections(core);
        discovery = new Discovery(core);
        transfer = new Transfer(core);
        news = new PeerNews(core);
        foreignLogs = new ForeignLogs(core);
        core.start(nowMs);
    }

    @Override
    public void handle(RaftRequest request, SenderInfo senderInfo, Responder responder, long nowMs) {
        core.now = nowMs;
        RaftResponse response;
        if (core.isHalted()) {
            response = RaftResponse.refusing(request, RaftError.NOT_LEADER_OR_FOLLOWER, Leadership.UNKNOWN);
        } else if (!news.admits(request, senderInfo)) {
            response = RaftResponse.refusing(request, RaftError.INCONSISTENT_CLUSTER_ID, Leadership.UNKNOWN);
        } else if (core.rivals.exist()) {
            response = RaftResponse.refusing(request, RaftError.NOT_LEADER_OR_FOLLOWER, Leadership.UNKNOWN);
        } else {
            response = answer(request, senderInfo, responder);
        }
        if (response != null) {
            responder.respond(response, core.senderInfo());
        }
    }

    /** Null if the responder has been kept for later. */
    private @Nullable RaftResponse answer(RaftRequest request, SenderInfo senderInfo, Responder responder) {
        if (request instanceof RaftRequest.Vote vote) {
            return elections.onVote(vote, senderInfo);
        } else if (request instanceof RaftRequest.BeginEpoch begin) {
            return elections.onBeginEpoch(begin);
        } else if (request instanceof RaftRequest.EndEpoch end) {
            return elections.onEndEpoch(end);
        }
        RaftError withheld = request instanceof RaftRequest.Fetch fetch ? foreignLogs.screen(fetch, senderInfo) : null;
        if (withheld != null) {
            return RaftResponse.refusing(request, withheld, Leadership.UNKNOWN);
        }
        RaftError error = screen(request);
        if (error == RaftError.NONE && core.role() instanceof Leader leader) {
            return answerAsLeader(leader, request, senderInfo, responder);
        }
        return RaftResponse.refusing(
                request, error == RaftError.NONE ? RaftError.NOT_LEADER_OR_FOLLOWER : error, core.leadership());
    }

    /** Requests to the leader never raise its epoch: observers send them too. */
    private RaftError screen(RaftRequest request) {
        int epoch = core.epoch();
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
        if (epoch == core.epoch()) {
            return RaftError.NONE;
        }
        return epoch < core.epoch() ? RaftError.FENCED_LEADER_EPOCH : RaftError.UNKNOWN_LEADER_EPOCH;
    }

    private @Nullable RaftResponse answerAsLeader(
            Leader leader, RaftRequest request, SenderInfo senderInfo, Responder responder) {
        if (request instanceof RaftRequest.Fetch fetch) {
            leader.fetches.onFetch(fetch, senderInfo, responder);
        } else if (request instanceof RaftRequest.FetchSnapshot fetch) {
            return leader.fetches.onFetchSnapshot(fetch, senderInfo);
        } else if (request instanceof RaftRequest.DescribeQuorum) {
            return leader.roster.describe(leader.leadership(), leader.highWatermark());
        } else if (request instanceof RaftRequest.UpdateVoter update) {
            return new RaftResponse.Epoch(leader.changes.updates.onRequest(update.voter()), leader.leadership());
        } else if (request instanceof RaftRequest.AddVoter add) {
            leader.changes.add(add, verdict -> responder.respond(verdict, core.senderInfo()));
        } else if (request instanceof RaftRequest.RemoveVoter remove) {
            leader.changes.remove(remove, verdict -> responder.respond(verdict, core.senderInfo()));
        } else {
            return RaftResponse.refusing(request, RaftError.INVALID_REQUEST, leader.leadership());
        }
        return null;
    }

    @Override
    public void onResponse(Outbound outbound, RaftResponse response, SenderInfo senderInfo, long nowMs) {
        core.now = nowMs;
        Consumer<Reply> waiter = core.peers.finish(outbound);
        if (core.isHalted()) {
            return;
        }
        if (!news.admits(response, senderInfo)) {
            core.peers.shun(outbound);
            waiter.accept(Reply.failed(outbound.request(), Outbound.Failure.UNREACHABLE));
            return;
        }
        waiter.accept(core.peers.credit(outbound, response, senderInfo));
    }

    @Override
    public void onFailure(Outbound outbound, Outbound.Failure failure, long nowMs) {
        core.now = nowMs;
        Consumer<Reply> waiter = core.peers.finish(outbound);
        if (!core.isHalted()) {
            waiter.accept(Reply.failed(outbound.request(), failure));
        }
    }

    @Override
    public void onProgress(Outbound outbound, long nowMs) {
        core.now = nowMs;
        Fetcher fetcher = core.role().fetcher();
        if (fetcher != null && !core.isHalted()) {
            fetcher.onProgress(outbound.request());
        }
    }

    @Override
    public void onResolved(Endpoint server, List<String> addresses, long nowMs) {
        core.now = nowMs;
        core.bootstrap.onResolved(server, addresses);
    }

    @Override
    public void onSynced(long endOffset, long generation, long nowMs) {
        core.now = nowMs;
        core.ledger.onSynced(endOffset, generation);
        if (core.role() instanceof Leader leader) {
            leader.advanceHighWatermark();
        }
    }

    @Override
    public long poll(long nowMs) {
        core.now = nowMs;
        if (core.isHalted()) {
            return pollShutDown();
        }
        core.patience.poll();
        long next = core.fitness.poll();
        Role polled;
        long roleDeadline;
        do {
            polled = core.role();
            roleDeadline = polled.poll();
        } while (core.role() != polled);
        core.publishLeadership();
        next = Math.min(Math.min(next, roleDeadline), discovery.poll());
        core.bootstrap.poll();
        if (core.patience.isMeasuring()) {
            next = nowMs;
        }
        return Math.max(nowMs, Math.min(Math.min(next, transfer.poll()), pollShutDown()));
    }

    /** A leader stays until its successor is known, because its vote may be needed. */
    private long pollShutDown() {
        Runnable whenDone = whenShutDown;
        if (whenDone == null) {
            return Core.NEVER;
        }
        Role role = core.role();
        boolean needed = role instanceof Resigned resigned
                ? !resigned.isAlone()
                : role instanceof Leader || !core.leadership().hasLeader();
        if (needed && core.now < shutDownBy && !core.isHalted()) {
            return shutDownBy;
        }
        whenShutDown = null;
        whenDone.run();
        return Core.NEVER;
    }

    @Override
    public long propose(int epoch, ByteBuffer batch) {
        return epoch == core.epoch() && core.role() instanceof Leader leader ? leader.propose(batch) : REFUSED;
    }

    @Override
    public void confirmLeadership(int epoch, Confirmation confirmation, long nowMs) {
        core.now = nowMs;
        if (epoch == core.epoch() && core.role() instanceof Leader leader) {
            leader.reads.add(confirmation);
        } else {
            confirmation.complete(false);
        }
    }

    @Override
    public void transferLeadership(int targetId, int timeoutMs, Consumer<Verdict> whenDone, long nowMs) {
        core.now = nowMs;
        if (core.role() instanceof Leader leader) {
            transfer.begin(leader, targetId, timeoutMs, whenDone);
        } else {
            whenDone.accept(NOT_LEADER);
        }
    }

    @Override
    public void upgradeKraftVersion(int version, Consumer<Verdict> whenDone, long nowMs) {
        core.now = nowMs;
        if (core.role() instanceof Leader leader) {
            leader.changes.upgrade(version, whenDone);
        } else {
            whenDone.accept(NOT_LEADER);
        }
    }

    @Override
    public Verdict checkKraftVersionUpgrade(int version, long nowMs) {
        core.now = nowMs;
        return core.role() instanceof Leader leader ? leader.changes.checkUpgrade(version) : NOT_LEADER;
    }

    @Override
    public void shutDown(Runnable whenDone, long nowMs) {
        core.now = nowMs;
        core.retire();
        whenShutDown = whenDone;
        shutDownBy = nowMs;
        if (core.role() instanceof Leader leader) {
            leader.handOver.begin("it is shutting down");
            shutDownBy += (long) core.timeouts.fetchMs() + core.timeouts.electionMs();
        }
    }

    @Override
    public RaftStatus status() {
        Role role = core.role();
        boolean observes = !core.isVoter() && (role instanceof Follower || role instanceof Unattached);
        Ledger ledger = core.ledger;
        return new RaftStatus(
                observes ? RaftStatus.State.OBSERVER : role.state(),
                core.leadership(),
                core.election().votedFor(),
                ledger.log.startOffset(),
                ledger.end(),
                ledger.durableOffset(),
                ledger.highWatermark(),
                ledger.leaderHighWatermark(),
                core.leaderContactMs,
                ledger.membership(),
                core.lineage.id(),
                core.fitness.repairReason(),
                core.problem());
    }

    @Override
    public Membership membershipAt(long endOffset) {
        return core.ledger.memberships.at(endOffset);
    }
}
