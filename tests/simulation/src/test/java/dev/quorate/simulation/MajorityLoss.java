package dev.quorate.simulation;

import dev.quorate.image.ImageChanges;
import dev.quorate.image.MetadataImage;
import dev.quorate.node.replica.state.LogReplay;
import dev.quorate.node.role.Committed;
import dev.quorate.simulation.Coverage.Event;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.storage.Snapshot;
import dev.quorate.storage.SnapshotReader;
import java.util.List;

/**
 * Damages every controller but one, or every one. Whatever they then do must harm neither the good copy nor the
 * observers, which the invariant checker goes on checking.
 */
final class MajorityLoss {
    private MajorityLoss() {}

    static void strike(Cluster cluster, Machine survivor) {
        World world = cluster.world;
        MetadataImage before = survivor.committed().image();
        boolean total = survivor.isRotten() || world.chance(0.2);
        var damage = new DiskFaults(cluster, /* reckless= */ true);
        world.coverage.note(Event.DAMAGED_MAJORITY);
        for (Machine machine : cluster.controllers) {
            if (total || (machine != survivor && world.chance(0.5))) {
                damage.reformat(machine);
            } else if (machine != survivor) {
                damage.any(machine);
            }
            machine.kill();
            world.after(world.random.nextLong(machine == survivor ? 1500 * World.MS : 500 * World.MS), machine::start);
        }
        world.runFor(4000 * World.MS);
        if (total) {
            return;
        }
        survivor.kill();
        MetadataImage after = readAll(survivor);
        ImageChanges changes = ImageChanges.between(before, after);
        world.require(
                changes.configs().isEmpty()
                        && after.topics().count() == before.topics().count(),
                () -> "The good copy, on node " + survivor.id + ", held " + before + " and now holds " + after
                        + ", with these configs changed: " + changes.configs());
    }

    private static MetadataImage readAll(Machine machine) {
        try (ReadOnlyDirectory directory = ReadOnlyDirectory.open(machine.disk, ClusterShape.DIRECTORY)) {
            Committed start = Committed.NOTHING;
            List<Snapshot> snapshots = directory.snapshots();
            if (!snapshots.isEmpty()) {
                try (SnapshotReader reader = directory.openSnapshot(
                        snapshots.get(snapshots.size() - 1).id())) {
                    start = LogReplay.load(reader);
                }
            }
            var replay = new LogReplay(start);
            long end = directory.end().endOffset();
            while (replay.endOffset() < end) {
                directory.batches(replay.endOffset(), end, Integer.MAX_VALUE).forEach(replay::apply);
            }
            return replay.visible().image();
        }
    }
}
