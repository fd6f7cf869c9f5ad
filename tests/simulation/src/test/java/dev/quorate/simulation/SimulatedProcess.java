package dev.quorate.simulation;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.IdleConnection;
import dev.quorate.node.protocol.Network;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.replica.NodeRuntime;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.raft.RaftStatus;
import dev.quorate.server.Assembly;
import dev.quorate.storage.SimulatedDisk;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One run of the real node on a {@link Machine}, from its start to its death. This is all that it sees of the world. */
final class SimulatedProcess implements Clock, Network {
    /** One of its connections, as its kernel has it. */
    interface Socket {
        void onDeath();

        /** Something on the way has reset it, at both ends. */
        void onReset();
    }

    private static final long WALL_ORIGIN_MS = 1_800_000_000_000L;

    final Machine machine;
    final SimulatedLoop raftLoop;
    final Set<Socket> sockets = new LinkedHashSet<>();
    final PeerKnowledge peerKnowledge = new PeerKnowledge();
    private final Cluster cluster;
    private final World world;
    private final List<SimulatedLoop> loops = new ArrayList<>();
    private final long startMicros;
    private @Nullable NodeRuntime runtime;
    private @Nullable Router router;
    private @Nullable RaftStatus status;
    private boolean started;
    private boolean onRaftLoop;
    private long syncsBeforeTask;
    private boolean blocked;
    private boolean midTurn;
    private boolean paused;
    private boolean dead;

    SimulatedProcess(Cluster cluster, Machine machine) {
        this.cluster = cluster;
        this.machine = machine;
        world = cluster.world;
        startMicros = world.micros();
        raftLoop = loop(() -> 5 + world.random.nextInt(60));
    }

    void start() {
        var platform = new Platform(
                this,
                raftLoop,
                loop(() -> world.chance(machine.stallRate)
                        ? world.anyScaleUpTo(800 * World.MS)
                        : world.random.nextInt(700)),
                loop(() -> 50 + world.random.nextLong(machine.syncMicros)),
                loop(() -> 50 + world.random.nextLong(machine.syncMicros)),
                loop(() -> world.anyScaleUpTo(100 * World.MS)),
                loop(() -> world.random.nextInt(2000)),
                machine.disk,
                this,
                new SplittableRandom(world.random.nextLong()));
        run(() -> {
            NodeRuntime opened = Assembly.open(machine.settings(), platform);
            runtime = opened;
            status = node().quorum().status();
            node().replica().addListener(cluster.invariants.watch(machine.id));
            opened.termination().whenComplete((unused, failure) -> end(failure));
            opened.start(Assembly.roles(node()));
            started = true;
        });
    }

    private SimulatedLoop loop(LongSupplier wakeUpMicros) {
        var loop = new SimulatedLoop(world, this, wakeUpMicros);
        loops.add(loop);
        return loop;
    }

    @SuppressWarnings("ReferenceEquality") // Each turn of the Raft loop publishes a new instance.
    void run(Runnable task) {
        cluster.trace.attributeTo(machine.id);
        try {
            task.run();
        } catch (RuntimeException | SimulatedDisk.Halted e) {
            end(e);
        }
        RaftStatus previous = status;
        if (previous != null && node().quorum().status() != previous) {
            status = node().quorum().status();
            midTurn = false;
            cluster.invariants.onStatus(machine, previous, status);
        }
    }

    /**
     * A task runs whole, so the time that its syncs take passes afterwards: what it sends is held back, and the process
     * stands still.
     */
    void runOnRaftLoop(Runnable task) {
        if (onRaftLoop || machine.blockingSyncMicros == 0) {
            run(task);
            return;
        }
        onRaftLoop = true;
        syncsBeforeTask = machine.disk.syncs();
        run(task);
        if (blockedMicros() > 0) {
            blocked = true;
            midTurn = true;
            world.after(blockedMicros(), () -> {
                blocked = false;
                loops.forEach(SimulatedLoop::wake);
            });
        }
        onRaftLoop = false;
    }

    /** How long the task in hand has waited for the disk so far. */
    long blockedMicros() {
        return onRaftLoop ? (machine.disk.syncs() - syncsBeforeTask) * machine.blockingSyncMicros : 0;
    }

    private long ageMicros() {
        return world.micros() - startMicros;
    }

    /** The machine is told later, because this may be deep inside the node's own code. */
    private void end(@Nullable Throwable cause) {
        if (!dead) {
            dead = true;
            world.after(0, () -> machine.onExit(this, cause));
        }
    }

    void hear(PeerKnowledge.Sender sender) {
        peerKnowledge.onMessage(sender);
        machine.history.onMessageFrom(sender.key().id());
    }

    void kill() {
        dead = true;
        List.copyOf(sockets).forEach(Socket::onDeath);
        sockets.clear();
    }

    void resetConnections() {
        List.copyOf(sockets).forEach(Socket::onReset);
    }

    void stop() {
        if (isRunnable()) {
            run(runtime::stop);
        }
    }

    void pause() {
        paused = true;
    }

    void resume() {
        paused = false;
        machine.history.onHindrance();
        loops.forEach(SimulatedLoop::wake);
    }

    /** Whether it may have done things that its status does not show yet. */
    boolean isMidTurn() {
        return midTurn;
    }

    /** Whether it got as far as starting its roles, even if it has died since. */
    boolean hasStarted() {
        return started;
    }

    boolean isAlive() {
        return !dead;
    }

    boolean isRunnable() {
        return !dead && !paused && !blocked;
    }

    Node node() {
        return runtime.node();
    }

    RaftStatus status() {
        return status;
    }

    Router router() {
        return router;
    }

    @Override
    public long monotonicNanos() {
        return (ageMicros() + blockedMicros()) * 1000;
    }

    @Override
    public long wallMs() {
        return WALL_ORIGIN_MS + world.micros() / World.MS + machine.clockSkewMs;
    }

    @Override
    public int listen(String listenerName, Router served) {
        router = served;
        return ClusterShape.PORT;
    }

    @Override
    public Connection connect(String host, int port) {
        return new SimulatedConnection(cluster, machine.id, idOf(host), this);
    }

    @Override
    public IdleConnection connectIdle(String address, int port, long timeoutMs, Consumer<IdleConnection.Event> events) {
        return new SimulatedIdleConnection(cluster, this, cluster.machine(idOf(address)), timeoutMs, events);
    }

    private static int idOf(String host) {
        return Integer.parseInt(host.substring(host.indexOf('-') + 1));
    }
}
