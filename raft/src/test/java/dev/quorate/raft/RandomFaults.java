package dev.quorate.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** One seeded run: writes and reads under random faults, and then a calm in which the quorum must recover. */
final class RandomFaults {
    private static final int STEPS = 150;
    private static final int[] SIZES = {1, 2, 3, 3, 3, 4, 5, 5};

    final Quorum quorum;
    int reads;
    int diskFaults;
    int voterChanges;

    private final RandomGenerator random;
    private final List<TestNode> nodes;
    /** Two dynamic voters cannot spare a disk, so a run has either small voter sets or disk faults. */
    private final int fewestVoters;

    private final int spareDisks;
    private final boolean staysStatic;
    private int writes;
    private boolean changing;

    RandomFaults(long seed) {
        random = new SplittableRandom(seed);
        int size = SIZES[random.nextInt(SIZES.length)];
        Quorum.Kind kind = random.nextBoolean() ? Quorum.Kind.STATIC : Quorum.Kind.DYNAMIC;
        quorum = new Quorum(
                random.nextLong(), kind, IntStream.rangeClosed(1, size).toArray());
        staysStatic = kind == Quorum.Kind.STATIC && (size == 2 || size == 5);
        fewestVoters = size >= 3 ? 3 : 1;
        spareDisks = size < 3 && !staysStatic ? 0 : size == 5 && kind == Quorum.Kind.STATIC ? 2 : 1;
        quorum.nodes().forEach(TestNode::start);
        for (int id = size + 1; id <= 5 && kind == Quorum.Kind.DYNAMIC; id++) {
            quorum.add(id, Participation.CONTROLLER);
        }
        quorum.add(101, Participation.OBSERVER);
        nodes = List.copyOf(quorum.nodes());
        quorum.network.lossRate = random.nextInt(3) * 0.01;
        quorum.network.duplicationRate = random.nextInt(3) * 0.05;
        quorum.network.stragglerRate = random.nextInt(3) * 0.005;
        quorum.network.maxDelayMs = 1 + random.nextInt(3) * 10;
    }

    RandomFaults run() {
        for (int step = 0; step < STEPS; step++) {
            nodes.stream().filter(TestNode::leads).forEach(this::serveClients);
            TestNode leader = quorum.findLeader();
            disturb(leader != null && random.nextInt(3) == 0 ? leader : pick());
            quorum.runFor(random.nextInt(4) == 0 ? random.nextInt(700) : random.nextInt(30));
        }
        calmDown();
        quorum.settle().runFor(4000).settle().write("last").settle();
        List<String> committed = quorum.checker.committedValues();
        nodes.forEach(node -> assertThat(node.values()).isEqualTo(committed));
        return this;
    }

    private void serveClients(TestNode leader) {
        for (int i = random.nextInt(5); i > 0; i--) {
            quorum.propose(leader.id, "write " + writes++);
        }
        int epoch = leader.log.lastEpoch();
        long committedBefore = quorum.checker.committedOffset();
        leader.input(now -> leader.raft()
                .confirmLeadership(
                        epoch,
                        stillLeader -> {
                            if (stillLeader) {
                                reads++;
                                quorum.checker.onRead(leader, committedBefore);
                            }
                        },
                        now));
    }

    private void disturb(TestNode node) {
        if (!node.isRunning()) {
            node.start();
            return;
        }
        switch (random.nextInt(24)) {
            case 0, 1 -> node.crash();
            case 2 -> quorum.kill(node.id).start(node.id);
            case 3 -> node.freeze();
            case 4, 5, 6 -> nodes.forEach(TestNode::thaw);
            case 7 -> quorum.isolate(node.id);
            case 8 -> quorum.isolate(node.id, pick().id);
            case 9 -> quorum.network.cut(node.id, pick().id);
            case 10, 11, 12, 13 -> quorum.heal();
            case 14 -> node.syncMs = 1 + random.nextInt(2) * random.nextInt(300);
            case 15 -> quorum.compact(node.id);
            case 16, 17 -> damageDisk(node);
            case 18 -> {
                int target = pick().id;
                node.input(now -> node.raft().transferLeadership(target, 1000, verdict -> {}, now));
            }
            case 19, 20, 21 -> changeVoters();
            default -> nodes.stream().filter(other -> !other.isRunning()).forEach(TestNode::start);
        }
    }

    private void damageDisk(TestNode node) {
        long unsound = nodes.stream()
                .filter(other -> other.id <= 5 && !other.isIntact())
                .count();
        if (unsound >= spareDisks) {
            return;
        }
        diskFaults++;
        switch (random.nextInt(4)) {
            case 0 -> quorum.damage(node.id, random.nextLong(node.log.endOffset() + 1));
            case 1 -> quorum.loseElectionState(node.id);
            case 2 -> quorum.flipBit(node.id, random.nextLong(node.log.endOffset() + 1));
            default -> quorum.wipe(node.id, node.key, VoterSet.EMPTY);
        }
        if (random.nextBoolean()) {
            node.start();
        }
    }

    private void changeVoters() {
        TestNode leader = quorum.findLeader();
        TestNode subject = pick();
        if (leader == null || subject.participation == Participation.OBSERVER) {
            return;
        }
        Membership membership = leader.status().membership();
        if (!membership.isDynamic()) {
            if (!staysStatic) {
                leader.input(now -> leader.raft().upgradeKraftVersion(1, verdict -> {}, now));
            }
        } else if (!membership.voters().contains(subject.key)) {
            leader.receive(quorum.addition(subject.id), SenderInfo.ABSENT, (response, senderInfo) -> count(response));
        } else if (fewestVoters == 1 || (membership.voters().size() > fewestVoters && !changing)) {
            changing = true;
            leader.receive(
                    new RaftRequest.RemoveVoter(subject.key, false), SenderInfo.ABSENT, (response, senderInfo) -> {
                        changing = false;
                        count(response);
                    });
        }
    }

    private void count(RaftResponse response) {
        voterChanges += response.error() == RaftError.NONE ? 1 : 0;
    }

    private void calmDown() {
        quorum.heal();
        quorum.network.lossRate = 0;
        quorum.network.stragglerRate = 0;
        for (TestNode node : nodes) {
            node.syncMs = 1;
            node.thaw();
            if (!node.isRunning()) {
                node.start();
            }
        }
    }

    private TestNode pick() {
        return nodes.get(random.nextInt(nodes.size()));
    }
}
