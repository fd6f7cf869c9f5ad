package dev.quorate.raft.replication;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftLog;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.Fetched;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Responder;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.history.HistoryNaming;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The leader's side of Fetch and FetchSnapshot.
 *
 * <p>A voter's fetch is answered as soon as there are records, synced here or not. An observer can use only committed
 * ones, so its fetch waits for the high watermark to move, and gets the records and the commit in one response.
 */
public final class FetchService {
    /** News of a commit alone waits this long for a record to travel with, which saves a voter a round trip. */
    private static final int VOTER_HOLD_MS = 2;
    /** Voters get their turn again after this many observers. */
    private static final int OBSERVERS_PER_POLL = 32;

    private static final int MAX_WAIT_MS = 30_000;
    private static final int MAX_RESPONSE_BYTES = 8 << 20;

    private static final class Parked {
        final RaftRequest.Fetch request;
        final @Nullable Progress progress;
        final Responder responder;
        long deadline;
        boolean unreadable;
        boolean isBroker;

        Parked(RaftRequest.Fetch request, @Nullable Progress progress, Responder responder, long deadline) {
            this.request = request;
            this.progress = progress;
            this.responder = responder;
            this.deadline = deadline;
        }
    }

    /** The last response, which serves again while nothing has changed: most fetchers are at the same offset. */
    private record Shared(long offset, int maxBytes, long logEnd, RaftResponse.Fetch response) {}

    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final RaftLog storage;
    private final Supplier<SenderInfo> ownInfo;
    private final ProgressTracker tracker;
    private final Leadership leadership;
    private final HighWatermark highWatermark;
    private final HistoryNaming naming;
    private final List<Parked> voters = new ArrayList<>();
    private final Queue<Parked> observers = new PriorityQueue<>(Comparator.comparingLong(parked -> parked.deadline));
    private final Queue<Parked> dueObservers = new ArrayDeque<>();
    private @Nullable Shared shared;
    private long unreadableMs = -1;

    FetchService(
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            RaftLog storage,
            Supplier<SenderInfo> ownInfo,
            ProgressTracker tracker,
            Leadership leadership,
            HighWatermark highWatermark,
            HistoryNaming naming) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.storage = storage;
        this.ownInfo = ownInfo;
        this.tracker = tracker;
        this.leadership = leadership;
        this.highWatermark = highWatermark;
        this.naming = naming;
    }

    public void onFetch(RaftRequest.Fetch request, SenderInfo senderInfo, Responder responder) {
        Progress progress = contactFrom(request.replica(), senderInfo);
        if (progress != null && progress.hasLostRecords(request.position().endOffset(), senderInfo)) {
            // It would otherwise vote as if it had never held them, and could elect a leader that lacks a commit.
            progress.inRepair = true;
            responder.respond(
                    RaftResponse.refusing(request, RaftError.OTHER, leadership),
                    ownInfo.get().tellingOfLoss());
            return;
        }
        Fetched correction = correctionFor(request.position());
        if (correction != null) {
            responder.respond(response(correction), ownInfo.get());
            return;
        }
        long offset = request.position().endOffset();
        int waitMs = Math.min(request.maxWaitMs(), MAX_WAIT_MS);
        if (progress != null) {
            // Only now, past the check for divergence, is the offset an acknowledgement of this log. Before it, the
            // fetcher may hold other records at those offsets, and would be counted for records that it lacks.
            progress.onMatch(offset, storage.endOffset(), clock.now());
            progress.controller = senderInfo.controller();
            progress.shownOffset = offset;
        }
        if (progress != null && progress.voter != null) {
            // Its next fetch is what keeps this leader in office.
            waitMs = Math.min(waitMs, self.timeouts().checkQuorumMs() / 3);
            voters.add(new Parked(request, progress, responder, clock.now() + waitMs));
            naming.onVoterMatched(progress.key.id(), senderInfo);
            advanceHighWatermark();
        } else {
            Parked parked = new Parked(request, progress, responder, clock.now() + waitMs);
            parked.isBroker = senderInfo.controller() == null;
            boolean due = offset < log.committedOffset() || hasCommitNews(parked);
            (due ? dueObservers : observers).add(parked);
        }
    }

    private @Nullable Progress contactFrom(ReplicaKey replica, SenderInfo senderInfo) {
        ControllerInfo controller = senderInfo.controller();
        // A leader that needed a doubtful vote commits nothing until that voter has repaired itself, which it does
        // anonymously. Resigning meanwhile would start the repair again, perhaps for ever.
        Progress repairing = replica.id() < 0 && controller != null && highWatermark.offset() < 0
                ? tracker.findVoter(controller.nodeId())
                : null;
        if (repairing != null) {
            repairing.lastFetchMs = clock.now();
            repairing.inRepair = true;
        }
        return tracker.onContact(replica, senderInfo);
    }

    /**
     * Null if the fetcher's log is a prefix of this one, which can serve the rest. An epoch has one leader, which
     * writes each offset once. So two logs that have a record of the same epoch at the same offset agree up to there.
     */
    private @Nullable Fetched correctionFor(LogPosition position) {
        long offset = position.endOffset();
        LogPosition epochEnd =
                offset == 0 || offset < storage.startOffset() ? null : storage.endOfEpoch(position.epoch());
        if (epochEnd != null) {
            boolean matches = epochEnd.epoch() == position.epoch() && offset <= epochEnd.endOffset();
            return matches ? null : new Fetched.Diverging(epochEnd);
        }
        // No replica has records of epoch 0: that is how a reader of history asks for all that is kept.
        LogPosition snapshot =
                offset > 0 && position.epoch() == 0 ? storage.oldestSnapshot() : storage.newestSnapshot();
        if (snapshot != null) {
            return new Fetched.Snapshot(snapshot);
        }
        return offset == 0 ? null : new Fetched.Diverging(LogPosition.ZERO);
    }

    public RaftResponse onFetchSnapshot(RaftRequest.FetchSnapshot request, SenderInfo senderInfo) {
        contactFrom(request.replica(), senderInfo);
        if (request.position() < 0) {
            return RaftResponse.refusing(request, RaftError.POSITION_OUT_OF_RANGE, leadership);
        }
        RaftLog.SnapshotChunk chunk = request.snapshot().endOffset() <= 0
                ? null
                : storage.readSnapshot(request.snapshot(), request.position(), bounded(request.maxBytes()));
        if (chunk == null || request.position() >= chunk.totalSize()) {
            RaftError error = chunk == null ? RaftError.SNAPSHOT_NOT_FOUND : RaftError.POSITION_OUT_OF_RANGE;
            return RaftResponse.refusing(request, error, leadership);
        }
        return new RaftResponse.FetchSnapshot(
                RaftError.NONE, leadership, request.snapshot(), chunk.totalSize(), chunk.position(), chunk.bytes());
    }

    void advanceHighWatermark() {
        if (highWatermark.advance()) {
            wakeObservers();
        }
    }

    /** For a new high watermark, and for a new voter set, whose newcomer is parked among the observers. */
    void wakeObservers() {
        if (!observers.isEmpty()) {
            dueObservers.addAll(observers);
            observers.clear();
        }
    }

    long poll() {
        return Math.min(pollVoters(), pollObservers());
    }

    private long pollVoters() {
        long next = Clock.NEVER;
        for (int i = voters.size() - 1; i >= 0; i--) {
            Parked parked = voters.get(i);
            if (hasCommitNews(parked)) {
                parked.deadline = Math.min(parked.deadline, clock.now() + VOTER_HOLD_MS);
            }
            if (clock.now() >= parked.deadline || hasRecordsFor(parked)) {
                answer(voters.remove(i));
            } else {
                next = Math.min(next, parked.deadline);
            }
        }
        return next;
    }

    /** The log does not serve records that have rotted. Asking again at once would not help, so such a fetch waits. */
    private boolean hasRecordsFor(Parked parked) {
        long offset = parked.request.position().endOffset();
        if (offset >= storage.endOffset() || parked.unreadable) {
            return false;
        }
        if (offset >= storage.startOffset()
                && recordsFrom(offset, bounded(parked.request.maxBytes())).fetched() instanceof Fetched.Records records
                && !records.batches().hasRemaining()) {
            parked.unreadable = true;
            unreadableMs = clock.now();
        }
        return !parked.unreadable;
    }

    /** Whether a voter has needed records, since that time, that this node could not read. */
    public boolean hasFailedToReadSince(long ms) {
        return unreadableMs >= ms;
    }

    private long pollObservers() {
        Parked first = observers.peek();
        for (; first != null && first.deadline <= clock.now(); first = observers.peek()) {
            dueObservers.add(observers.remove());
        }
        for (int i = 0; i < OBSERVERS_PER_POLL && !dueObservers.isEmpty(); i++) {
            answer(dueObservers.remove());
        }
        if (!dueObservers.isEmpty()) {
            return clock.now();
        }
        return first == null ? Clock.NEVER : first.deadline;
    }

    /** Older fetchers do not say what they know, so the leader goes by what it last told them. */
    private boolean hasCommitNews(Parked parked) {
        long known = parked.request.highWatermark();
        if (known == Long.MAX_VALUE && parked.progress != null) {
            known = parked.progress.sentHighWatermark;
        }
        return known < highWatermark.offset();
    }

    private void answer(Parked parked) {
        if (parked.progress != null) {
            parked.progress.sentHighWatermark = highWatermark.offset();
        }
        LogPosition position = parked.request.position();
        // Retention may have passed the offset while the fetch was parked.
        Fetched correction = position.endOffset() < storage.startOffset() ? correctionFor(position) : null;
        if (log.committedOffset() == 0 && parked.isBroker) {
            // If this founding fails, another will begin in a later epoch, and take the records for a foreign log.
            correction = Fetched.NOTHING;
        }
        parked.responder.respond(
                correction == null
                        ? recordsFrom(position.endOffset(), bounded(parked.request.maxBytes()))
                        : response(correction),
                ownInfo.get());
    }

    private RaftResponse.Fetch recordsFrom(long offset, int maxBytes) {
        Shared last = shared;
        if (last == null
                || last.offset() != offset
                || last.maxBytes() != maxBytes
                || last.logEnd() != storage.endOffset()
                || last.response().highWatermark() != highWatermark.offset()) {
            Fetched records = offset == storage.endOffset()
                    ? Fetched.NOTHING
                    : new Fetched.Records(storage.read(offset, maxBytes));
            last = new Shared(offset, maxBytes, storage.endOffset(), response(records));
            shared = last;
        }
        return last.response();
    }

    private RaftResponse.Fetch response(Fetched fetched) {
        return new RaftResponse.Fetch(
                RaftError.NONE, leadership, highWatermark.offset(), storage.startOffset(), fetched);
    }

    private static int bounded(int maxBytes) {
        return Math.max(1, Math.min(maxBytes, MAX_RESPONSE_BYTES));
    }

    void close(Leadership current) {
        wakeObservers();
        voters.addAll(dueObservers);

        RaftError error =
                current.epoch() > leadership.epoch() ? RaftError.FENCED_LEADER_EPOCH : RaftError.NOT_LEADER_OR_FOLLOWER;
        for (Parked parked : voters) {
            parked.responder.respond(RaftResponse.refusing(parked.request, error, current), ownInfo.get());
        }
    }
}
