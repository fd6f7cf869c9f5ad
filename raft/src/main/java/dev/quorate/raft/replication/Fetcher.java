package dev.quorate.raft.replication;

import dev.quorate.raft.CorruptDataException;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.NoRoomException;
import dev.quorate.raft.Outbound.Failure;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.Fetched;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.history.LocalHistory;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pulls the log from one leader of one epoch, and judges from the answers whether that leader is alive. */
public final class Fetcher {
    private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);
    private static final int OBSERVER_WAIT_MS = 500;
    private static final int IMMEDIATE_REDIALS = 2;

    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final LocalHistory history;
    private final Peers peers;
    private final AdaptiveTimeouts adaptive;
    private final FetchSize fetchSize;
    private final BooleanSupplier remembersVote;
    private final FetchListener listener;
    private Leadership leadership;
    private @Nullable SnapshotDownload download;
    private long heardAt;
    private long retryAt;
    private long keptAliveAt;
    private long requestsSent;
    private @Nullable RaftRequest lastRequest;
    private int failures;
    private boolean hasAnswered;
    private boolean logMatches;
    private boolean refusing;
    private boolean epochEnded;
    private boolean closed;

    public Fetcher(
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            LocalHistory history,
            Peers peers,
            AdaptiveTimeouts adaptive,
            FetchSize fetchSize,
            BooleanSupplier remembersVote,
            FetchListener listener,
            Leadership leadership) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.history = history;
        this.peers = peers;
        this.adaptive = adaptive;
        this.fetchSize = fetchSize;
        this.remembersVote = remembersVote;
        this.listener = listener;
        this.leadership = leadership;
        heardAt = clock.now();
    }

    public Leadership leadership() {
        return leadership;
    }

    /** The leader has found the whole local log to be a prefix of its own. */
    public boolean logMatches() {
        return logMatches;
    }

    public boolean leaderSeemsAlive() {
        return !refusing && !epochEnded && leadership.endpoint() != null && clock.now() < silentAt();
    }

    /** First-hand and recent knowledge of the leader, on which pre-votes are refused. */
    public boolean hasRecentAnswer() {
        return hasAnswered && !refusing && !epochEnded && clock.now() < heardAt + silenceMs();
    }

    public void learnEndpoint(@Nullable Endpoint endpoint) {
        if (endpoint != null && !endpoint.equals(leadership.endpoint()) && !hasRecentAnswer()) {
            leadership = new Leadership(leadership.epoch(), leadership.leaderId(), endpoint);
            refusing = false;
            retryAt = clock.now();
        }
    }

    /** The leader has stepped down, which is final. So many voters should stand before this one. */
    public void onEpochEnded(int successorsAhead) {
        epochEnded = true;
        listener.onEpochEnded(successorsAhead);
    }

    public boolean hasEpochEnded() {
        return epochEnded;
    }

    public void close() {
        closed = true;
        abandonDownload();
    }

    public long poll() {
        long next = clock.now() < silentAt() ? silentAt() : Clock.NEVER;
        Endpoint endpoint = leadership.endpoint();
        if (endpoint == null) {
            return next;
        }
        // A Fetch acknowledges everything before its offset, so a node that is or may become a voter syncs first.
        // Otherwise the leader could commit a record that a power cut then takes from most of its majority.
        boolean awaitsSync = download == null && self.isController() && !log.isDurable();
        long dueAt = Math.max(retryAt, peers.freeAt(endpoint, Lane.FETCH));
        if (awaitsSync) {
            dueAt = Math.max(dueAt, heardAt + self.timeouts().fetchWaitMs());
        }
        if (dueAt > clock.now()) {
            return Math.min(next, dueAt);
        }
        if (download != null) {
            send(
                    endpoint,
                    download.nextRequest(leadership.epoch(), identity(), fetchSize.bytes()),
                    this::onSnapshotChunk);
        } else if (awaitsSync) {
            // A slow disk must not look like a dead node to either side: repeat the last acknowledgement.
            send(endpoint, fetch(log.durableEnd(), 0, 1), this::noteContact);
        } else {
            send(endpoint, fetch(log.end(), waitMs(), fetchSize.bytes()), this::onFetched);
        }
        return next;
    }

    /**
     * After a change of address two requests are in flight. A late answer to the older one judges a log that has moved
     * on, and could truncate records that have been acknowledged since.
     */
    private void send(Endpoint endpoint, RaftRequest request, Consumer<Reply> whenDone) {
        long number = ++requestsSent;
        long expectedAt = clock.now() + (request instanceof RaftRequest.Fetch fetch ? fetch.maxWaitMs() : 0);
        lastRequest = request;
        keptAliveAt = clock.now();
        peers.send(leadership.leaderId(), endpoint, Lane.FETCH, request, reply -> {
            fetchSize.onReply(reply, clock.now() - expectedAt);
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
    public void onProgress(RaftRequest request) {
        Endpoint endpoint = leadership.endpoint();
        if (request != lastRequest || endpoint == null) {
            return;
        }
        hearLeader();
        if (self.isVoter()
                && clock.now() >= keptAliveAt + self.timeouts().checkQuorumMs() / 6
                && peers.freeAt(endpoint, Lane.ELECTION) <= clock.now()) {
            keptAliveAt = clock.now();
            var keepAlive = new RaftRequest.FetchSnapshot(leadership.epoch(), identity(), LogPosition.ZERO, 0, 1);
            peers.send(leadership.leaderId(), endpoint, Lane.ELECTION, keepAlive, reply -> {});
        }
    }

    private RaftRequest.Fetch fetch(LogPosition position, int waitMs, int maxBytes) {
        return new RaftRequest.Fetch(leadership.epoch(), identity(), position, log.highWatermark(), waitMs, maxBytes);
    }

    /** A node that has forgotten its epoch might be following a deposed leader, and must not help it commit. */
    private ReplicaKey identity() {
        return remembersVote.getAsBoolean() ? self.key() : ReplicaKey.ANONYMOUS;
    }

    private int waitMs() {
        return self.isVoter()
                ? self.timeouts().fetchWaitMs()
                : Math.min(OBSERVER_WAIT_MS, self.timeouts().fetchMs());
    }

    private long silentAt() {
        return heardAt
                + waitMs()
                + silenceMs()
                + (hasAnswered ? 0 : self.timeouts().electionMs());
    }

    private long silenceMs() {
        return peers.leaderSilenceMs(leadership.leaderId()) + adaptive.slackMs();
    }

    /** Returns whether the reply is a success from the leader that is still followed. */
    private boolean noteContact(Reply reply) {
        if (closed) {
            return false;
        }
        if (!reply.ok()) {
            onFailure(reply);
            return false;
        }
        hearLeader();
        return true;
    }

    private void hearLeader() {
        heardAt = clock.now();
        hasAnswered = true;
        refusing = false;
        listener.onLeaderAnswered(this);
    }

    private void onFailure(Reply reply) {
        backOff();
        if (reply.failure() == Failure.RESET && failures <= IMMEDIATE_REDIALS) {
            // Whether the redial is refused tells a dead process from a broken connection.
            retryAt = clock.now();
        } else if ((reply.failure() == Failure.REFUSED || reply.failure() == Failure.WRONG_NODE) && !refusing) {
            refusing = true;
            listener.onLeaderGone();
        } else if (reply.deniesLeading() && reply.senderInfo().controller() == null) {
            // Another node may have answered in the leader's place, so this is not final.
            if (!refusing && !epochEnded) {
                listener.onLeadershipDenied();
            }
            refusing = true;
        } else if (!epochEnded && (reply.deniesLeading() || isFenced(reply))) {
            // Its EndQuorumEpoch may be on the way, and names a better successor than the order of ids does.
            onEpochEnded(1);
        }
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
        retryAt = clock.now() + peers.backoffMs(++failures);
    }

    private void onFetched(Reply reply) {
        if (!noteContact(reply) || !(reply.response() instanceof RaftResponse.Fetch response)) {
            return;
        }
        UUID theirs = reply.senderInfo().historyId();
        // Only an observer gets here with another history. It crosses over by a snapshot, and never mixes two logs.
        boolean foreign = LocalHistory.differ(history.settledId(), theirs);
        if (foreign
                && theirs != null
                && LocalHistory.wasNamedLater(theirs)
                && response.fetched() instanceof Fetched.Records) {
            history.switchTo(theirs);
            foreign = false;
        }
        // A log that diverges may hold another founder's records. If this node were elected before it has dropped them
        // all, they would commit under an id that names the wrong first epoch, and every start would call them damaged.
        if (!(response.fetched() instanceof Fetched.Diverging)) {
            history.adopt(theirs, response.highWatermark() >= 0);
        }
        if (response.fetched() instanceof Fetched.Snapshot snapshot) {
            startDownload(snapshot.id(), foreign ? theirs : null);
        } else if (foreign && !LocalHistory.wasNamedLater(theirs)) {
            history.reportForeign(theirs);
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
                log.appendFetched(leadership.epoch(), batches.duplicate());
            }
        } catch (CorruptDataException e) {
            onCorruptData(e);
            return;
        }
        if (!batches.hasRemaining() && highWatermark > log.endOffset()) {
            // The leader cannot read its own copy, and will offer a snapshot in its place.
            backOff();
        } else {
            failures = 0;
        }
        logMatches = true;
        if (highWatermark >= 0) {
            adaptive.onLeaderWorks();
            log.commitUpTo(highWatermark);
        }
    }

    /**
     * Records of one epoch come from one leader, so the logs can agree only as far as both hold that epoch. Whatever
     * follows is a deposed leader's, and would otherwise be taken for committed once the high watermark passes it.
     */
    private void truncate(LogPosition leadersEpochEnd) {
        LogPosition ours = log.endOfEpoch(leadersEpochEnd.epoch());
        long offset = ours == null ? 0 : Math.min(ours.endOffset(), leadersEpochEnd.endOffset());
        logMatches = false;
        if (offset < log.committedOffset()) {
            refuseToLoseCommits(offset);
        } else if (offset >= log.endOffset()) {
            backOff();
        } else {
            LOG.info("Node {} drops its uncommitted records from offset {} on", self.id(), offset);
            log.truncateTo(offset);
        }
    }

    private void startDownload(LogPosition snapshot, @Nullable UUID newHistory) {
        logMatches = false;
        if (snapshot.endOffset() < log.committedOffset()) {
            refuseToLoseCommits(snapshot.endOffset());
        } else if (newHistory == null && log.contradictsCommits(snapshot)) {
            refuseToLoseCommits(log.committedOffset() - 1);
        } else {
            try {
                download = new SnapshotDownload(log, history, snapshot, newHistory);
            } catch (NoRoomException e) {
                onNoRoom(e);
            }
        }
    }

    /**
     * Raft never asks for this, so the quorum has lost data. This node may hold the last copy, and must not destroy
     * it.
     */
    private void refuseToLoseCommits(long offset) {
        if (!remembersVote.getAsBoolean()) {
            // With its epoch forgotten, this node may have found a deposed leader. Another will turn up.
            onEpochEnded(1);
            backOff();
            return;
        }
        listener.halt("Leader " + leadership.leaderId() + " of epoch " + leadership.epoch()
                + " does not hold this node's records from offset " + offset + " on, though everything below "
                + log.committedOffset() + " was committed. The quorum has lost data or was founded anew."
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
                LOG.info(
                        "Node {} installed the leader's snapshot at offset {}",
                        self.id(),
                        chunk.snapshot().endOffset());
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
