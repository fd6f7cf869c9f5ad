package dev.quorate.simulation;

import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.server.ReopenRule;
import dev.quorate.simulation.ClusterShape.Directories;
import dev.quorate.simulation.Coverage.Event;
import dev.quorate.simulation.MachineHistory.Health;
import dev.quorate.storage.SimulatedDisk;
import dev.quorate.storage.StorageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A host with a disk, on which one node runs, dies and is started again. */
final class Machine {
    static final String CLUSTER_ID = "simulated";
    static final long FAST_SYNC_MICROS = 400;

    final int id;
    final SimulatedDisk disk;
    final MachineFiles files;
    final MachineHistory history;
    final SimulatedListener listener = new SimulatedListener();
    /** The longest that a worker thread takes over a sync. */
    long syncMicros = FAST_SYNC_MICROS;
    /** What each sync costs that the Raft loop makes itself. */
    long blockingSyncMicros;

    double stallRate;
    long clockSkewMs;
    /** Its first start comes only after the faults. */
    boolean startsAfterFaults;
    /** Its {@code controller.quorum.voters}, if it has that setting. */
    List<Integer> voterList;

    private final Cluster cluster;
    private final World world;
    /** The errors that a fault has given the node reason to exit with. */
    private final Set<StorageException.Kind> provoked = new HashSet<>();
    /** What the operator does if the node refuses to start. */
    private final List<Runnable> remedies = new ArrayList<>();

    private Directories directories = Directories.USUAL;
    private @Nullable SimulatedProcess process;
    /** Lasts as long as the operating system's process, in which a reopened node is a new {@link SimulatedProcess}. */
    private ReopenRule reopenRule = new ReopenRule();
    /** Known only if a controller was killed between two turns, and has kept some trace of its past. */
    private @Nullable RaftStatus statusAtDeath;

    private boolean switchedOn = true;
    private boolean full;
    private boolean syncWillFail;
    /** A bit has flipped that no recovery has looked at yet. */
    private boolean rotten;
    /** The offset of the newest batch with such a bit. */
    private long newestRot = -1;
    /** Since its last start, a power cut has come too soon after a sync for the durable mark to cover that. */
    private boolean markMayLag;

    Machine(Cluster cluster, int id) {
        this.cluster = cluster;
        this.id = id;
        world = cluster.world;
        disk = new SimulatedDisk(world.random.nextLong());
        files = new MachineFiles(disk, cluster.shape, id);
        history = new MachineHistory(this, world);
        voterList = cluster.shape.firstVoters();
    }

    static Endpoint endpointOf(int id) {
        return new Endpoint(ClusterShape.LISTENER, ClusterShape.host(id), ClusterShape.PORT);
    }

    NodeSettings settings() {
        return cluster.shape.settings(id, voterList, directories);
    }

    boolean isController() {
        return id < ClusterShape.BROKER;
    }

    ReplicaKey key() {
        return files.key();
    }

    boolean isUp() {
        return process != null && process.isAlive();
    }

    boolean leads() {
        return isUp() && process.status().state() == RaftStatus.State.LEADER;
    }

    /** Only while it {@link #isUp}. */
    SimulatedProcess process() {
        return process;
    }

    /** Null unless it is up and has loaded. */
    @Nullable
    Committed committed() {
        return isUp() ? process.node().replica().committed() : null;
    }

    /** Whether it is started again when it is down. */
    boolean isSwitchedOn() {
        return switchedOn;
    }

    void switchOn() {
        switchedOn = true;
    }

    void switchOff() {
        switchedOn = false;
        kill();
    }

    void start() {
        if (process != null || !switchedOn) {
            return;
        }
        tell("starts");
        if (cluster.deletesQuorumState && disk.exists(MachineFiles.QUORUM_STATE)) {
            world.coverage.note(Event.QUORUM_STATE_DELETED);
            // A halt that is due is meant for the node, and not for its start script.
            disk.withoutFaults(() -> files.delete(MachineFiles.QUORUM_STATE));
        }
        // After an upgrade, bootstrap servers replace the list. A list of one would leave its node nobody to ask.
        if (cluster.shape.quorum() == ClusterShape.Quorum.UPGRADED
                && cluster.invariants.hasSeenADynamicQuorum()
                && (voterList.size() == 1 || world.chance(0.3))) {
            voterList = List.of();
        }
        reopenRule = new ReopenRule();
        open();
    }

    private void open() {
        process = new SimulatedProcess(cluster, this);
        process.start();
        if (isUp()) {
            world.require(directories == Directories.USUAL, () -> "Node " + id + " started beside its metadata log");
            forgetPendingDamage();
            cluster.invariants.onStart(this, statusAtDeath, process.status());
        }
    }

    /** Ends the process, as kill -9 does. The kernel keeps what was written. */
    void kill() {
        if (process != null) {
            tell("is gone");
            statusAtDeath = isUp() && isController() && !process.isMidTurn() ? process.status() : null;
            process.kill();
            cluster.network.resetConnectionsTo(process);
            process = null;
        }
        disk.kill();
        syncWillFail = false;
    }

    void cutPower() {
        tell("loses power");
        world.coverage.note(Event.POWER_CUT);
        kill();
        // Rot in records too new for the mark to have been synced looks like a torn write, whatever the design.
        if (newestRot >= history.markedOffset() || history.hasLostFilesSinceItsStart()) {
            files.sync(MachineFiles.DURABLE_MARK);
        }
        RaftStatus last = history.status();
        markMayLag |= last != null && last.durableOffset() > history.markedOffset();
        disk.crash();
        if (rotten) {
            // A slot of the mark may be torn, and nothing tells that from more rot.
            history.onDamage(Health.DOUBTFUL);
        }
    }

    void onExit(SimulatedProcess exited, @Nullable Throwable cause) {
        if (exited != process) {
            return;
        }
        tell("exits: " + (cause == null ? "cleanly" : cause.getMessage()));
        StorageException.Kind kind = cause instanceof StorageException error ? error.kind() : null;
        if (cause == null) {
            world.coverage.note(Event.CLEAN_STOP);
        } else if (exited.hasStarted() && reopenRule.reopensAfter(cause, world.micros() / World.MS)) {
            if (!provoked.contains(kind)) {
                cluster.invariants.onUnprovokedExit(id, cause);
            }
            world.coverage.note(Event.REOPENED_FOR_REPAIR);
            kill();
            open();
            return;
        } else if (!remedies.isEmpty()
                && (kind == StorageException.Kind.REFUSED || kind == StorageException.Kind.DAMAGED)) {
            world.coverage.note(Event.REFUSED_START);
            tell("is put right by the operator");
            disk.withoutFaults(() -> remedies.forEach(Runnable::run));
            remedies.clear();
        } else if (provoked.contains(kind)) {
            world.coverage.note(Event.FATAL_DISK_ERROR);
        } else if (!(cause instanceof SimulatedDisk.Halted)) {
            cluster.invariants.onUnprovokedExit(id, cause);
        }
        if (cause != null && world.chance(0.5)) {
            cutPower();
        } else {
            kill();
        }
        world.after(world.anyScaleUpTo(1500 * World.MS) + (full ? 300 : 1) * World.MS, this::start);
    }

    /** Never beside rot: the sync that fails could be the mark's, which leaves rot looking like a torn write. */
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
        history.onHindrance();
        disk.fillLeaving(world.random.nextInt(3) * world.random.nextLong(600));
    }

    void makeRoom() {
        if (full) {
            tell("has room again");
            full = false;
            disk.makeRoom();
        }
    }

    /** Whether its disk keeps it from syncing on time. */
    boolean isHindered() {
        return full || syncWillFail || syncMicros > FAST_SYNC_MICROS;
    }

    void flipBit(Path file, Health left) {
        if (!syncWillFail) {
            byte[] before = files.read(file);
            long position = disk.flipBit(file);
            if (MachineFiles.isFirstEpoch(file, position) && !history.hasMarkedACommit()) {
                // Nothing vouches for that epoch before the first commit, as docs/internals/storage.md admits.
                int flipped = before[(int) position] ^ files.read(file)[(int) position];
                disk.flipBit(file, position, Integer.numberOfTrailingZeros(flipped));
                return;
            }
            markMayLag |= file.equals(MachineFiles.DURABLE_MARK);
            tell("has a bit flipped in " + file + " at byte " + position);
            world.coverage.note(Event.FLIPPED_BIT);
            provoked.add(StorageException.Kind.DAMAGED);
            rotten = true;
            newestRot =
                    Math.max(newestRot, MachineFiles.isSegment(file) ? MachineFiles.offsetAt(before, position) : -1);
            history.onDamage(left);
        }
    }

    boolean isRotten() {
        return rotten;
    }

    void takeDownToAlterFiles(String what) {
        kill();
        makeRoom();
        tell(what);
        directories = Directories.USUAL;
        cluster.invariants.forget(key());
    }

    /** What is on its disk then gives it no sign of what it had. */
    void loseAllMemory() {
        statusAtDeath = null;
    }

    void forgetPendingDamage() {
        rotten = false;
        newestRot = -1;
        markMayLag = false;
        remedies.clear();
    }

    boolean markMayLag() {
        return markMayLag;
    }

    void ifRefused(Runnable remedy) {
        remedies.add(remedy);
    }

    boolean mayBeRefused() {
        return !remedies.isEmpty();
    }

    /** Points the settings at another directory, which the entry point formats. Every start must then be refused. */
    void moveMetadataDirectory() {
        kill();
        if (history.holdsHistory() && history.health() == Health.INTACT && !mayBeRefused()) {
            directories = world.pick(List.of(Directories.REORDERED, Directories.METADATA_DIRECTORY_ADDED));
            tell("has its directories edited: " + directories);
            world.coverage.note(Event.DIRECTORIES_EDITED);
            disk.withoutFaults(() -> files.format(ClusterShape.OTHER_DIRECTORY));
            ifRefused(() -> directories = Directories.USUAL);
        }
    }

    void tell(String what) {
        cluster.trace.tell(id, "** " + what);
    }
}
