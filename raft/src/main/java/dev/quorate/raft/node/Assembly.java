package dev.quorate.raft.node;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.Outbox;
import dev.quorate.raft.QuorumProblem;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.RaftLog;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.RaftStore;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.Voter;
import dev.quorate.raft.election.ConnectionWarmer;
import dev.quorate.raft.election.ElectionTimer;
import dev.quorate.raft.election.Follower;
import dev.quorate.raft.election.Leader;
import dev.quorate.raft.election.LeaderDiscovery;
import dev.quorate.raft.election.LeadershipTransfer;
import dev.quorate.raft.election.QuorumEpochHandler;
import dev.quorate.raft.election.QuorumState;
import dev.quorate.raft.election.Resigned;
import dev.quorate.raft.election.Role;
import dev.quorate.raft.election.RoleFactory;
import dev.quorate.raft.election.Roles;
import dev.quorate.raft.election.Unattached;
import dev.quorate.raft.election.VoteHandler;
import dev.quorate.raft.election.VoteRound;
import dev.quorate.raft.history.BrokerLogCheck;
import dev.quorate.raft.history.FirstStartCheck;
import dev.quorate.raft.history.LocalHistory;
import dev.quorate.raft.history.RivalHistories;
import dev.quorate.raft.membership.OwnVoterEntry;
import dev.quorate.raft.membership.StockLeaderListChange;
import dev.quorate.raft.membership.VoterChanges;
import dev.quorate.raft.membership.VoterListChange;
import dev.quorate.raft.peers.OwnAddress;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.repair.DiskStatus;
import dev.quorate.raft.repair.RepairStateMachine;
import dev.quorate.raft.replication.FetchSize;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.replication.Replicator;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * Builds the parts of one replica, and gives each what it works with. It is the only class that knows them all, and no
 * part can reach another through it.
 */
final class Assembly implements RoleFactory {
    final Clock clock;
    final ReplicatedLog log;
    final LocalReplica self;
    final AdaptiveTimeouts adaptive;
    final Peers peers;
    final RivalHistories rivals;
    final Roles roles;
    final RepairStateMachine repair;
    final MessageScreen screen;
    final BrokerLogCheck brokerLogs;
    final VoteHandler votes;
    final QuorumEpochHandler epochs;
    final LeaderDiscovery discovery;
    final LeadershipTransfer transfer;

    private final RaftLog storage;
    private final VoterLists lists;
    private final LocalHistory history;
    private final FirstStartCheck firstStart;
    private final DiskStatus disk;
    private final QuorumState quorumState;
    private final ElectionTimer timer;
    private final OwnAddress ownAddress;
    private final OwnVoterEntry ownEntry;
    private final FetchSize fetchSize;

    Assembly(RaftConfig config, RaftLog storage, RaftStore store, Outbox outbox, RandomGenerator random, Clock clock) {
        this.clock = clock;
        this.storage = storage;
        log = new ReplicatedLog(storage, config.staticVoters(), outbox);
        self = new LocalReplica(config, random.nextLong(), log);
        lists = new VoterLists(self, log, store);
        adaptive = new AdaptiveTimeouts(clock, config.timeouts());
        peers = new Peers(clock, self, adaptive, outbox, this::senderInfo);
        ownAddress = new OwnAddress(self);
        history = new LocalHistory(store, random);
        rivals = new RivalHistories(self, history, peers);
        firstStart = new FirstStartCheck(self, lists);
        brokerLogs = new BrokerLogCheck(clock, self, log, history);
        fetchSize = new FetchSize(config);
        disk = new DiskStatus(self, log, store);
        ownEntry = new OwnVoterEntry(clock, self, log, disk, peers, ownAddress);
        quorumState = new QuorumState(log, store, disk, adaptive);
        timer = new ElectionTimer(clock, self, quorumState, adaptive, random);
        roles = new Roles(
                clock, self, log, lists, history, rivals, firstStart, disk, quorumState, peers, timer, outbox, this);
        repair = new RepairStateMachine(clock, self, log, store, lists, firstStart, disk, peers, roles);
        votes = new VoteHandler(roles, self, log, lists, disk, repair, adaptive, timer);
        epochs = new QuorumEpochHandler(roles, self, repair, timer);
        discovery = new LeaderDiscovery(roles, clock, self, lists, rivals, disk, peers, random);
        transfer = new LeadershipTransfer(roles, clock, self);
        screen = new MessageScreen(roles, self, log, lists, rivals, firstStart, disk, repair);
    }

    /** Takes up the state and the role that the disk calls for. It causes no output: the first poll does. */
    void start() {
        repair.start(quorumState.wasStored());
        roles.takeUpStoredRole();
    }

    @Override
    public Fetcher fetcher(Leadership leadership) {
        return new Fetcher(
                clock, self, log, history, peers, adaptive, fetchSize, disk::remembersVote, roles, leadership);
    }

    @Override
    public Follower follower(Fetcher fetcher) {
        return new Follower(
                roles,
                clock,
                self,
                timer,
                fetcher,
                ownEntry,
                new ConnectionWarmer(roles, clock, self, peers),
                new StockLeaderListChange(clock, self, lists, peers, roles::epoch));
    }

    @Override
    public VoteRound voteRound(boolean preVote) {
        return new VoteRound(self, log, lists, quorumState, peers, timer, preVote);
    }

    @Override
    public Leader leader(List<Integer> grantingVoters) {
        var replicator = new Replicator(
                clock,
                self,
                log,
                storage,
                lists,
                history,
                peers,
                ownAddress,
                adaptive,
                this::senderInfo,
                roles.epoch(),
                grantingVoters);
        var changes = new VoterChanges(clock, self, log, lists, peers, ownAddress, adaptive, replicator);
        var listChange = new VoterListChange(lists, replicator);
        return new Leader(roles, clock, self, log, ownAddress, adaptive, timer, replicator, changes, listChange);
    }

    @Override
    public Resigned resigned(List<Voter> successors) {
        return new Resigned(roles, self, peers, ownAddress, timer, successors);
    }

    /** What goes on every message. An observer states no history, since it may be moved to another. */
    SenderInfo senderInfo() {
        if (!self.isController()) {
            return new SenderInfo(null, disk.stated(), null);
        }
        var controller = new ControllerInfo(
                self.id(),
                self.incarnation(),
                roles.epoch(),
                history.settledId() != null,
                disk.furthestAcknowledged(),
                /* addresseeLostRecords= */ false,
                lists.stated(),
                lists.known(),
                firstStart.vouchedFor());
        return new SenderInfo(roles.bindingHistoryId(), disk.stated(), controller);
    }

    RaftStatus status() {
        Role role = roles.role();
        boolean observes = !self.isVoter() && (role instanceof Follower || role instanceof Unattached);
        QuorumProblem problem = rivals.exist() ? rivals.problem() : repair.problem();
        return new RaftStatus(
                observes ? RaftStatus.State.OBSERVER : role.state(),
                roles.leadership(),
                roles.election().votedFor(),
                storage.startOffset(),
                log.end(),
                log.durableOffset(),
                log.highWatermark(),
                log.leaderHighWatermark(),
                roles.leaderContactMs(),
                log.membership(),
                history.id(),
                repair.repairReason(),
                problem == null && self.isController() ? lists.problem() : problem);
    }
}
