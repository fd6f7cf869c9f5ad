package dev.quorate.simulation;

import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftStatus;
import dev.quorate.simulation.MachineHistory.Health;
import java.util.HashMap;
import java.util.Map;

/**
 * The promise that outlasts a fork: a voter or observer with an intact disk never gives up a record that it knows to be
 * committed, whatever a leader tells it.
 */
final class KeptCommitsCheck {
    private final World world;
    private final EpochTree epochs;
    private final ExcusedForks forks;
    private final Map<Integer, LogPosition> known = new HashMap<>();

    KeptCommitsCheck(World world, EpochTree epochs, ExcusedForks forks) {
        this.world = world;
        this.epochs = epochs;
        this.forks = forks;
    }

    void onStart(Machine machine, RaftStatus first) {
        // An observer does not store how much has committed, so that a restart can move it to a recovered history.
        known.put(machine.id, machine.isController() ? machine.history.markedCommit(epochs) : LogPosition.ZERO);
        requireKept(machine, first);
    }

    void onStatus(Machine machine, RaftStatus before, RaftStatus now) {
        LogPosition commit = known.get(machine.id);
        if (forks.kind() == ExcusedForks.Kind.OLD_COPY
                && now.logStartOffset() > before.logStartOffset()
                && now.logStartOffset() == now.logEnd().endOffset()
                && now.logStartOffset() >= commit.endOffset()) {
            // The leader has deleted the part of its log that the node's could be compared with.
            known.put(machine.id, LogPosition.ZERO);
            machine.history.onLogReplaced();
        } else if (!now.logEnd().equals(before.logEnd())) {
            requireKept(machine, now);
        }
        if (now.highWatermark() > known.get(machine.id).endOffset()) {
            known.put(machine.id, epochs.prefix(now.logEnd(), now.highWatermark()));
        }
    }

    private void requireKept(Machine machine, RaftStatus now) {
        LogPosition commit = known.get(machine.id);
        if (commit.endOffset() > 0 && !epochs.contains(now.logEnd(), commit)) {
            world.require(
                    machine.history.health() != Health.INTACT,
                    () -> "Node " + machine.id + " knew " + commit + " to be committed, and now has " + now.logEnd());
            known.put(machine.id, LogPosition.ZERO);
            machine.history.onLogReplaced();
        }
    }

    LogPosition of(Machine machine) {
        return known.getOrDefault(machine.id, LogPosition.ZERO);
    }
}
