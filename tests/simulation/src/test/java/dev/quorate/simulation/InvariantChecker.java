package dev.quorate.simulation;

import dev.quorate.node.role.Committed;
import dev.quorate.node.role.NodeFailure;
import dev.quorate.node.role.Replica;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.RaftStatus.State;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VoterSet;
import dev.quorate.simulation.Coverage.Event;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Checks Raft's invariants after every turn of every node, and every image that a node publishes. */
final class InvariantChecker {
    final ExcusedForks forks;
    final LostAcknowledgementCheck lostAcknowledgements;

    private final Cluster cluster;
    private final World world;
    private final Trace trace;
    private final EpochTree epochs = new EpochTree();
    private final KeptCommitsCheck keptCommits;
    private final Map<Integer, Integer> leaders = new HashMap<>();
    private final Map<List<Integer>, Integer> votes = new HashMap<>();
    private final Map<Long, Committed> images = new HashMap<>();
    private final Map<ReplicaKey, RaftStatus> latest = new LinkedHashMap<>();
    private final Map<LogPosition, List<Integer>> votersAt = new HashMap<>();
    /** The epochs in which each node stood while nothing had committed yet. */
    private final Set<List<Integer>> earlyCandidacies = new HashSet<>();

    private LogPosition committed = LogPosition.ZERO;
    /** No leader of a later epoch than this may lack {@link #committed}. */
    private int committedIn;

    private boolean dynamic;

    /** The moments at which a node has just made a promise, or its log differs most from the others'. */
    enum Moment {
        VOTED,
        ELECTED,
        FIRST_COMMIT,
        TRUNCATED
    }

    BiConsumer<Moment, Machine> onMoment = (moment, machine) -> {};

    InvariantChecker(Cluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
        trace = cluster.trace;
        forks = new ExcusedForks(cluster);
        lostAcknowledgements = new LostAcknowledgementCheck(cluster);
        keptCommits = new KeptCommitsCheck(world, epochs, forks);
    }

    boolean hasSeenALeader() {
        return !leaders.isEmpty();
    }

    boolean hasSeenADynamicQuorum() {
        return dynamic;
    }

    long committedOffset() {
        return committed.endOffset();
    }

    void onStatus(Machine machine, RaftStatus before, RaftStatus now) {
        if (trace.isPrinting() && !summary(before).equals(summary(now))) {
            trace.tell(machine.id, summary(now));
        }
        if (forks.hasRepeatedAnEpoch()) {
            return;
        }
        latest.put(machine.key(), now);
        int id = machine.id;
        int epoch = now.leadership().epoch();
        world.require(epoch >= before.leadership().epoch(), () -> "Node " + id + " went back to epoch " + epoch);
        world.require(now.highWatermark() >= before.highWatermark(), () -> "Node " + id + "'s high watermark fell");
        boolean stands = now.state() == State.CANDIDATE || now.state() == State.LEADER;
        if (stands && epoch != before.leadership().epoch()) {
            if (committed.endOffset() == 0) {
                earlyCandidacies.add(List.of(id, machine.history.lossesOfMemory(), epoch));
            }
            onVote(machine, epoch, id);
        }
        if (now.state() == State.LEADER
                && (before.state() != State.LEADER || before.leadership().epoch() != epoch)) {
            onElected(machine, before, now);
        }
        if (forks.hasRepeatedAnEpoch()) {
            return;
        }
        forks.noteIfDeposedLeaderIsRevived(machine, now);
        keptCommits.onStatus(machine, before, now);
        if (!forks.happened()) {
            requireOneHistory(machine, before, now);
        }
        machine.history.onStatus(now);
    }

    private void requireOneHistory(Machine machine, RaftStatus before, RaftStatus now) {
        int id = machine.id;
        int epoch = now.leadership().epoch();
        lostAcknowledgements.onStatus(machine, before, now);
        requireNoNeedlessRepair(machine, now);
        if (now.leadership().hasLeader()) {
            int leader = now.leadership().leaderId();
            world.require(leaders.getOrDefault(epoch, leader) == leader, () -> "Epoch " + epoch + " has two leaders");
        }
        if (now.logEnd().endOffset() > 0 && !now.logEnd().equals(before.logEnd())) {
            requireVotersOfTheLog(id, now);
        }
        if (now.highWatermark() > before.highWatermark()) {
            onCommit(id, now, epochs.prefix(now.logEnd(), now.highWatermark()));
            if (now.state() == State.LEADER
                    && epochs.prefix(now.logEnd(), before.highWatermark()).epoch() < epoch) {
                onMoment.accept(Moment.FIRST_COMMIT, machine);
            }
        }
        noteCoverage(machine, before, now);
    }

    /** @param last null unless the node was killed between two turns, and some trace of its past is left */
    void onStart(Machine machine, @Nullable RaftStatus last, RaftStatus first) {
        machine.history.onStart(first);
        if (!forks.hasRepeatedAnEpoch()) {
            keptCommits.onStart(machine, first);
            lostAcknowledgements.onStart(machine, first);
        }
        // A controller that does not know itself to be a voter repairs without saying so.
        if (last != null && !forks.happened() && !machine.disk.exists(MachineFiles.REPAIR_MARKER)) {
            requireMemory(machine.id, last, first);
        }
    }

    /** A voter in repair is one that the quorum cannot count on. */
    private void requireNoNeedlessRepair(Machine machine, RaftStatus now) {
        world.require(
                now.repair() == null || machine.history.health() != MachineHistory.Health.INTACT,
                () -> "Node " + machine.id + " has lost nothing, and is in repair: " + now.repair());
    }

    /** Unless it knows that its disk is damaged, a controller comes back with all that it had taken for durable. */
    private void requireMemory(int id, RaftStatus last, RaftStatus now) {
        if (now.repair() != null || last.durableOffset() == 0 || last.repair() != null) {
            return;
        }
        boolean remembers = last.votedFor() == null
                || (now.leadership().epoch() == last.leadership().epoch()
                        && now.votedFor() != null
                        && now.votedFor().names(last.votedFor()));
        world.require(
                remembers,
                () -> "Node " + id + " forgot its vote in epoch "
                        + last.leadership().epoch());
        LogPosition durable = epochs.prefix(last.logEnd(), last.durableOffset());
        world.require(
                epochs.contains(now.logEnd(), durable),
                () -> "Node " + id + " had synced " + durable + ", and came back with " + now.logEnd());
    }

    /** Whether a dynamic quorum's log has ever held other voters than these. */
    boolean hasSeenVotersOtherThan(List<Integer> ids) {
        return votersAt.values().stream().anyMatch(voters -> !voters.isEmpty() && !voters.equals(ids));
    }

    /** Equal logs mean equal voters, except that a static quorum's come from each node's settings. */
    private void requireVotersOfTheLog(int id, RaftStatus status) {
        List<Integer> voters =
                status.membership().isDynamic() ? status.membership().voters().ids() : List.of();
        List<Integer> first = votersAt.putIfAbsent(status.logEnd(), voters);
        world.require(
                first == null || first.equals(voters),
                () -> "Node " + id + " has the voters " + voters + " at " + status.logEnd() + ", where another had "
                        + first);
    }

    private void onElected(Machine machine, RaftStatus before, RaftStatus now) {
        int epoch = now.leadership().epoch();
        LogPosition start = before.logEnd();
        if (before.state() == State.FOLLOWER && now.logEnd().endOffset() > start.endOffset() + 1) {
            // Within one turn it fetched the record that made it the only voter, and elected itself.
            var leadersEnd = new LogPosition(Long.MAX_VALUE, before.leadership().epoch());
            start = epochs.prefix(leadersEnd, now.logEnd().endOffset() - 1);
        }
        boolean foundsAgain = start.endOffset() == 0
                && (committed.endOffset() > 0 || !epochs.startsAfter(epoch - 1).isEmpty());
        boolean excused = foundsAgain && (forks.excusesLeaderOf(epoch) || forks.excusesFounding(machine, now));
        if (!epochs.add(epoch, start)) {
            world.require(
                    excused || forks.happened() || forks.excusesLeaderOf(epoch),
                    () -> "Epoch " + epoch + " was won twice");
            forks.onEpochRepeated();
        }
        leaders.put(epoch, machine.id);
        // A first candidate may count its votes only after a later epoch has committed. It is then a deposed leader
        // like any other, and the check of each commit shows that it gets none.
        boolean overtaken = epoch < committedIn
                && earlyCandidacies.contains(List.of(machine.id, machine.history.lossesOfMemory(), epoch));
        world.require(
                !foundsAgain || excused || forks.happened() || committed.endOffset() == 0 || overtaken,
                () -> "Node " + machine.id + " founds a second history, in epoch " + epoch);
        requireCompleteLeaders();
        world.coverage.note(Event.ELECTION);
        onMoment.accept(Moment.ELECTED, machine);
    }

    /** A node that has lost files may have forgotten a vote. Whether its next one counts is for the elections to show. */
    void onVote(Machine machine, int epoch, int candidate) {
        forks.onVote(machine, epoch);
        machine.history.onEpoch(epoch);
        if (machine.history.health() == MachineHistory.Health.INTACT
                || !machine.disk.exists(MachineFiles.REPAIR_MARKER)) {
            Integer earlier = votes.put(List.of(machine.id, machine.history.lossesOfMemory(), epoch), candidate);
            world.require(
                    earlier == null || earlier == candidate || forks.happened(),
                    () -> "Node " + machine.id + " voted twice in epoch " + epoch);
        }
        onMoment.accept(Moment.VOTED, machine);
    }

    private void onCommit(int id, RaftStatus status, LogPosition position) {
        boolean isNews = position.endOffset() > committed.endOffset();
        boolean agrees = isNews ? epochs.contains(position, committed) : epochs.contains(committed, position);
        // A leader that lacks a commit is caught at its election, unless its epoch is earlier than the newest commit's.
        // An old copy from the time when it was the only voter elects itself in such an epoch, and commits alone.
        if (!agrees && position.epoch() < committedIn && forks.excusesLeaderOf(position.epoch())) {
            return;
        }
        world.require(
                agrees, () -> "Node " + id + " commits " + position + ", which contradicts the committed " + committed);
        if (isNews) {
            committed = position;
            committedIn = status.leadership().epoch();
            requireCompleteLeaders();
            if (status.state() == State.LEADER && !forks.happened()) {
                requireNoElectableRival(status.membership().voters());
            }
        }
    }

    /** A commit is wrong as soon as a log without it could win, whether or not the run goes on to elect that log. */
    private void requireNoElectableRival(VoterSet voters) {
        latest.forEach((rival, status) -> {
            if (!epochs.contains(status.logEnd(), committed)) {
                world.require(
                        supporters(status.logEnd(), voters) < voters.majority(),
                        () -> "Node " + rival.id() + " could be elected with " + status.logEnd()
                                + ", without the committed " + committed);
            }
        });
    }

    private int supporters(LogPosition log, VoterSet voters) {
        Set<Integer> ids = new HashSet<>();
        latest.forEach((key, status) -> {
            // A blank node shows its repair only once it has found itself among the voters.
            boolean mayVote = status.repair() == null
                    && !cluster.machine(key.id()).history.isBehindItsPast()
                    && status.logEnd().endOffset() > 0
                    && status.membership().voters().contains(key);
            if (mayVote && voters.contains(key) && status.logEnd().compareTo(log) <= 0) {
                ids.add(key.id());
            }
        });
        return ids.size();
    }

    /** What a node was before it lost its disk says nothing of how it would vote. */
    void forget(ReplicaKey key) {
        latest.remove(key);
    }

    private void requireCompleteLeaders() {
        epochs.startsAfter(committedIn)
                .forEach((epoch, start) -> world.require(
                        forks.happened() || epochs.contains(start, committed) || forks.excusesLeaderOf(epoch),
                        () -> "The leader of epoch " + epoch + " began at " + start + ", without the committed "
                                + committed));
    }

    private void noteCoverage(Machine machine, RaftStatus before, RaftStatus now) {
        if (now.logStartOffset() > before.logEnd().endOffset()) {
            world.coverage.note(Event.SNAPSHOT_INSTALLED);
        } else if (now.logEnd().endOffset() < before.logEnd().endOffset()) {
            world.coverage.note(Event.TRUNCATION);
            onMoment.accept(Moment.TRUNCATED, machine);
        }
        if (before.repair() != null && now.repair() == null && before.logEnd().epoch() > 1) {
            world.coverage.note(Event.REPAIR);
        }
    }

    /** For one process, whose images must never go back. */
    Replica.Listener watch(int id) {
        return new Replica.Listener() {
            private long lastOffset = -1;

            @Override
            public void onCommitted(Committed published, boolean skippedHistory) {
                world.require(published.endOffset() > lastOffset, () -> "Node " + id + "'s image went back");
                lastOffset = published.endOffset();
                dynamic |= published.kraftVersion() > 0;
                Committed first = images.putIfAbsent(published.endOffset(), published);
                if (first == null) {
                    cluster.onImage.accept(published);
                }
                world.require(
                        forks.happened() || first == null || first.equals(published),
                        () -> "Node " + id + " has " + published + " where another had " + first);
            }
        };
    }

    /** After a fork, a node that holds what the leader lacks must have stopped following it. */
    void requireHistoriesToStandApart() {
        Machine leader = cluster.leader();
        if (leader == null || forks.hasRepeatedAnEpoch()) {
            return;
        }
        RaftStatus leaders = leader.process().status();
        for (Machine machine : cluster.machines) {
            if (!epochs.contains(leaders.logEnd(), keptCommits.of(machine))) {
                world.coverage.note(Event.COPY_KEPT_IN_FORK);
                boolean follows = machine.isUp()
                        && machine.process().status().highWatermark()
                                > keptCommits.of(machine).endOffset();
                world.require(!follows, () -> "Node " + machine.id + " follows a leader that lacks its commits");
            }
        }
    }

    void onUnprovokedExit(int id, Throwable cause) {
        if (!forks.hasRepeatedAnEpoch() && !(forks.happened() && cause instanceof NodeFailure)) {
            world.fail("Node " + id + " exited: " + cause, cause);
        }
    }

    static String summary(RaftStatus status) {
        return status.state() + " in epoch " + status.leadership().epoch() + " of leader "
                + status.leadership().leaderId() + ", log " + status.logStartOffset() + ".."
                + status.logEnd().endOffset() + " (epoch " + status.logEnd().epoch() + "), durable "
                + status.durableOffset() + ", committed " + status.highWatermark() + ", voters "
                + status.membership().voters().ids() + (status.repair() == null ? "" : ", in repair");
    }
}
