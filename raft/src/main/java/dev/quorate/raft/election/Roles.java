package dev.quorate.raft.election;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.History;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.Outbox;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Voter;
import dev.quorate.raft.history.FirstStartCheck;
import dev.quorate.raft.history.LocalHistory;
import dev.quorate.raft.history.RivalHistories;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.repair.DiskStatus;
import dev.quorate.raft.repair.RepairStateMachine;
import dev.quorate.raft.replication.FetchListener;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.Invariant;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The transitions between the {@link Role}s. This is the only place where a node's epoch, vote or role changes. */
public final class Roles implements FetchListener, RepairStateMachine.Election {
    private static final Logger LOG = LoggerFactory.getLogger(Roles.class);

    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final VoterLists lists;
    private final LocalHistory history;
    private final RivalHistories rivals;
    private final FirstStartCheck firstStart;
    private final DiskStatus disk;
    private final QuorumState quorumState;
    private final Peers peers;
    private final ElectionTimer timer;
    private final Outbox outbox;
    private final RoleFactory factory;
    private Role role = new Unattached(this);
    private Leadership published = Leadership.UNKNOWN;
    private long leaderContactMs = -1;
    private boolean shuttingDown;
    private boolean halted;

    public Roles(
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            VoterLists lists,
            LocalHistory history,
            RivalHistories rivals,
            FirstStartCheck firstStart,
            DiskStatus disk,
            QuorumState quorumState,
            Peers peers,
            ElectionTimer timer,
            Outbox outbox,
            RoleFactory factory) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.lists = lists;
        this.history = history;
        this.rivals = rivals;
        this.firstStart = firstStart;
        this.disk = disk;
        this.quorumState = quorumState;
        this.peers = peers;
        this.timer = timer;
        this.outbox = outbox;
        this.factory = factory;
    }

    /** Takes up the role that the stored state calls for. It causes no output: the next poll does. */
    public void takeUpStoredRole() {
        timer.awaitElection();
        if (!election().hasLeader()) {
            timer.standSoon();
        } else if (election().leaderId() == self.id()) {
            // A leader never resumes its epoch. It may have lost records that it sent out before it had synced them,
            // and would write others with the same epoch and offsets, which no follower could tell from the first.
            role = factory.resigned(self.otherVoters());
        } else {
            role = newFollower(null);
        }
    }

    public Role role() {
        return role;
    }

    public ElectionState election() {
        return quorumState.election();
    }

    @Override
    public int epoch() {
        return election().epoch();
    }

    @Override
    public @Nullable Fetcher fetcher() {
        return role.fetcher();
    }

    /** The leader that this node would send others to. One that has gone silent is not named. */
    public Leadership leadership() {
        if (role instanceof Leader leader) {
            return leader.replicator().leadership();
        }
        return role instanceof Follower follower && follower.fetcher().leaderSeemsAlive()
                ? follower.fetcher().leadership()
                : Leadership.none(epoch());
    }

    /** As {@link RaftStatus#leaderContactMs}. */
    public long leaderContactMs() {
        return leaderContactMs;
    }

    /** The history id that peers must share. One that is not settled yet binds only those who would follow this node. */
    public @Nullable UUID bindingHistoryId() {
        return role instanceof Leader ? history.id() : history.settledId();
    }

    /** Polls the role, and each role that it leads to. Returns the last one's deadline. */
    public long poll() {
        Role polled;
        long deadline;
        do {
            polled = role;
            if (polled instanceof Leader) {
                leaderContactMs = clock.now();
            }
            deadline = polled.poll();
        } while (role != polled);
        publishLeadership();
        return deadline;
    }

    /**
     * A node that may have lost data does not stand, because its own vote would count for a log that may lack a commit.
     * A voter whose removal is not known to be committed does, without its own vote: it may hold the only log that the
     * others can elect.
     */
    boolean mayStand() {
        if (shuttingDown || rivals.exist() || !disk.isIntact() || epoch() == Integer.MAX_VALUE) {
            return false;
        }
        return self.isVoter()
                || (!log.membershipIsCommitted()
                        && log.membershipAt(log.membershipOffset()).voters().contains(self.key()));
    }

    /** Returns the deadline for calling this again. */
    long standWhenDue() {
        if (!mayStand()) {
            return Clock.NEVER;
        }
        if (timer.isDue()) {
            become(new Prospective(this, timer, factory, role.fetcher()));
        }
        return timer.at();
    }

    /**
     * Learns from any message. A later epoch ends whatever this node was doing, or it would go on helping a deposed
     * leader to commit. What is not news changes nothing, so hearsay of a dead leader re-arms no timer.
     */
    public void observe(Leadership heard) {
        // A node that lost its disk can be told that it leads.
        boolean namesAnother = heard.hasLeader() && heard.leaderId() != self.id();
        if (namesAnother
                && (heard.epoch() > epoch()
                        || (heard.epoch() == epoch() && !election().hasLeader()))) {
            ReplicaKey vote = heard.epoch() == epoch() ? election().votedFor() : null;
            quorumState.change(new ElectionState(heard.epoch(), heard.leaderId(), vote));
            become(newFollower(heard.endpoint()));
            LOG.info("Node {} follows node {} in epoch {}", self.id(), heard.leaderId(), epoch());
        } else if (heard.epoch() > epoch() && self.isController()) {
            // An observer waits for a leader's epoch. No voter learns from it, so one that died with its only candidate
            // would shut it out of the quorum's earlier epoch for good.
            skipToEpoch(heard.epoch());
        } else if (namesAnother
                && heard.epoch() == epoch()
                && heard.leaderId() == election().leaderId()) {
            Fetcher fetcher = role.fetcher();
            if (fetcher != null) {
                fetcher.learnEndpoint(heard.endpoint());
            }
        }
    }

    @Override
    public void skipToEpoch(int epoch) {
        becomeUnattached(ElectionState.unattached(epoch));
    }

    @Override
    public void voteFor(int epoch, ReplicaKey candidate) {
        becomeUnattached(new ElectionState(epoch, ReplicaKey.NO_ID, candidate));
    }

    @Override
    public void saveElection() {
        quorumState.save();
    }

    void becomeCandidate() {
        Invariant.check(disk.isIntact(), "a node that may have lost data does not stand");
        int next = epoch() == 0 ? History.firstEpochFrom(firstStart.firstEpochSeed()) : epoch() + 1;
        quorumState.change(new ElectionState(next, ReplicaKey.NO_ID, self.key()));
        timer.beginBindingRound();
        become(new Candidate(this, factory.voteRound(/* preVote= */ false)));
    }

    /** Stops seeking election, and follows the leader again if there is one. */
    void withdraw() {
        Fetcher fetcher = role.fetcher();
        become(fetcher == null ? new Unattached(this) : factory.follower(fetcher));
    }

    void becomeLeader(List<Integer> grantingVoters) {
        Invariant.check(
                self.key().equals(election().votedFor()) && !election().hasLeader(), "only a candidate becomes leader");
        Invariant.check(log.end().epoch() < epoch(), "a new leader's epoch has no record yet");
        Invariant.check(lists.isMajority(grantingVoters), "a leader has the votes of a majority");
        quorumState.change(new ElectionState(epoch(), self.id(), election().votedFor()));
        if (log.isEmpty()) {
            history.found(epoch());
        }
        timer.leaderIsWorking();
        become(factory.leader(grantingVoters));
        LOG.info("Node {} leads epoch {} with the votes of {}", self.id(), epoch(), grantingVoters);
        outbox.elected(epoch(), log.endOffset());
    }

    void resign(List<Voter> successors, String reason) {
        LOG.info("Node {} stops leading epoch {}: {}", self.id(), epoch(), reason);
        timer.awaitElection();
        become(factory.resigned(successors));
    }

    /** Neither leads nor follows, until {@link #takeUpStoredRole}. The epoch and the vote stay as they are. */
    public void stopServing() {
        become(new Unattached(this));
    }

    /** From here on this node never stands. */
    public void beginShutDown() {
        shuttingDown = true;
    }

    boolean isShuttingDown() {
        return shuttingDown;
    }

    @Override
    public void halt(String message) {
        halted = true;
        outbox.fatal(message);
    }

    public boolean isHalted() {
        return halted;
    }

    @Override
    public void onLeaderAnswered(Fetcher fetcher) {
        leaderContactMs = clock.now();
        if (!fetcher.hasEpochEnded()) {
            timer.leaderIsWorking();
            timer.expectLeaderWithin(peers.leaderSilenceMs(fetcher.leadership().leaderId()));
            if (role instanceof Prospective) {
                become(factory.follower(fetcher));
            }
        }
    }

    @Override
    public void onLeaderGone() {
        timer.standSoon();
    }

    @Override
    public void onLeadershipDenied() {
        timer.standAfterSuccessors(1);
    }

    @Override
    public void onEpochEnded(int successorsAhead) {
        if (role instanceof Follower) {
            timer.standAfterSuccessors(successorsAhead);
        }
    }

    private void becomeUnattached(ElectionState next) {
        quorumState.change(next);
        timer.awaitElection();
        become(new Unattached(this));
    }

    private void become(Role next) {
        Role previous = role;
        role = next;
        publishLeadership();
        Fetcher fetcher = previous.fetcher();
        if (fetcher != null && fetcher != next.fetcher()) {
            fetcher.close();
        }
        if (previous instanceof Leader leader) {
            leader.close(leadership());
        }
    }

    private void publishLeadership() {
        Leadership current = leadership();
        if (current.epoch() != published.epoch()
                || current.leaderId() != published.leaderId()
                || !Objects.equals(current.endpoint(), published.endpoint())) {
            published = current;
            outbox.leadershipChanged(current);
        }
    }

    private Follower newFollower(@Nullable Endpoint heard) {
        int leaderId = election().leaderId();
        Voter leader = self.voters().find(leaderId);
        Endpoint endpoint = heard == null && leader != null ? self.endpointOf(leader) : heard;
        // The first answer also has to wait for a connection and its handshake.
        timer.expectLeaderWithin(
                peers.leaderSilenceMs(leaderId) + self.timeouts().electionMs());
        return factory.follower(factory.fetcher(new Leadership(epoch(), leaderId, endpoint)));
    }
}
