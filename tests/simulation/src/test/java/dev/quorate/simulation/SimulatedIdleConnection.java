package dev.quorate.simulation;

import dev.quorate.node.protocol.IdleConnection;
import java.util.function.Consumer;

/** A connection that the two kernels keep up, whatever their processes are doing. */
final class SimulatedIdleConnection implements IdleConnection {
    private static final long KEEPALIVE_MICROS = KEEPALIVE_SECONDS * 1000 * World.MS;

    private final Cluster cluster;
    private final SimulatedProcess owner;
    private final Machine target;
    private final Consumer<Event> events;
    private boolean connecting = true;
    private boolean closed;
    private boolean acknowledged;

    SimulatedIdleConnection(
            Cluster cluster, SimulatedProcess owner, Machine target, long timeoutMs, Consumer<Event> events) {
        this.cluster = cluster;
        this.owner = owner;
        this.target = target;
        this.events = events;
        cluster.world.after(timeoutMs * World.MS, () -> fail(Event.UNANSWERED));
        if (cluster.network.rejects(owner.machine.id, target.id)) {
            fail(Event.REFUSED);
        } else {
            there(this::arrive);
        }
    }

    private void arrive() {
        if (!target.isUp()) {
            back(() -> fail(Event.REFUSED));
            return;
        }
        SimulatedProcess peer = target.process();
        back(() -> {
            if (connecting) {
                connecting = false;
                report(Event.ACCEPTED);
                peer.whenDead(() -> back(this::end));
                cluster.world.after(KEEPALIVE_MICROS, () -> keepAlive(peer));
            }
        });
    }

    private void keepAlive(SimulatedProcess peer) {
        if (closed || !owner.isAlive()) {
            return;
        }
        if (cluster.network.rejects(owner.machine.id, target.id)) {
            end();
            return;
        }
        acknowledged = false;
        there(() -> back(() -> acknowledged = peer.isAlive()));
        cluster.world.after(KEEPALIVE_MICROS, () -> {
            if (acknowledged) {
                keepAlive(peer);
            } else {
                end();
            }
        });
    }

    private void there(Runnable arrival) {
        cluster.network.carry(owner.machine.id, target.id, 0, arrival);
    }

    private void back(Runnable arrival) {
        cluster.network.carry(target.id, owner.machine.id, 0, arrival);
    }

    private void fail(Event event) {
        if (connecting) {
            connecting = false;
            report(event);
        }
    }

    private void end() {
        report(Event.ENDED);
    }

    private void report(Event event) {
        owner.raftLoop.execute(() -> {
            if (!closed) {
                closed = event != Event.ACCEPTED;
                events.accept(event);
            }
        });
    }

    @Override
    public void close() {
        closed = true;
    }
}
