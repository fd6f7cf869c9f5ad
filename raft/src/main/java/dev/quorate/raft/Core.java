package dev.quorate.raft;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every part of one replica shares, and the only place where its epoch, vote and role change. */
final class Core {
    static final long NEVER = Long.MAX_VALUE;

    private static final Logger LOG = LoggerFactory.getLogger(Core.class);

    final RaftConfig config;
    final ReplicaKey self;
    final long incarnation;
    final Timeouts timeouts;
    final Outbox outbox;
    final RandomGenerator random;
    final LongSupplier wallMs;
    final Ledger ledger;
    final Lineage lineage;
    final Fitness fitness;
    final VoterMemory memory;
    final VoterLists lists;
    final Vouching vouching;
    final Rivals rivals = new Rivals(this);
    final BootstrapServers bootstrap;
    final FetchSize fetchSize;
    final Patience patience = new Patience(this);
    final OwnAddress ownAddress = new OwnAddress(this);
    final Peers peers = new Peers(this);
    final ElectionTimer timer = new ElectionTimer(this);
    final Enrolment enrolment = new Enrolment(this);

    /** The time of the input in hand. */
    long now;

    long leaderContactMs = -1;

    private final RaftStore store;
    private ElectionState election;
    private Role role = new Unattached(this);
    private Leadership published = Leadership.UNKNOWN;
    private boolean retiring;
    private boolean halted;

    Core(RaftConfig config, RaftLog log, RaftStore store, Outbox outbox, RandomGenerator random, LongSupplier wallMs) {
        this.config = config;
        this.store = store;
        this.outbox = outbox;
        this.random = random;
        this.wallMs = wallMs;
        self = config.self();
        incarnation = random.nextLong();
        timeouts = config.timeouts();
        bootstrap = new BootstrapServers(this, config);
        fetchSize = new FetchSize(config);
        ledger = new Ledger(log, config.staticVoters(), outbox);
        lineage = new Lineage(store);
        memory = new VoterMemory(store);
        lists = new VoterLists(this);
        vouching = new Vouching(this);
        ElectionState stored = store.election();
        // An epoch is stored before any record of it, so a file that is behind the log is as good as lost.
        if (stored != null && (stored.epoch() == 0 || stored.epoch() < log.lastEpoch())) {
            stored = null;
        }
        election = stored == null ? ElectionState.unattached(log.lastEpoch()) : stored;
        fitness = new Fitness(this, store, /* remembersElection= */ stored != null);
    }

    /** Takes up the role that the stored state calls for. It causes no output: the first poll does. */
    void start(long nowMs) {
        now = nowMs;
        fitness.start();
        takeUpStoredRole();
    }

    void takeUpStoredRole() {
        timer.awaitElection();
        if (!election.hasLeader()) {
            timer.standSoon();
        } else if (election.leaderId() == self.id()) {
            // It may have lost records that it sent out unsynced, and would write others at the same offsets.
            role = new Resigned(this, voters().without(self.id()).voters());
        } else {
            role = newFollower(null);
        }
    }

    Role role() {
        return role;
    }

    ElectionState election() {
        return election;
    }

    int epoch() {
        return election.epoch();
    }

    VoterSet voters() {
        return ledger.membership().voters();
    }

    boolean isVoter() {
        return config.mayVote() && voters().contains(self);
    }

    Voter ownEntry() {
        return new Voter(self, config.endpoints(), VersionRange.SUPPORTED);
    }

    /** Whether a voter set's entry for this node says what this node would say. */
    boolean isUpToDate(Voter entry) {
        return config.endpoints().isEmpty()
                || (Set.copyOf(entry.endpoints()).equals(Set.copyOf(config.endpoints()))
                        && entry.kraftVersions().min() == VersionRange.SUPPORTED.min()
                        && entry.kraftVersions().max() == VersionRange.SUPPORTED.max());
    }

    Endpoint endpointOf(Voter voter) {
        return Objects.requireNonNull(Endpoint.choose(voter.endpoints(), config.listener()), "a voter has an endpoint");
    }

    /** The leader that this node would send others to. One that has gone silent is not named. */
    Leadership leadership() {
        if (role instanceof Leader leader) {
            return leader.leadership();
        }
        return role instanceof Follower follower && follower.fetcher().leaderSeemsAlive()
                ? follower.fetcher().leadership()
                : Leadership.none(epoch());
    }

    /** An observer states no history, since it may be moved to another: see {@link Fetcher}. */
    SenderInfo senderInfo() {
        return config.mayVote()
                ? new SenderInfo(bindingHistoryId(), fitness.diskState(), controller())
                : new SenderInfo(null, fitness.diskState(), null);
    }

    SenderInfo stampTellingOfLoss() {
        return new SenderInfo(
                bindingHistoryId(), fitness.diskState(), controller().tellingOfLoss());
    }

    private ControllerInfo controller() {
        return new ControllerInfo(
                self.id(),
                incarnation,
                epoch(),
                lineage.settledId() != null,
                fitness.furthestAcknowledged(),
                /* addresseeLostRecords= */ false,
                lists.stated(),
                memory.known(),
                vouching.vouchedFor());
    }

    @Nullable
    QuorumProblem problem() {
        QuorumProblem found = rivals.exist() ? rivals.problem() : fitness.problem();
        return found == null && config.mayVote() ? lists.problem() : found;
    }

    @Nullable
    UUID bindingHistoryId() {
        return role instanceof Leader ? lineage.id() : lineage.settledId();
    }

    /**
     * A voter whose removal is not known to be committed still stands, without its own vote: it may hold the only log
     * that the others can elect.
     */
    boolean mayStand() {
        if (retiring || rivals.exist() || !fitness.mayVote() || epoch() == Integer.MAX_VALUE) {
            return false;
        }
        return isVoter()
                || (!ledger.membershipIsCommitted()
                        && ledger.memberships
                                .at(ledger.memberships.latestOffset())
                                .voters()
                                .contains(self));
    }

    /** Returns the deadline for calling this again. */
    long standWhenDue() {
        if (!mayStand()) {
            return NEVER;
        }
        if (timer.isDue()) {
            become(new Prospective(this, role.fetcher()));
        }
        return timer.at();
    }

    /** Learns from any message. What is not news changes nothing, so hearsay of a dead leader re-arms no timer. */
    void observe(Leadership heard) {
        // A node that lost its disk can be told that it leads.
        boolean namesAnother = heard.hasLeader() && heard.leaderId() != self.id();
        if (namesAnother && (heard.epoch() > epoch() || (heard.epoch() == epoch() && !election.hasLeader()))) {
            ReplicaKey vote = heard.epoch() == epoch() ? election.votedFor() : null;
            promise(new ElectionState(heard.epoch(), heard.leaderId(), vote));
            become(newFollower(heard.endpoint()));
            LOG.info("Node {} follows node {} in epoch {}", self.id(), heard.leaderId(), epoch());
        } else if (heard.epoch() > epoch() && config.mayVote()) {
            // An observer waits for a leader's epoch. No voter learns from it, so one that died with its only candidate
            // would shut it out of the quorum's earlier epoch for good.
            becomeUnattached(ElectionState.unattached(heard.epoch()));
        } else if (namesAnother && heard.epoch() == epoch() && heard.leaderId() == election.leaderId()) {
            Fetcher fetcher = role.fetcher();
            if (fetcher != null) {
                fetcher.learnEndpoint(heard.endpoint());
            }
        }
    }

    void becomeUnattached(ElectionState promised) {
        promise(promised);
        timer.awaitElection();
        become(new Unattached(this));
    }

    void voteFor(int epoch, ReplicaKey candidate) {
        becomeUnattached(new ElectionState(epoch, ReplicaKey.NO_ID, candidate));
    }

    void becomeCandidate() {
        Invariant.check(fitness.mayVote(), "a node that may have lost data does not stand");
        int next = epoch() == 0 ? History.firstEpochFrom(vouching.foundersSum()) : epoch() + 1;
        promise(new ElectionState(next, ReplicaKey.NO_ID, self));
        timer.beginBindingRound();
        become(new Candidate(this));
    }

    void becomeLeader(List<Integer> grantingVoters) {
        Invariant.check(self.equals(election.votedFor()) && !election.hasLeader(), "only a candidate becomes leader");
        Invariant.check(ledger.log.lastEpoch() < epoch(), "a new leader's epoch has no record yet");
        Invariant.check(lists.isMajority(grantingVoters), "a leader has the votes of a majority");
        promise(new ElectionState(epoch(), self.id(), election.votedFor()));
        if (ledger.isEmpty()) {
            lineage.found(epoch(), random);
        }
        timer.leaderIsWorking();
        Leader leader = new Leader(this, grantingVoters);
        become(leader);
        LOG.info("Node {} leads epoch {} with the votes of {}", self.id(), epoch(), grantingVoters);
        outbox.elected(epoch(), ledger.log.endOffset());
    }

    void resign(List<Voter> successors, String reason) {
        LOG.info("Node {} stops leading epoch {}: {}", self.id(), epoch(), reason);
        timer.awaitElection();
        become(new Resigned(this, successors));
    }

    void become(Role next) {
        Role previous = role;
        role = next;
        publishLeadership();
        Fetcher fetcher = previous.fetcher();
        if (fetcher != null && fetcher != next.fetcher()) {
            fetcher.close();
        }
        if (previous instanceof Leader leader) {
            leader.close();
        }
    }

    void publishLeadership() {
        Leadership current = leadership();
        if (current.epoch() != published.epoch()
                || current.leaderId() != published.leaderId()
                || !Objects.equals(current.endpoint(), published.endpoint())) {
            published = current;
            outbox.leadershipChanged(current);
        }
    }

    void saveElection() {
        patience.onSave();
        store.saveElection(election, ledger.membership());
    }

    void retire() {
        retiring = true;
    }

    boolean isRetiring() {
        return retiring;
    }

    void halt(String message) {
        halted = true;
        outbox.fatal(message);
    }

    boolean isHalted() {
        return halted;
    }

    /** Durable before anything that depends on it is sent. */
    private void promise(ElectionState next) {
        Invariant.check(next.epoch() >= epoch(), "the epoch never goes back");
        ReplicaKey vote = election.votedFor();
        Invariant.check(next.epoch() > epoch() || vote == null || vote.equals(next.votedFor()), "one vote in an epoch");
        Invariant.check(
                next.epoch() > epoch() || !election.hasLeader() || next.leaderId() == election.leaderId(),
                "an epoch has one leader");
        election = next;
        if (fitness.keepsElectionState()) {
            saveElection();
        }
    }

    private Follower newFollower(@Nullable Endpoint heard) {
        Voter leader = voters().find(election.leaderId());
        Endpoint endpoint = heard == null && leader != null ? endpointOf(leader) : heard;
        // The first answer also has to wait for a connection and its handshake.
        timer.expectLeaderWithin(patience.silenceMs(election.leaderId()) + timeouts.electionMs());
        return new Follower(this, new Fetcher(this, new Leadership(epoch(), election.leaderId(), endpoint)));
    }
}
