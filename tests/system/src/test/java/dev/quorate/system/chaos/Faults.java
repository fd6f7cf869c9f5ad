package dev.quorate.system.chaos;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Hosts;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.system.disks.Harm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Inflicts faults on a cluster, up to two at a time, and undoes them. */
final class Faults {
    enum Fault {
        KILL,
        KILL_ALL,
        PAUSE,
        SPLIT,
        ONE_WAY,
        LOSS,
        FULL_DISK,
        FLIPPED_BIT
    }

    private final Cluster cluster;
    private final Random random;
    private final Map<Fault, Integer> counts = new EnumMap<>(Fault.class);
    private final Deque<Fault> deck = new ArrayDeque<>();
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private final Set<ClusterNode> mayBeDown = new HashSet<>();

    Faults(Cluster cluster, long seed) {
        this.cluster = cluster;
        this.random = new Random(seed);
    }

    Map<Fault, Integer> counts() {
        return counts;
    }

    /** Begins and ends with every voter sound, so that a flipped bit is never on more than one disk. */
    void playRound() throws IOException, InterruptedException {
        ClusterNode leader = cluster.awaitLeader();
        for (int faults = 1 + random.nextInt(2); faults > 0; faults--) {
            inflict(draw(), random.nextBoolean() ? leader : any(cluster.nodes()));
            Thread.sleep(300 + random.nextInt(3500));
        }
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
        for (ClusterNode node : cluster.nodes()) {
            Hosts.heal(node);
            if (!mayBeDown.remove(node)) {
                node.requireRunning();
            }
        }
        awaitSoundVoters();
    }

    /** From a shuffled deck, so that even a short run meets every kind. */
    private Fault draw() {
        if (deck.isEmpty()) {
            List<Fault> shuffled = new ArrayList<>(List.of(Fault.values()));
            Collections.shuffle(shuffled, random);
            deck.addAll(shuffled);
        }
        return deck.remove();
    }

    private void inflict(Fault fault, ClusterNode victim) throws IOException {
        System.out.println(fault + " on " + victim);
        counts.merge(fault, 1, Integer::sum);
        List<ClusterNode> others = new ArrayList<>(cluster.nodes());
        others.remove(victim);
        switch (fault) {
            case KILL -> kill(victim);
            case KILL_ALL -> {
                mayBeDown.addAll(cluster.nodes());
                cluster.killAll();
            }
            case PAUSE -> pause(victim);
            case SPLIT -> {
                Collections.shuffle(others, random);
                List<ClusterNode> side = List.of(victim, others.remove(0));
                side.forEach(node -> Hosts.drop(node, others, 100));
                others.forEach(node -> Hosts.drop(node, side, 100));
            }
            case ONE_WAY -> Hosts.drop(victim, others, 100);
            case LOSS -> cluster.nodes().forEach(node -> Hosts.drop(node, cluster.nodes(), 5 + random.nextInt(25)));
            case FULL_DISK -> fillDisk(victim);
            case FLIPPED_BIT -> flipBit(victim);
        }
    }

    private void kill(ClusterNode victim) {
        mayBeDown.add(victim);
        victim.kill();
    }

    private void pause(ClusterNode victim) {
        if (victim.isResponsive() && !mayBeDown.contains(victim)) {
            victim.pause();
            undo.push(() -> {
                if (victim.isRunning()) {
                    victim.resume();
                }
            });
        }
    }

    /** A node that cannot store a vote stops. */
    private void fillDisk(ClusterNode victim) {
        if (!Files.exists(victim.dataDirectory().resolve("ballast"))) {
            mayBeDown.add(victim);
            SmallDisks.fill(victim);
            undo.push(() -> SmallDisks.free(victim));
        }
    }

    private void flipBit(ClusterNode victim) throws IOException {
        kill(victim);
        try (Stream<Path> listed = Files.list(victim.metadataDirectory())) {
            Path file = any(listed.filter(each -> each.toString().matches(".*\\.(log|checkpoint)")
                            && each.toFile().length() > 0)
                    .sorted()
                    .toList());
            Harm.flipBit(file, random.nextLong(Files.size(file)));
        }
    }

    private void awaitSoundVoters() {
        long target = cluster.start().awaitReady().client().describeQuorum().highWatermark();
        ControllerClient client = cluster.client();
        Await.that("every voter is sound and has caught up")
                .until(() -> client.describeQuorum().currentVoters().stream()
                        .allMatch(voter -> voter.logEndOffset() >= target && Tags.IN_REPAIR.find(voter) == null));
        client.close();
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
