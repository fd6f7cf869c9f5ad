package dev.quorate.raft.replication;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.Membership;
import dev.quorate.raft.Raft;
import dev.quorate.raft.RaftLog;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.VoterSet;
import dev.quorate.raft.history.HistoryNaming;
import dev.quorate.raft.history.LocalHistory;
import dev.quorate.raft.peers.OwnAddress;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;

/**
 * The leader's side of replication, for one epoch: it appends to the log, serves it, and finds out what is committed.
 */
public final class Replicator {
    private final Clock clock;
    private final ReplicatedLog log;
    private final Leadership leadership;
    private final ProgressTracker tracker;
    private final HighWatermark highWatermark;
    private final FetchService fetches;
    private final BeginEpochSender beginEpochs;
    private final ReadConfirmations reads;
    private boolean draining;

    /** Opens the epoch with a record of its own, since nothing older can commit without one. */
    public Replicator(
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            RaftLog storage,
            VoterLists lists,
            LocalHistory history,
            Peers peers,
            OwnAddress ownAddress,
            AdaptiveTimeouts adaptive,
            Supplier<SenderInfo> ownInfo,
            int epoch,
            List<Integer> grantingVoters) {
        this.clock = clock;
        this.log = log;
        long epochStartOffset = log.endOffset();
        log.appendControl(epoch, clock.wallMs(), openingRecords(self.id(), grantingVoters));
        leadership = new Leadership(epoch, self.id(), ownAddress.leaderEndpoint());
        tracker = new ProgressTracker(clock, self, log, lists);
        HistoryNaming naming = new HistoryNaming(self, history);
        highWatermark = new HighWatermark(log, history, tracker, naming, epochStartOffset);
        fetches = new FetchService(clock, self, log, storage, ownInfo, tracker, leadership, highWatermark, naming);
        beginEpochs = new BeginEpochSender(clock, self, peers, ownAddress, tracker, epoch);
        reads = new ReadConfirmations(clock, adaptive, beginEpochs);
    }

    private List<ControlRecord> openingRecords(int leaderId, List<Integer> grantingVoters) {
        Membership membership = log.membership();
        VoterSet voters = membership.voters();
        ControlRecord change = new ControlRecord.LeaderChange(leaderId, voters.ids(), grantingVoters);
        // The zero checkpoint is never sent to anyone, so its voters must be copied into the log.
        if (!membership.isDynamic() || log.membershipOffset() >= 0) {
            return List.of(change);
        }
        return List.of(
                change, new ControlRecord.KRaftVersion(membership.kraftVersion()), new ControlRecord.Voters(voters));
    }

    public Leadership leadership() {
        return leadership;
    }

    public ProgressTracker tracker() {
        return tracker;
    }

    public FetchService fetches() {
        return fetches;
    }

    /** -1 until a record of this epoch has committed. */
    public long highWatermark() {
        return highWatermark.offset();
    }

    /** As {@link Raft#propose}. */
    public long propose(ByteBuffer batch) {
        return draining ? Raft.REFUSED : log.appendData(leadership.epoch(), batch);
    }

    /** Returns the batch's end offset. The new voters count from this moment. */
    public long appendMembership(List<ControlRecord> records) {
        long endOffset = log.appendControl(leadership.epoch(), clock.wallMs(), records);
        tracker.onVotersChanged();
        fetches.wakeObservers();
        fetches.advanceHighWatermark();
        return endOffset;
    }

    /** Takes no more writes in this epoch. Those that it has taken may still commit. */
    public void drain() {
        draining = true;
    }

    public boolean isDraining() {
        return draining;
    }

    public void onSynced() {
        fetches.advanceHighWatermark();
    }

    public void confirmLeadership(Raft.Confirmation confirmation) {
        reads.add(confirmation);
    }

    /** Has every voter asked afresh. Returns the round to look for in its {@link Progress}. */
    public long askVoters() {
        return beginEpochs.nextRound();
    }

    public RaftResponse describeQuorum() {
        return tracker.describe(leadership, highWatermark.offset());
    }

    public long poll() {
        long next = fetches.poll();
        next = Math.min(next, reads.poll());
        return Math.min(next, beginEpochs.poll());
    }

    /** Answers everything that was waiting, with what this node knows of its successor. */
    public void close(Leadership current) {
        fetches.close(current);
        reads.close();
    }
}
