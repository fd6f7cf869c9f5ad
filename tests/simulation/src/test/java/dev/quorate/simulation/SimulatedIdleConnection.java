package dev.quorate.simulation;

import dev.quorate.node.protocol.IdleConnection;
import dev.quorate.simulation.SimulatedListener.Firewall;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection that the two kernels keep up, whatever their processes are doing. */
final class SimulatedIdleConnection implements IdleConnection, SimulatedProcess.Socket {
    private static final long KEEPALIVE_MICROS = KEEPALIVE_SECONDS * 1000 * World.MS;

    private final Cluster cluster;
    private final SimulatedProcess owner;
    private final Machine target;
    private final Consumer<Event> events;
    private @Nullable SimulatedProcess peer;
    private boolean connecting = true;
    private boolean ended;
    private boolean closed;
    private boolean acknowledged;
    private long forgottenAtMicros;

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
        SimulatedListener listener = target.listener;
        if (listener.firewall != Firewall.NONE) {
            if (listener.firewall.rejects()) {
                back(() -> fail(Event.REFUSED));
            }
        } else if (!target.isUp() && !listener.hasProxy) {
            back(() -> fail(Event.REFUSED));
        } else if (!listener.backlogIsFull || listener.hasProxy) {
            SimulatedProcess acceptor = target.isUp() ? target.process() : null;
            back(() -> establish(acceptor));
        }
    }

    private void establish(@Nullable SimulatedProcess acceptor) {
        if (!connecting || closed) {
            return;
        }
        connecting = false;
        report(Event.ACCEPTED);
        peer = acceptor;
        if (acceptor != null && acceptor.isAlive()) {
            acceptor.sockets.add(this);
        } else {
            onDeath();
        }
        cluster.world.after(KEEPALIVE_MICROS, this::keepAlive);
    }

    private void keepAlive() {
        if (ended || closed || !owner.isAlive()) {
            return;
        }
        Firewall firewall = target.listener.firewall;
        if (firewall == Firewall.REJECTS || cluster.network.rejects(owner.machine.id, target.id)) {
            end(Event.BROKEN);
            return;
        }
        acknowledged = false;
        if (firewall != Firewall.DROPS) {
            there(this::answerKeepalive);
        }
        cluster.world.after(KEEPALIVE_MICROS, () -> {
            if (acknowledged) {
                keepAlive();
            } else {
                end(Event.BROKEN);
            }
        });
    }

    /** The kernel keeps a dead process's connection for a while, so no reset overtakes the orderly close. */
    private void answerKeepalive() {
        boolean known = (peer != null && peer.isAlive()) || cluster.world.micros() < forgottenAtMicros;
        back(known ? () -> acknowledged = true : this::onReset);
    }

    @Override
    public void onDeath() {
        forgottenAtMicros = cluster.world.micros() + KEEPALIVE_MICROS;
        if (!target.listener.firewall.stopsOpenConnections()) {
            back(() -> end(Event.CLOSED));
        }
    }

    @Override
    public void onReset() {
        end(Event.BROKEN);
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
            end(event);
        }
    }

    private void end(Event event) {
        if (!ended) {
            ended = true;
            report(event);
        }
    }

    private void report(Event event) {
        owner.raftLoop.execute(() -> {
            if (!closed) {
                events.accept(event);
            }
        });
    }

    @Override
    public void close() {
        closed = true;
        if (peer != null) {
            peer.sockets.remove(this);
        }
    }
}
