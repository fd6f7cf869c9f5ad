package dev.quorate.raft;

import dev.quorate.raft.Outbound.Failure;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftResponse.Fetched;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pulls the log from one leader of one epoch, and judges from the answers whether that leader is alive. */
final class Fetcher {
    private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);
    private static final int OBSERVER_WAIT_MS = 500;
    private static final int IMMEDIATE_REDIALS = 2;

    private final Core core;
    private Leadership leadership;
    private @Nullable SnapshotDownload download;
    private long heardAt;
    private long retryAt;
    private long assuredAt;
    private long requestsSent;
    private @Nullable RaftRequest lastRequest;
    private int failures;
    private boolean hasAnswered;
    private boolean logMatches;
    private boolean refusing;
    private boolean epochEnded;
    private boolean closed;

    Fetcher(Core core, Leadership leadership) {
        this.core = core;
        this.leadership = leadership;
        heardAt = core.now;
    }

    Leadership leadership() {
        return leadership;
    }

    /** The leader has found the whole local log to be a prefix of its own. */
    boolean logMatches() {
        return logMatches;
    }

    boolean leaderSeemsAlive() {
        return !refusing && !epochEnded && leadership.endpoint() != null && core.now < silentAt();
    }

    /** First-hand and recent knowledge of the leader, on which pre-votes are refused. */
    boolean vouchesForLeader() {
        return hasAnswered && !refusing && !epochEnded && core.now < heardAt + silenceMs();
    }

    void learnEndpoint(@Nullable Endpoint endpoint) {
        if (endpoint != null && !endpoint.equals(leadership.endpoint()) && !vouchesForLeader()) {
            leadership = new Leadership(leadership.epoch(), leadership.leaderId(), endpoint);
            refusing = false;
            retryAt = core.now;
        }
    }

    /** The leader has stepped down, which is final. So many voters should stand before this one. */
    void onEpochEnded(int successorsAhead) {
        epochEnded = true;
        if (core.role() instanceof Follower) {
            core.timer.standAfterSuccessors(successorsAhead);
        }
    }

    void close() {
        closed = true;
        abandonDownload();
    }

    long poll() {
        long next = core.now < silentAt() ? silentAt() : Core.NEVER;
        Endpoint endpoint = leadership.endpoint();
        if (endpoint == null) {
            return next;
        }
        // A Fetch acknowledges everything before its offset, so a node that is or may become a voter syncs first.
        boolean awaitsSync = download == null && core.config.mayVote() && !core.ledger.isDurable();
        long dueAt = Math.max(retryAt, core.peers.freeAt(endpoint, Lane.FETCH));
        if (awaitsSync) {
            dueAt = Math.max(dueAt, heardAt + core.timeouts.pulseMs());
        }
        if (dueAt > core.now) {
            return Math.min(next, dueAt);
        }
        if (download != null) {
            send(endpoint, download.nextRequest(identity()), this::onSnapshotChunk);
        } else if (awaitsSync) {
            // A slow disk must not look like a dead node to either side: repeat the last acknowledgement.
            send(endpoint, fetch(core.ledger.durableEnd(), 0, 1), this::noteContact);
        } else {
            send(endpoint, fetch(core.ledger.end(), waitMs(), core.fetchSize.bytes()), this::onFetched);
        }
        return next;
    }

    /**
     * After a change of address two requests are in flight. A late answer to the older one judges a log that has moved
     * on, and could truncate records that have been acknowledged since.
     */
    private void send(Endpoint endpoint, RaftRequest request, Consumer<Reply> whenDone) {
        long number = ++requestsSent;
        long expectedAt = core.now + (request instanceof RaftRequest.Fetch fetch ? fetch.maxWaitMs() : 0);
        lastRequest = request;
        assuredAt = core.now;
        core.peers.send(leadership.leaderId(), endpoint, Lane.FETCH, request, reply -> {
            core.fetchSize.onReply(reply, core.now - expectedAt);
            if (number == requestsSent) {
                whenDone.accept(reply);
            }
        });
    }

    /**
     * One batch can take a slow link longer than any time-out. Its bytes show that the leader lives. The leader has no
     * such sign and would resign, so a voter also asks it for a snapshot that cannot exist, which counts as a fetch.
     */
    @SuppressWarnings("ReferenceEquality") // An earlier request may be equal to this one.
    void onProgress(RaftRequest request) {
        Endpoint endpoint = leadership.endpoint();
        if (request != lastRequest || endpoint == null) {
            return;
        }
        hearLeader();
        if (core.isVoter()
                && core.now >= assuredAt + core.timeouts.checkQuorumMs() / 6
                && core.peers.freeAt(endpoint, Lane.ELECTION) <= core.now) {
            assuredAt = core.now;
            var assurance = new RaftRequest.FetchSnapshot(leadership.epoch(), identity(), LogPosition.ZERO, 0, 1);
            core.peers.send(leadership.leaderId(), endpoint, Lane.ELECTION, assurance, reply -> {});
        }
    }

    private RaftRequest.Fetch fetch(LogPosition position, int waitMs, int maxBytes) {
        return new RaftRequest.Fetch(
                leadership.epoch(), identity(), position, core.ledger.highWatermark(), waitMs, maxBytes);
    }

    /** A node that has forgotten its epoch might be following a deposed leader, and must not help it commit. */
    private ReplicaKey identity() {
        return core.fitness.keepsElectionState() ? core.self : ReplicaKey.ANONYMOUS;
    }

    private int waitMs() {
        return core.isVoter() ? core.timeouts.pulseMs() : Math.min(OBSERVER_WAIT_MS, core.timeouts.fetchMs());
    }

    private long silentAt() {
        return heardAt + waitMs() + silenceMs() + (hasAnswered ? 0 : core.timeouts.electionMs());
    }

    private long silenceMs() {
        return core.patience.silenceMs(leadership.leaderId()) + core.patience.slackMs();
    }

    /** Returns whether the reply is a success from the leader that is still followed. */
    private boolean noteContact(Reply reply) {
        if (closed) {
            return false;
        }
        if (!reply.ok()) {
            onSetback(reply);
            return false;
        }
        hearLeader();
        return true;
    }

    private void hearLeader() {
        heardAt = core.now;
        core.leaderContactMs = core.now;
        hasAnswered = true;
        refusing = false;
        if (!epochEnded) {
            core.timer.leaderIsWorking();
            core.timer.expectLeaderWithin(core.patience.silenceMs(leadership.leaderId()));
            if (core.role() instanceof Prospective) {
                core.become(new Follower(core, this));
            }
        }
    }

    private void onSetback(Reply reply) {
        backOff();
        if (reply.failure() == Failure.RESET && failures <= IMMEDIATE_REDIALS) {
            // Whether the redial is refused tells a dead process from a broken connection.
            retryAt = core.now;
        } else if ((reply.failure() == Failure.REFUSED || reply.failure() == Failure.WRONG_NODE) && !refusing) {
            refusing = true;
            core.timer.standSoon();
        } else if (deniesLeading(reply.response()) && reply.senderInfo().controller() == null) {
            // Another node may have answered in the leader's place, so this is not final.
            if (!refusing && !epochEnded) {
                core.timer.standAfterSuccessors(1);
            }
            refusing = true;
        } else if (!epochEnded && (deniesLeading(reply.response()) || isFenced(reply))) {
            // Its EndQuorumEpoch may be on the way, and names a better successor than the order of ids does.
            onEpochEnded(1);
        }
    }

    /** The second error comes from a leader that has lost its disk, and with it the epoch. */
    static boolean deniesLeading(RaftResponse response) {
        return response.error() == RaftError.NOT_LEADER_OR_FOLLOWER
                || response.error() == RaftError.UNKNOWN_LEADER_EPOCH;
    }

    /**
     * Only an observer is still here then, since it does not take up an epoch that has no leader. Without a later epoch,
     * the error comes from a leader that holds this node back for a while after a recovery, and goes on leading.
     */
    private boolean isFenced(Reply reply) {
        return reply.response().error() == RaftError.FENCED_LEADER_EPOCH
                && reply.response().leadership().epoch() > leadership.epoch();
    }

    private void backOff() {
        retryAt = core.now + core.peers.backoffMs(++failures);
    }

    private void onFetched(Reply reply) {
        if (!noteContact(reply) || !(reply.response() instanceof RaftResponse.Fetch response)) {
            return;
        }
        UUID history = reply.senderInfo().historyId();
        // Only an observer gets here with another history. It crosses over by a snapshot, and never mixes two logs.
        boolean foreign = Lineage.differ(core.lineage.settledId(), history);
        if (foreign
                && history != null
                && Lineage.wasNamedLater(history)
                && response.fetched() instanceof Fetched.Records) {
            core.lineage.switchTo(history);
            foreign = false;
        }
        core.lineage.adopt(history, response.highWatermark() >= 0);
        if (response.fetched() instanceof Fetched.Snapshot snapshot) {
            startDownload(snapshot.id(), foreign ? history : null);
        } else if (foreign && !Lineage.wasNamedLater(history)) {
            core.lineage.reportForeign(history);
            backOff();
        } else if (response.fetched() instanceof Fetched.Diverging diverging) {
            truncate(diverging.epochEnd());
        } else if (response.fetched() instanceof Fetched.Records records) {
            append(records.batches(), response.highWatermark());
        }
    }

    private void append(ByteBuffer batches, long highWatermark) {
        try {
            if (batches.hasRemaining()) {
                core.ledger.appendFetched(leadership.epoch(), batches.duplicate());
            }
        } catch (CorruptDataException e) {
            onCorruptData(e);
            return;
        }
        if (!batches.hasRemaining() && highWatermark > core.ledger.log.endOffset()) {
            // The leader cannot read its own copy, and will offer a snapshot in its place.
            backOff();
        } else {
            failures = 0;
        }
        logMatches = true;
        if (highWatermark >= 0) {
            core.patience.onLeaderWorks();
            core.ledger.commitUpTo(highWatermark);
        }
    }

    /** Records of one epoch come from one leader, so the logs can agree only as far as both hold that epoch. */
    private void truncate(LogPosition leadersEpochEnd) {
        LogPosition ours = core.ledger.log.endOfEpoch(leadersEpochEnd.epoch());
        long offset = ours == null ? 0 : Math.min(ours.endOffset(), leadersEpochEnd.endOffset());
        logMatches = false;
        if (offset < core.ledger.committedOffset()) {
            refuseToLoseCommits(offset);
        } else if (offset >= core.ledger.log.endOffset()) {
            backOff();
        } else {
            LOG.info("Node {} drops its uncommitted records from offset {} on", core.self.id(), offset);
            core.ledger.truncateTo(offset);
        }
    }

    private void startDownload(LogPosition snapshot, @Nullable UUID newHistory) {
        logMatches = false;
        if (snapshot.endOffset() < core.ledger.committedOffset()) {
            refuseToLoseCommits(snapshot.endOffset());
        } else if (newHistory == null && core.ledger.contradictsCommits(snapshot)) {
            refuseToLoseCommits(core.ledger.committedOffset() - 1);
        } else {
            try {
                download = new SnapshotDownload(core, snapshot, newHistory);
            } catch (NoRoomException e) {
                onNoRoom(e);
            }
        }
    }

    private void refuseToLoseCommits(long offset) {
        if (!core.fitness.keepsElectionState()) {
            // With its epoch forgotten, this node may have found a deposed leader. Another will turn up.
            onEpochEnded(1);
            backOff();
            return;
        }
        core.halt("Leader " + leadership.leaderId() + " of epoch " + leadership.epoch()
                + " does not hold this node's records from offset " + offset + " on, though everything below "
                + core.ledger.committedOffset() + " was committed. The quorum has lost data or was founded anew."
                + " This node's data is untouched: back it up, then either run 'quorate storage recover' to make it"
                + " the seed of the quorum, or empty and format its directory to join the present one.");
    }

    private void onSnapshotChunk(Reply reply) {
        SnapshotDownload current = download;
        if (!noteContact(reply) || current == null || !(reply.response() instanceof RaftResponse.FetchSnapshot chunk)) {
            // Stock leaders turn every refusal into an unknown error, so any refusal leads back to Fetch.
            if (reply.failure() == null) {
                abandonDownload();
            }
            return;
        }
        try {
            if (current.accept(chunk)) {
                download = null;
                failures = 0;
            }
        } catch (CorruptDataException e) {
            download = null;
            onCorruptData(e);
        } catch (NoRoomException e) {
            onNoRoom(e);
        }
    }

    private void onNoRoom(NoRoomException e) {
        backOff();
        if (Integer.bitCount(failures) == 1) {
            LOG.error("{}. The leader's snapshot waits until then.", e.getMessage());
        }
    }

    private void onCorruptData(CorruptDataException e) {
        backOff();
        if (Integer.bitCount(failures) == 1) {
            LOG.warn(
                    "Leader {} sent damaged data, which is asked for again: {}", leadership.leaderId(), e.getMessage());
        }
    }

    private void abandonDownload() {
        if (download != null) {
            download.abandon();
            download = null;
        }
    }
}
