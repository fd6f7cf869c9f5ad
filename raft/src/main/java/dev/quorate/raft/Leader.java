package dev.quorate.raft;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Appends to the log, serves it, and decides what is committed. */
final class Leader implements Role {
    final Roster roster;
    final Announcer announcer;
    final FetchService fetches;
    final ReadConfirmations reads;
    final VoterChanges changes;
    final HandOver handOver;
    final HistoryNaming naming;

    private final Core core;
    private final VoterListChange listChange;
    private final Leadership leadership;
    private final DiskWatch diskWatch = new DiskWatch();
    private final long epochStartOffset;
    private long highWatermark = -1;
    /** Less the slack, which is known only once this node's victory has been stored. */
    private long checkQuorumAt;

    private long diskCheckedAt;
    private long committedAtDiskCheck = -1;

    /** Opens the epoch with a record of its own, since nothing older can commit without one. */
    Leader(Core core, List<Integer> grantingVoters) {
        this.core = core;
        epochStartOffset = core.ledger.log.endOffset();
        core.ledger.appendControl(core.epoch(), core.wallMs.getAsLong(), openingRecords(core, grantingVoters));
        leadership = new Leadership(core.epoch(), core.self.id(), ownEndpoint(core));
        checkQuorumAt = core.now + core.timeouts.checkQuorumMs();
        diskCheckedAt = core.now;
        roster = new Roster(core);
        announcer = new Announcer(core, roster);
        reads = new ReadConfirmations(core, announcer);
        fetches = new FetchService(core, this, roster);
        changes = new VoterChanges(core, this);
        handOver = new HandOver(core, this, roster);
        naming = new HistoryNaming(core);
        listChange = new VoterListChange(core, this);
    }

    private static List<ControlRecord> openingRecords(Core core, List<Integer> grantingVoters) {
        Membership membership = core.ledger.membership();
        VoterSet voters = membership.voters();
        ControlRecord change = new ControlRecord.LeaderChange(core.self.id(), voters.ids(), grantingVoters);
        // The zero checkpoint is never sent to anyone, so its voters must be copied into the log.
        if (!membership.isDynamic() || core.ledger.memberships.latestIsInLog()) {
            return List.of(change);
        }
        return List.of(
                change, new ControlRecord.KRaftVersion(membership.kraftVersion()), new ControlRecord.Voters(voters));
    }

    private static @Nullable Endpoint ownEndpoint(Core core) {
        Endpoint advertised = Endpoint.choose(core.ownAddress.announced(), core.config.listener());
        Voter entry = core.voters().find(core.self.id());
        return advertised == null && entry != null ? core.endpointOf(entry) : advertised;
    }

    @Override
    public RaftStatus.State state() {
        return RaftStatus.State.LEADER;
    }

    Leadership leadership() {
        return leadership;
    }

    /** -1 until a record of this epoch has committed. */
    long highWatermark() {
        return highWatermark;
    }

    long propose(ByteBuffer batch) {
        return handOver.isDraining()
                ? Raft.REFUSED
                : core.ledger.log.appendAsLeader(leadership.epoch(), batch).endOffset();
    }

    /** Returns the batch's end offset. The new voters count from this moment. */
    long appendMembership(List<ControlRecord> records) {
        long endOffset = core.ledger.appendControl(leadership.epoch(), core.wallMs.getAsLong(), records);
        roster.onVotersChanged();
        fetches.wakeObservers();
        advanceHighWatermark();
        return endOffset;
    }

    /**
     * A record on a majority can still be overwritten, if it is from an older epoch: a candidate that lacks it may hold
     * a later one. So only a record of this epoch commits by count, and takes all before it along. The leader's own
     * copy must be durable too, so that it never applies or acknowledges what a restart would take from it.
     */
    void advanceHighWatermark() {
        long durable = core.ledger.durableOffset();
        roster.own().endOffset = durable;
        long replicated = Math.min(durable, roster.majorityValue(progress -> progress.endOffset));
        if (replicated > epochStartOffset && replicated > highWatermark) {
            if (highWatermark < 0) {
                core.lineage.adopt(core.lineage.id(), /* hasCommitted= */ true);
                naming.nameIfAllHaveSpoken();
            }
            Invariant.check(replicated >= core.ledger.committedOffset(), "a leader's log holds every earlier commit");
            highWatermark = replicated;
            core.ledger.commitUpTo(replicated);
            fetches.wakeObservers();
        }
    }

    @Override
    public long poll() {
        core.leaderContactMs = core.now;
        if (highWatermark >= 0) {
            core.patience.onLeaderWorks();
        }
        listChange.poll();
        long next = changes.poll();
        next = Math.min(next, fetches.poll());
        next = Math.min(next, reads.poll());
        next = Math.min(next, announcer.poll());
        if (roster.own().voter == null && highWatermark >= 0 && core.ledger.membershipIsCommitted()) {
            handOver.begin("it is no longer a voter");
        }
        long slackMs = core.patience.slackMs();
        if (core.now >= checkQuorumAt + slackMs && !checkQuorum()) {
            return core.now;
        }
        return Math.min(Math.min(next, checkQuorumAt + slackMs), handOver.poll());
    }

    /** Returns whether this node still leads. */
    private boolean checkQuorum() {
        roster.own().lastFetchMs = core.now;
        long heardAt = roster.majorityValue(progress -> progress.lastFetchMs);
        checkQuorumAt = heardAt + core.timeouts.checkQuorumMs();
        if (heardAt < 0 || core.now >= heardAt + core.patience.checkQuorumMs()) {
            core.resign(roster.successors(ReplicaKey.NO_ID), "a majority of the voters has stopped fetching");
            return false;
        }
        if (core.now >= diskCheckedAt + core.timeouts.checkQuorumMs() / 2) {
            checkOwnDisk();
        }
        return true;
    }

    /** Nothing commits that this node cannot sync or cannot read back, and another might do better. */
    private void checkOwnDisk() {
        long replicated = roster.majorityValue(progress -> progress.endOffset);
        if (diskWatch.hasStalled(core.ledger.log.endOffset(), replicated, core.ledger.durableOffset())) {
            makeWay("its disk has stalled");
        } else if (fetches.hasFailedToReadSince(diskCheckedAt)
                && highWatermark == committedAtDiskCheck
                && highWatermark < core.ledger.log.endOffset()) {
            makeWay("it cannot read records that the voters need");
        }
        diskCheckedAt = core.now;
        committedAtDiskCheck = highWatermark;
    }

    private void makeWay(String reason) {
        core.timer.sitOut();
        handOver.begin(reason);
    }

    /** Answers everything that was waiting. */
    void close() {
        if (highWatermark < 0) {
            core.ownAddress.onLedInVain();
        }
        fetches.close();
        reads.close();
        changes.close();
    }
}
