package dev.quorate.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.RaftResponse.Verdict;
import dev.quorate.raft.RaftStore.RepairCause;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A quorum on simulated time, with the verbs in which scenarios are written. */
final class Quorum {
    private static final long LONGEST_WAIT_MS = 60_000;

    final EventQueue events = new EventQueue();
    long wallClockAheadMs;
    final TestNetwork network = new TestNetwork(this);
    final SafetyChecker checker = new SafetyChecker();
    final List<Entry> entries = new ArrayList<>();
    final RandomGenerator random;
    final VoterSet staticVoters;
    final VoterSet initialVoters;
    List<Endpoint> bootstrapServers;
    Timeouts timeouts = Timeouts.DEFAULTS;
    private final Map<Integer, TestNode> nodes = new TreeMap<>();

    /** How the first voters are given. */
    enum Kind {
        STATIC,
        DYNAMIC
    }

    /** Formats the nodes, and starts none. */
    Quorum(long seed, Kind kind, int... ids) {
        random = new SplittableRandom(seed);
        List<Voter> voters = IntStream.of(ids)
                .mapToObj(id -> kind == Kind.STATIC
                        ? Voter.fixed(id, TestNode.endpointOf(id))
                        : new Voter(TestNode.firstKeyOf(id), List.of(TestNode.endpointOf(id)), VersionRange.SUPPORTED))
                .toList();
        staticVoters = kind == Kind.STATIC ? new VoterSet(voters) : VoterSet.EMPTY;
        initialVoters = kind == Kind.STATIC ? VoterSet.EMPTY : new VoterSet(voters);
        bootstrapServers = kind == Kind.STATIC
                ? List.of()
                : IntStream.of(ids).mapToObj(TestNode::endpointOf).toList();
        for (int id : ids) {
            nodes.put(id, new TestNode(this, id, initialVoters));
        }
    }

    static Quorum of(int... ids) {
        return new Quorum(1, Kind.STATIC, ids);
    }

    static Quorum dynamic(int... ids) {
        return new Quorum(1, Kind.DYNAMIC, ids);
    }

    static long seconds(int seconds) {
        return seconds * 1000L;
    }

    /** Starts every node, and ends with this one leading a settled quorum. */
    Quorum ledBy(int id) {
        nodes().stream().filter(node -> !node.isRunning()).forEach(TestNode::start);
        settle();
        assertThat(transferTo(id)).isEqualTo(Verdict.DONE);
        return settle();
    }

    TestNode node(int id) {
        return Objects.requireNonNull(nodes.get(id));
    }

    Collection<TestNode> nodes() {
        return nodes.values();
    }

    boolean isRunning(int id) {
        return nodes.containsKey(id) && node(id).isRunning();
    }

    /** Starts a node that was formatted with no voters. */
    TestNode add(int id, Participation participation) {
        TestNode node = new TestNode(this, id, VoterSet.EMPTY);
        node.participation = participation;
        nodes.put(id, node);
        node.start();
        return node;
    }

    /** Gives these nodes another static voter list and starts them, formatting those that are new. */
    Quorum restartWith(List<Integer> voters, int... ids) {
        for (int id : ids) {
            TestNode node = nodes.computeIfAbsent(id, unused -> new TestNode(this, id, VoterSet.EMPTY));
            node.crash();
            node.staticVoters = new VoterSet(voters.stream()
                    .map(voter -> Voter.fixed(voter, TestNode.endpointOf(voter)))
                    .toList());
            node.start();
        }
        return this;
    }

    Quorum start(int... ids) {
        IntStream.of(ids).forEach(id -> node(id).start());
        return this;
    }

    Quorum kill(int... ids) {
        IntStream.of(ids).forEach(id -> node(id).crash());
        return this;
    }

    /** Kills the node and formats it again with the same directory id. */
    Quorum wipe(int id) {
        return wipe(id, node(id).key, initialVoters);
    }

    Quorum wipe(int id, ReplicaKey key, VoterSet formattedWith) {
        TestNode node = kill(id).node(id);
        node.key = key;
        node.log = new MemoryLog(entries, formattedWith);
        node.store = new MemoryStore();
        return this;
    }

    /** Kills the node, whose recovery then finds rot at this offset. */
    Quorum damage(int id, long offset) {
        TestNode node = kill(id).node(id);
        node.store.beginRepair(RepairCause.DATA_LOSS, "a batch is damaged");
        node.log.cutAt(offset);
        return this;
    }

    /** The same, but recovery can still see beyond the rot how far the log reached. */
    Quorum flipBit(int id, long offset) {
        TestNode node = kill(id).node(id);
        LogPosition end = new LogPosition(node.log.endOffset(), node.log.lastEpoch());
        // As on a real disk, further damage never lowers a ceiling, and an unknown one stays unknown.
        LogPosition earlier = node.store.repairReason() == null ? end : node.store.repairCeiling;
        damage(id, offset);
        node.store.repairCeiling = earlier == null || earlier.compareTo(end) > 0 ? earlier : end;
        return this;
    }

    Quorum loseElectionState(int id) {
        kill(id).node(id).store.election = null;
        return this;
    }

    /** Cuts these nodes off from the rest, but not from each other. */
    Quorum isolate(int... ids) {
        List<Integer> inside = IntStream.of(ids).boxed().toList();
        for (int id : ids) {
            for (int other : nodes.keySet()) {
                if (!inside.contains(other)) {
                    network.cut(id, other);
                    network.cut(other, id);
                }
            }
        }
        return this;
    }

    Quorum heal() {
        network.heal();
        return this;
    }

    Quorum compact(int id) {
        node(id).log.compactTo(node(id).status().highWatermark());
        return this;
    }

    Quorum runFor(long ms) {
        events.runUntil(() -> false, ms);
        return this;
    }

    /** Returns how long it took. */
    long runUntil(BooleanSupplier condition) {
        long start = events.now();
        if (!events.runUntil(condition, LONGEST_WAIT_MS)) {
            throw new AssertionError("Still waiting after a minute, with" + describeNodes());
        }
        return events.now() - start;
    }

    /** Runs until every node that is awake has the leader's whole log committed, and none is in repair. */
    Quorum settle() {
        runUntil(this::isSettled);
        runFor(50);
        runUntil(this::isSettled);
        return this;
    }

    private boolean isSettled() {
        TestNode leader = findLeader();
        return leader != null
                && nodes().stream()
                        .filter(TestNode::isAwake)
                        .allMatch(node -> node.store.repairReason() == null
                                && node.status().leadership().leaderId() == leader.id
                                && node.status().highWatermark() == leader.log.endOffset());
    }

    /** Of those that are awake, the one that leads the latest epoch. */
    @Nullable
    TestNode findLeader() {
        TestNode found = null;
        for (TestNode node : nodes()) {
            if (node.isAwake() && node.leads() && (found == null || node.log.lastEpoch() > found.log.lastEpoch())) {
                found = node;
            }
        }
        return found;
    }

    TestNode leader() {
        runUntil(() -> findLeader() != null);
        return findLeader();
    }

    Leadership leadership() {
        return leader().status().leadership();
    }

    List<Integer> voters() {
        return leader().status().membership().voters().ids();
    }

    /** Appends on this node, and does not wait. */
    long propose(int id, String value) {
        TestNode node = node(id);
        AtomicLong endOffset = new AtomicLong(Raft.REFUSED);
        node.input(now ->
                endOffset.set(node.raft().propose(node.status().leadership().epoch(), MemoryLog.batchOf(value))));
        return endOffset.get();
    }

    /** Appends on the leader, and waits for the commit. */
    Quorum write(String... values) {
        for (String value : values) {
            assertThat(propose(leader().id, value)).isPositive();
            runUntil(() -> checker.committedValues().contains(value));
        }
        return this;
    }

    RaftResponse ask(int id, RaftRequest request) {
        return await(result ->
                node(id).receive(request, SenderInfo.ABSENT, (response, senderInfo) -> result.accept(response)));
    }

    RaftResponse.DescribeQuorum describe() {
        return (RaftResponse.DescribeQuorum) ask(leader().id, new RaftRequest.DescribeQuorum());
    }

    RaftRequest.AddVoter addition(int id) {
        return new RaftRequest.AddVoter(node(id).key, List.of(node(id).endpoint), 5000, true, false);
    }

    Verdict addVoter(int id) {
        return change(addition(id));
    }

    Verdict removeVoter(int id) {
        return change(new RaftRequest.RemoveVoter(node(id).key, false));
    }

    Verdict change(RaftRequest request) {
        return (Verdict) ask(leader().id, request);
    }

    Verdict transferTo(int id) {
        TestNode leader = leader();
        return await(result -> leader.input(now -> leader.raft().transferLeadership(id, 5000, result, now)));
    }

    Verdict upgradeTo(int version) {
        TestNode leader = leader();
        return await(result -> leader.input(now -> leader.raft().upgradeKraftVersion(version, result, now)));
    }

    boolean confirm(int id, int epoch) {
        TestNode node = node(id);
        return this.<Boolean>await(
                result -> node.input(now -> node.raft().confirmLeadership(epoch, result::accept, now)));
    }

    /** Stops the node as SIGTERM does. */
    Quorum shutDown(int id) {
        TestNode node = node(id);
        this.<Boolean>await(result -> node.input(now -> node.raft().shutDown(() -> result.accept(true), now)));
        return kill(id);
    }

    private <T> T await(Consumer<Consumer<T>> operation) {
        List<T> results = new ArrayList<>();
        operation.accept(results::add);
        runUntil(() -> !results.isEmpty());
        return results.get(0);
    }

    private String describeNodes() {
        StringBuilder text = new StringBuilder();
        for (TestNode node : nodes()) {
            text.append("\nnode ").append(node.id).append(": ").append(node.isRunning() ? node.status() : "down");
        }
        return text.toString();
    }
}
