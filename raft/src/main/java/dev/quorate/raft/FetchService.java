package dev.quorate.raft;

import dev.quorate.raft.RaftResponse.Fetched;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The leader's side of Fetch and FetchSnapshot.
 *
 * <p>A voter's fetch is answered as soon as there are records, synced here or not. An observer can use only committed
 * ones, so its fetch waits for the high watermark to move, and gets the records and the commit in one response.
 */
final class FetchService {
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

    private final Core core;
    private final RaftLog log;
    private final Leader leader;
    private final Roster roster;
    private final List<Parked> voters = new ArrayList<>();
    private final Queue<Parked> observers = new PriorityQueue<>(Comparator.comparingLong(parked -> parked.deadline));
    private final Queue<Parked> dueObservers = new ArrayDeque<>();
    private @Nullable Shared shared;
    private long unreadableMs = -1;

    FetchService(Core core, Leader leader, Roster roster) {
        this.core = core;
        this.leader = leader;
        this.roster = roster;
        log = core.ledger.log;
    }

    void onFetch(RaftRequest.Fetch request, SenderInfo senderInfo, Responder responder) {
        Progress progress = contactFrom(request.replica(), senderInfo);
        if (progress != null && progress.hasLostRecords(request.position().endOffset(), senderInfo)) {
            // It would otherwise vote as if it had never held them, and could elect a leader that lacks a commit.
            progress.inRepair = true;
            responder.respond(
                    RaftResponse.refusing(request, RaftError.OTHER, leader.leadership()), core.stampTellingOfLoss());
            return;
        }
        Fetched correction = correctionFor(request.position());
        if (correction != null) {
            responder.respond(response(correction), core.senderInfo());
            return;
        }
        long offset = request.position().endOffset();
        int waitMs = Math.min(request.maxWaitMs(), MAX_WAIT_MS);
        if (progress != null) {
            // Only now, past the check for divergence, is the offset an acknowledgement of this log.
            progress.onMatch(offset, log.endOffset(), core.now);
            progress.controller = senderInfo.controller();
            progress.shownOffset = offset;
        }
        if (progress != null && progress.voter != null) {
            // Its next fetch is what keeps this leader in office.
            waitMs = Math.min(waitMs, core.timeouts.checkQuorumMs() / 3);
            voters.add(new Parked(request, progress, responder, core.now + waitMs));
            leader.naming.onVoterMatched(progress.key.id(), senderInfo);
            leader.advanceHighWatermark();
        } else {
            Parked parked = new Parked(request, progress, responder, core.now + waitMs);
            parked.isBroker = senderInfo.controller() == null;
            boolean due = offset < core.ledger.committedOffset() || hasCommitNews(parked);
            (due ? dueObservers : observers).add(parked);
        }
    }

    private @Nullable Progress contactFrom(ReplicaKey replica, SenderInfo senderInfo) {
        ControllerInfo controller = senderInfo.controller();
        // A leader that needed a doubtful vote commits nothing until that voter has repaired itself, which it does
        // anonymously. Resigning meanwhile would start the repair again, perhaps for ever.
        Progress repairing = replica.id() < 0 && controller != null && leader.highWatermark() < 0
                ? roster.findVoter(controller.nodeId())
                : null;
        if (repairing != null) {
            repairing.lastFetchMs = core.now;
            repairing.inRepair = true;
        }
        return roster.onContact(replica, senderInfo);
    }

    /** Null if the fetcher's log is a prefix of this one, which can serve the rest. */
    private @Nullable Fetched correctionFor(LogPosition position) {
        long offset = position.endOffset();
        LogPosition epochEnd = offset == 0 || offset < log.startOffset() ? null : log.endOfEpoch(position.epoch());
        if (epochEnd != null) {
            boolean matches = epochEnd.epoch() == position.epoch() && offset <= epochEnd.endOffset();
            return matches ? null : new Fetched.Diverging(epochEnd);
        }
        // No replica has records of epoch 0: that is how a reader of history asks for all that is kept.
        LogPosition snapshot = offset > 0 && position.epoch() == 0 ? log.oldestSnapshot() : log.newestSnapshot();
        if (snapshot != null) {
            return new Fetched.Snapshot(snapshot);
        }
        return offset == 0 ? null : new Fetched.Diverging(LogPosition.ZERO);
    }

    RaftResponse onFetchSnapshot(RaftRequest.FetchSnapshot request, SenderInfo senderInfo) {
        contactFrom(request.replica(), senderInfo);
        if (request.position() < 0) {
            return RaftResponse.refusing(request, RaftError.POSITION_OUT_OF_RANGE, leader.leadership());
        }
        RaftLog.SnapshotChunk chunk = request.snapshot().endOffset() <= 0
                ? null
                : log.readSnapshot(request.snapshot(), request.position(), bounded(request.maxBytes()));
        if (chunk == null || request.position() >= chunk.totalSize()) {
            RaftError error = chunk == null ? RaftError.SNAPSHOT_NOT_FOUND : RaftError.POSITION_OUT_OF_RANGE;
            return RaftResponse.refusing(request, error, leader.leadership());
        }
        return new RaftResponse.FetchSnapshot(
                RaftError.NONE,
                leader.leadership(),
                request.snapshot(),
                chunk.totalSize(),
                chunk.position(),
                chunk.bytes());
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
        long next = Core.NEVER;
        for (int i = voters.size() - 1; i >= 0; i--) {
            Parked parked = voters.get(i);
            if (hasCommitNews(parked)) {
                parked.deadline = Math.min(parked.deadline, core.now + VOTER_HOLD_MS);
            }
            if (core.now >= parked.deadline || hasRecordsFor(parked)) {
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
        if (offset >= log.endOffset() || parked.unreadable) {
            return false;
        }
        if (offset >= log.startOffset()
                && recordsFrom(offset, bounded(parked.request.maxBytes())).fetched() instanceof Fetched.Records records
                && !records.batches().hasRemaining()) {
            parked.unreadable = true;
            unreadableMs = core.now;
        }
        return !parked.unreadable;
    }

    /** Whether a voter has needed records, since that time, that this node could not read. */
    boolean hasFailedToReadSince(long ms) {
        return unreadableMs >= ms;
    }

    private long pollObservers() {
        Parked first = observers.peek();
        for (; first != null && first.deadline <= core.now; first = observers.peek()) {
            dueObservers.add(observers.remove());
        }
        for (int i = 0; i < OBSERVERS_PER_POLL && !dueObservers.isEmpty(); i++) {
            answer(dueObservers.remove());
        }
        if (!dueObservers.isEmpty()) {
            return core.now;
        }
        return first == null ? Core.NEVER : first.deadline;
    }

    /** Older fetchers do not say what they know, so the leader goes by what it last told them. */
    private boolean hasCommitNews(Parked parked) {
        long known = parked.request.highWatermark();
        if (known == Long.MAX_VALUE && parked.progress != null) {
            known = parked.progress.sentHighWatermark;
        }
        return known < leader.highWatermark();
    }

    private void answer(Parked parked) {
        if (parked.progress != null) {
            parked.progress.sentHighWatermark = leader.highWatermark();
        }
        LogPosition position = parked.request.position();
        // Retention may have passed the offset while the fetch was parked.
        Fetched correction = position.endOffset() < log.startOffset() ? correctionFor(position) : null;
        if (core.ledger.committedOffset() == 0 && parked.isBroker) {
            // If this founding fails, another will begin in a later epoch, and take the records for a foreign log.
            correction = Fetched.NOTHING;
        }
        parked.responder.respond(
                correction == null
                        ? recordsFrom(position.endOffset(), bounded(parked.request.maxBytes()))
                        : response(correction),
                core.senderInfo());
    }

    private RaftResponse.Fetch recordsFrom(long offset, int maxBytes) {
        Shared last = shared;
        if (last == null
                || last.offset() != offset
                || last.maxBytes() != maxBytes
                || last.logEnd() != log.endOffset()
                || last.response().highWatermark() != leader.highWatermark()) {
            Fetched records =
                    offset == log.endOffset() ? Fetched.NOTHING : new Fetched.Records(log.read(offset, maxBytes));
            last = new Shared(offset, maxBytes, log.endOffset(), response(records));
            shared = last;
        }
        return last.response();
    }

    private RaftResponse.Fetch response(Fetched fetched) {
        return new RaftResponse.Fetch(
                RaftError.NONE, leader.leadership(), leader.highWatermark(), log.startOffset(), fetched);
    }

    private static int bounded(int maxBytes) {
        return Math.max(1, Math.min(maxBytes, MAX_RESPONSE_BYTES));
    }

    void close() {
        wakeObservers();
        voters.addAll(dueObservers);
        Leadership current = core.leadership();
        RaftError error = current.epoch() > leader.leadership().epoch()
                ? RaftError.FENCED_LEADER_EPOCH
                : RaftError.NOT_LEADER_OR_FOLLOWER;
        for (Parked parked : voters) {
            parked.responder.respond(RaftResponse.refusing(parked.request, error, current), core.senderInfo());
        }
    }
}
