package dev.quorate.simulation;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.node.feature.InitialFeatures;
import dev.quorate.node.replica.Committed;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.simulation.Coverage.Event;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.DiskFile;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.storage.SimulatedDisk;
import dev.quorate.storage.StorageException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A host with a disk, on which one node runs, dies and is started again. */
final class Machine {
    static final String CLUSTER_ID = "simulated";

    private static final Path LOG_FOLDER = Shape.DIRECTORY.resolve("__cluster_metadata-0");
    private static final Path DURABLE_MARK = LOG_FOLDER.resolve("quorate-durable-mark");
    private static final List<ByteBuffer> BOOTSTRAP = InitialFeatures.records(MetadataVersion.LATEST, Map.of()).stream()
            .map(record -> ByteBuffer.wrap(RecordCodec.toBytes(record, MetadataVersion.LATEST)))
            .toList();

    final int id;
    final SimulatedDisk disk;
    long syncMicros = 400;
    double stallRate;
    long clockSkewMs;

    private final Cluster cluster;
    private final World world;
    /** The errors that a fault has given the node reason to exit with. */
    private final Set<StorageException.Kind> provoked = new HashSet<>();

    private UUID directoryId;
    private @Nullable NodeProcess process;
    /** Known only if a controller was killed between two turns, and kept its files. */
    private @Nullable RaftStatus statusAtDeath;

    private boolean full;
    private boolean syncWillFail;
    /** A bit has flipped that no recovery has looked at yet. */
    private boolean rotten;

    Machine(Cluster cluster, int id) {
        this.cluster = cluster;
        this.id = id;
        world = cluster.world;
        disk = new SimulatedDisk(world.random.nextLong());
        directoryId = firstDirectoryOf(id);
        format();
    }

    private static UUID firstDirectoryOf(int id) {
        return new UUID(1, id);
    }

    static Endpoint endpointOf(int id) {
        return new Endpoint(Shape.LISTENER, Shape.host(id), Shape.PORT);
    }

    private void format() {
        var formatter = new DirectoryFormatter(disk, Shape.DIRECTORY, new MetaProperties(CLUSTER_ID, id, directoryId));
        if (!isController()) {
            formatter.formatPlain();
            return;
        }
        List<Voter> voters = new ArrayList<>();
        if (cluster.shape.startsDynamic() && id <= cluster.shape.voters() && !hasNewDirectoryId()) {
            for (int each = 1; each <= cluster.shape.voters(); each++) {
                var key = new ReplicaKey(each, firstDirectoryOf(each));
                voters.add(new Voter(key, List.of(endpointOf(each)), VersionRange.SUPPORTED));
            }
        }
        formatter.formatController(BOOTSTRAP, new VoterSet(voters), 0);
    }

    boolean isController() {
        return id < Shape.BROKER;
    }

    ReplicaKey key() {
        return new ReplicaKey(id, directoryId);
    }

    boolean isUp() {
        return process != null && process.isAlive();
    }

    boolean leads() {
        return isUp() && process.status().state() == RaftStatus.State.LEADER;
    }

    /** Only while it {@link #isUp}. */
    NodeProcess process() {
        return process;
    }

    /** Null unless it is up and has loaded. */
    @Nullable
    Committed committed() {
        return isUp() ? process.node().replica().committed() : null;
    }

    void start() {
        if (process == null) {
            tell("starts");
            process = new NodeProcess(cluster, this);
            process.start();
            if (isUp()) {
                rotten = false;
                if (statusAtDeath != null) {
                    cluster.referee.onRestart(id, statusAtDeath, process.status());
                }
            }
        }
    }

    /** Ends the process, as kill -9 does. The kernel keeps what was written. */
    void kill() {
        if (process != null) {
            tell("is gone");
            statusAtDeath = isUp() && isController() && !rotten ? process.status() : null;
            process.kill();
            cluster.wires.resetConnectionsTo(process);
            process = null;
        }
        disk.kill();
        syncWillFail = false;
    }

    void cutPower() {
        tell("loses power");
        world.coverage.note(Event.POWER_CUT);
        kill();
        // Rot above the last synced mark looks like a torn write: the one window that the guarantees leave open.
        if (rotten && disk.exists(DURABLE_MARK)) {
            try (DiskFile mark = disk.open(DURABLE_MARK, Disk.Access.WRITE)) {
                mark.sync();
            }
        }
        disk.crash();
    }

    void onExit(NodeProcess exited, @Nullable Throwable cause) {
        if (exited != process) {
            return;
        }
        tell("exits: " + (cause == null ? "cleanly" : cause.getMessage()));
        if (cause == null) {
            world.coverage.note(Event.CLEAN_STOP);
        } else if (cause instanceof StorageException error && provoked.contains(error.kind())) {
            world.coverage.note(Event.FATAL_DISK_ERROR);
        } else if (!(cause instanceof SimulatedDisk.Halted)) {
            cluster.referee.onUnprovokedExit(id, cause);
        }
        if (cause != null && world.chance(0.5)) {
            cutPower();
        } else {
            kill();
        }
        world.after(world.anyScaleUpTo(1500 * World.MS) + (full ? 300 : 1) * World.MS, cluster.supervisor(this));
    }

    /** Never beside rot: the sync that fails could be the mark's, which opens the same window. */
    void failNextSync() {
        if (!rotten) {
            tell("will fail its next sync");
            provoked.add(StorageException.Kind.FAILED);
            syncWillFail = true;
            disk.failNextSync();
        }
    }

    void fillDisk() {
        tell("runs out of room");
        provoked.add(StorageException.Kind.FULL);
        full = true;
        disk.fillLeaving(world.random.nextInt(3) * world.random.nextLong(600));
    }

    void makeRoom() {
        if (full) {
            tell("has room again");
            full = false;
            disk.makeRoom();
        }
    }

    /** Spares {@code meta.properties}, without which a node rightly refuses to start. */
    void flipBit() {
        List<Path> files = new ArrayList<>(disk.files());
        files.removeIf(file -> disk.size(file) == 0
                || !file.startsWith(LOG_FOLDER)
                || file.toString().endsWith(".damaged"));
        List<Path> segments =
                files.stream().filter(file -> file.toString().endsWith(".log")).toList();
        if (!segments.isEmpty() && !syncWillFail) {
            Path file = world.chance(0.5) ? segments.get(segments.size() - 1) : world.pick(files);
            tell("has a bit flipped in " + file + " at byte " + disk.flipBit(file));
            world.coverage.note(Event.FLIPPED_BIT);
            provoked.add(StorageException.Kind.DAMAGED);
            rotten = true;
        }
    }

    void deleteElectionState() {
        kill();
        tell("loses its quorum-state");
        statusAtDeath = null;
        disk.delete(LOG_FOLDER.resolve("quorum-state"));
    }

    /** Replaces the disk, and formats it as before. */
    void wipe() {
        kill();
        tell("is wiped");
        world.coverage.note(Event.WIPE);
        makeRoom();
        disk.wipe();
        statusAtDeath = null;
        rotten = false;
        format();
    }

    void wipeWithNewDirectoryId() {
        cluster.referee.forget(key());
        directoryId = new UUID(2, world.random.nextLong());
        wipe();
    }

    /** Whether the disk holds all that this node has ever promised. */
    boolean isSound() {
        if (rotten) {
            return false;
        }
        try (ReadOnlyDirectory directory = ReadOnlyDirectory.open(disk, Shape.DIRECTORY)) {
            return directory.election() != null
                    && directory.repairReason() == null
                    && directory.end().endOffset() > 0;
        }
    }

    boolean hasNewDirectoryId() {
        return !directoryId.equals(firstDirectoryOf(id));
    }

    boolean isRotten() {
        return rotten;
    }

    void tell(String what) {
        cluster.trace.tell(id, "** " + what);
    }
}
