package dev.quorate.simulation;

import dev.quorate.simulation.Coverage.Event;
import dev.quorate.simulation.MachineHistory.Health;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The faults that take something from a disk. All but a flipped bit leave the machine down. */
final class DiskFaults {
    /** A machine's files at some earlier time. */
    record Copy(UUID directoryId, Map<Path, byte[]> files, boolean holdsHistory, boolean intact) {}

    private final Cluster cluster;
    private final World world;
    /** Most runs keep enough voters whole for a leader to be owed, since little happens without one. */
    private final boolean reckless;

    DiskFaults(Cluster cluster, boolean reckless) {
        this.cluster = cluster;
        this.reckless = reckless;
        world = cluster.world;
    }

    private boolean allows(Machine machine, Health left) {
        return reckless || !machine.isController() || cluster.leaderExpectation.wouldBeOwedAfter(machine, left);
    }

    void any(Machine machine) {
        switch (world.random.nextInt(3)) {
            case 0 -> reformat(machine);
            case 1 -> loseFiles(machine);
            default -> {
                flipBit(machine);
                machine.kill();
            }
        }
    }

    /** Spares {@code meta.properties}, where a flip can make another well-formed identity. */
    void flipBit(Machine machine) {
        List<Path> files = machine.files.list();
        files.removeIf(file -> machine.disk.size(file) == 0 || !file.startsWith(MachineFiles.LOG_FOLDER));
        List<Path> segments = files.stream().filter(MachineFiles::isSegment).toList();
        if (machine.isUp() && !segments.isEmpty()) {
            Path file = world.chance(0.5) ? segments.get(segments.size() - 1) : world.pick(files);
            Health left = MachineFiles.isSegment(file) ? Health.BITS_FLIPPED : Health.DOUBTFUL;
            if (allows(machine, left)) {
                machine.flipBit(file, left);
            }
        }
    }

    /** Only {@code --initial-controllers} gives the new disk the directory id of the old one. */
    void reformat(Machine machine) {
        if (cluster.invariants.hasSeenALeader() && !allows(machine, Health.DOUBTFUL)) {
            return;
        }
        boolean keepsId =
                cluster.shape.listsInitialControllers() && (!cluster.invariants.hasSeenALeader() || world.chance(0.7));
        machine.takeDownToAlterFiles("is wiped and formatted again");
        world.coverage.note(cluster.shape.isStandalone(machine.id) ? Event.STANDALONE_AGAIN : Event.WIPE);
        machine.files.replace(keepsId ? machine.key().directory() : new UUID(2, world.random.nextLong()));
        machine.forgetPendingDamage();
        machine.loseAllMemory();
        machine.history.onWipe(cluster.invariants.forks.wouldPassForNew(machine));
    }

    /** Deletes or empties one file, or any set of them. */
    void loseFiles(Machine machine) {
        if (!allows(machine, Health.DOUBTFUL)) {
            return;
        }
        machine.takeDownToAlterFiles("loses files");
        world.coverage.note(Event.FILES_LOST);
        List<Path> files = machine.files.list();
        files.removeAll(List.of(MachineFiles.FOUNDING_WAIT, MachineFiles.FOUNDING_CONSENT));
        Path first = files.isEmpty() ? null : world.pick(files);
        List<Path> segments = files.stream().filter(MachineFiles::isSegment).toList();
        if (!segments.isEmpty() && world.chance(0.4)) {
            // A log that has lost only its end looks whole, and the small files alone can show that it is not.
            first = segments.get(segments.size() - 1);
            files.removeAll(segments.subList(0, segments.size() - 1));
        }
        double share = world.pick(List.of(0.0, 0.3, 0.8));
        for (Path file : files) {
            if (file.equals(first) || world.chance(share)) {
                lose(machine, file);
            }
        }
        boolean historyIsLeft = machine.history.holdsHistory() && machine.files.showsHistory();
        if (machine.markMayLag()) {
            // Without its newest records, the disk is just what it was a moment before it took them.
            machine.history.onOldCopy(historyIsLeft && machine.files.holdsRecords());
        } else {
            machine.history.onFilesLost(historyIsLeft);
        }
        if (!historyIsLeft || machine.markMayLag()) {
            machine.loseAllMemory();
        }
    }

    private void lose(Machine machine, Path file) {
        MachineFiles files = machine.files;
        if (!file.startsWith(MachineFiles.LOG_FOLDER)) {
            // The node may refuse to start without what formatting wrote, and asks for the file back.
            byte[] content = files.read(file);
            if (content.length > 0) {
                machine.ifRefused(() -> files.write(file, content));
            }
        }
        if (world.chance(0.5)) {
            machine.tell("has " + file + " deleted");
            files.delete(file);
        } else {
            machine.tell("has " + file + " emptied");
            files.write(file, new byte[0]);
        }
    }

    Copy copy(Machine machine) {
        machine.tell("is copied");
        return new Copy(
                machine.key().directory(),
                machine.files.copy(),
                machine.history.holdsHistory(),
                !machine.mayBeRefused());
    }

    void putBack(Machine machine, Copy copy) {
        // A copy that lacks what formatting wrote would only be refused.
        if (copy.intact() && copy.directoryId().equals(machine.key().directory()) && allows(machine, Health.DOUBTFUL)) {
            machine.takeDownToAlterFiles("is put back from the copy");
            world.coverage.note(Event.OLD_COPY);
            machine.disk.wipe();
            copy.files().forEach(machine.files::write);
            machine.forgetPendingDamage();
            machine.loseAllMemory();
            machine.history.onOldCopy(copy.holdsHistory());
        }
    }
}
