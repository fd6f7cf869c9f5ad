package dev.quorate.simulation;

import dev.quorate.node.role.Committed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The machines of one run, and what lies between and above them. */
final class Cluster {
    final World world;
    final Trace trace;
    final ClusterShape shape;
    final SimulatedNetwork network;
    final SimulatedDns dns = new SimulatedDns(this);
    final InvariantChecker invariants;
    final VoterListEdits voterListEdits;
    final LeaderExpectation leaderExpectation = new LeaderExpectation(this);
    /** As Strimzi's start script does, before every start. */
    final boolean deletesQuorumState;
    /** Writes that are stuck on a deposed leader hold back its reads, so in most runs a partition keeps writers off it. */
    final int writersHost;

    final List<Machine> controllers = new ArrayList<>();
    final List<Machine> brokers = new ArrayList<>();
    final List<Machine> machines = new ArrayList<>();

    boolean foundingWasConsented;

    /** Sees each request just before its server does. */
    Consumer<SimulatedCall<?, ?>> onRequest = call -> {};

    /** Sees each image when the first node publishes it. */
    Consumer<Committed> onImage = committed -> {};

    Cluster(World world, Trace trace, ClusterShape shape) {
        this.world = world;
        this.trace = trace;
        this.shape = shape;
        network = new SimulatedNetwork(world);
        writersHost = world.chance(0.7) ? ClusterShape.BROKER : SimulatedNetwork.CLIENT;
        deletesQuorumState = world.chance(0.25);
        invariants = new InvariantChecker(this);
        voterListEdits = new VoterListEdits(this);
        for (int id = 1; id <= shape.controllers(); id++) {
            controllers.add(new Machine(this, id));
        }
        controllers.stream().filter(voterListEdits::leavesOut).forEach(Machine::switchOff);
        machines.addAll(controllers);
        for (int index = 0; index < shape.brokers(); index++) {
            brokers.add(new Machine(this, ClusterShape.BROKER + index));
        }
        machines.addAll(brokers);
        if (world.chance(0.3)) {
            machines.add(new Machine(this, ClusterShape.OBSERVER));
        }
    }

    Machine machine(int id) {
        for (Machine machine : machines) {
            if (machine.id == id) {
                return machine;
            }
        }
        throw new IllegalArgumentException("There is no node " + id);
    }

    /** Of the nodes that believe they lead, the one with the latest epoch. */
    @Nullable
    Machine leader() {
        return controllers.stream()
                .filter(Machine::leads)
                .max(Comparator.comparingInt(
                        machine -> machine.process().status().leadership().epoch()))
                .orElse(null);
    }

    boolean isSlow() {
        return controllers.stream().anyMatch(machine -> machine.blockingSyncMicros > 0);
    }

    String describe() {
        StringBuilder text = new StringBuilder();
        for (Machine machine : machines) {
            text.append("\n  node ")
                    .append(machine.id)
                    .append(" (")
                    .append(machine.history.health())
                    .append("): ");
            text.append(
                    machine.isUp() ? InvariantChecker.summary(machine.process().status()) : "down");
        }
        return text.toString();
    }
}
