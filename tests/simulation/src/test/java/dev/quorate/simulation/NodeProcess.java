package dev.quorate.simulation;

import dev.quorate.broker.Broker;
import dev.quorate.controller.Controller;
import dev.quorate.node.Node;
import dev.quorate.node.NodeRuntime;
import dev.quorate.node.Platform;
import dev.quorate.node.Role;
import dev.quorate.node.loop.Clock;
import dev.quorate.node.rpc.Connection;
import dev.quorate.node.rpc.Network;
import dev.quorate.node.rpc.Router;
import dev.quorate.raft.RaftStatus;
import dev.quorate.storage.SimulatedDisk;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One run of the real node on a {@link Machine}, from its start to its death. This is all that it sees of the world. */
final class NodeProcess implements Clock, Network {
    private static final long WALL_ORIGIN_MS = 1_800_000_000_000L;

    final Machine machine;
    final SimulatedLoop raftLoop;
    private final Cluster cluster;
    private final World world;
    private final List<SimulatedLoop> loops = new ArrayList<>();
    private final long startMicros;
    private @Nullable NodeRuntime runtime;
    private @Nullable Router router;
    private @Nullable RaftStatus status;
    private boolean paused;
    private boolean dead;

    NodeProcess(Cluster cluster, Machine machine) {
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
            NodeRuntime opened = NodeRuntime.open(cluster.shape.settings(machine.id), platform);
            runtime = opened;
            status = node().quorum().status();
            node().replica().addListener(cluster.referee.watch(machine.id));
            opened.termination().whenComplete((unused, failure) -> end(failure));
            Role role = machine.isController() ? new Controller(node()) : new Broker(node());
            opened.start(List.of(role));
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
            cluster.referee.onStatus(machine, previous, status);
        }
    }

    /** The machine is told later, because this may be deep inside the node's own code. */
    private void end(@Nullable Throwable cause) {
        if (!dead) {
            dead = true;
            world.after(0, () -> machine.onExit(this, cause));
        }
    }

    void kill() {
        dead = true;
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
        loops.forEach(SimulatedLoop::wake);
    }

    boolean isAlive() {
        return !dead;
    }

    boolean isRunnable() {
        return !dead && !paused;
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
        return (world.micros() - startMicros) * 1000;
    }

    @Override
    public long wallMs() {
        return WALL_ORIGIN_MS + world.micros() / World.MS + machine.clockSkewMs;
    }

    @Override
    public int listen(String listenerName, Router served) {
        router = served;
        return Shape.PORT;
    }

    @Override
    public Connection connect(String host, int port) {
        int target = Integer.parseInt(host.substring(host.indexOf('-') + 1));
        return new SimulatedConnection(cluster, machine.id, target, raftLoop, this::isAlive);
    }
}
