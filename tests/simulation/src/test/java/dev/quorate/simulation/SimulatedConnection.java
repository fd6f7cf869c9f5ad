package dev.quorate.simulation;

import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.Outcome.Cause;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.simulation.Coverage.Event;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * Carries one request at a time. As with TCP, a name is resolved only when it is dialled: the connection then stays
 * with the process that answered, until that dies or an exchange fails.
 */
final class SimulatedConnection implements Connection, SimulatedProcess.Socket {
    /** The server's end of one dialling. It learns of a close only if the network lets it. */
    private static final class FarEnd {
        final int host;
        boolean closed;

        FarEnd(int host) {
            this.host = host;
        }
    }

    private final Cluster cluster;
    private final int from;
    private final int to;
    /** Null for a client. */
    private final @Nullable SimulatedProcess owner;

    private final Deque<Exchange<?, ?>> queue = new ArrayDeque<>();

    private @Nullable SimulatedProcess peer;
    private @Nullable FarEnd farEnd;

    /** Sees the server just before each request is handled. */
    Consumer<SimulatedProcess> onArrival = server -> {};

    SimulatedConnection(Cluster cluster, int from, int to, @Nullable SimulatedProcess owner) {
        this.cluster = cluster;
        this.from = from;
        this.to = to;
        this.owner = owner;
    }

    static SimulatedConnection ofClient(Cluster cluster, int to) {
        return ofClient(cluster, SimulatedNetwork.CLIENT, to);
    }

    /** For a client that shares the network links of a node. */
    static SimulatedConnection ofClient(Cluster cluster, int beside, int to) {
        return new SimulatedConnection(cluster, beside, to, null);
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void send(
            Api<Q, R> api, Versioned<Q> request, long timeoutMs, Consumer<Outcome<R>> whenDone) {
        var exchange = new Exchange<>(api, request, whenDone);
        queue.add(exchange);
        cluster.world.after(timeoutMs * World.MS, () -> exchange.fail(Cause.TIMED_OUT));
        if (queue.size() == 1) {
            exchange.begin();
        }
    }

    @Override
    public void close() {
        if (owner != null) {
            owner.sockets.remove(this);
        }
        hangUp();
        failAll();
    }

    @Override
    public void onDeath() {
        hangUp();
    }

    @Override
    public void onReset() {
        if (farEnd != null) {
            farEnd.closed = true;
        }
        hangUp();
        failAll();
    }

    private void hangUp() {
        FarEnd end = farEnd;
        if (end != null) {
            cluster.network.carry(from, end.host, 0, () -> end.closed = true);
        }
        farEnd = null;
        peer = null;
    }

    private void failAll() {
        while (!queue.isEmpty()) {
            queue.getLast().fail(Cause.RESET);
        }
    }

    private final class Exchange<Q extends ApiMessage, R extends ApiMessage> {
        private final Api<Q, R> api;
        private final Versioned<Q> request;
        private final Consumer<Outcome<R>> whenDone;
        private @Nullable FarEnd sentTo;

        Exchange(Api<Q, R> api, Versioned<Q> request, Consumer<Outcome<R>> whenDone) {
            this.api = api;
            this.request = request;
            this.whenDone = whenDone;
        }

        void begin() {
            if (owner != null && !owner.isAlive()) {
                return;
            }
            SimulatedNetwork network = cluster.network;
            Machine target = target();
            if (target == null) {
                cluster.world.after(World.MS, () -> fail(Cause.UNREACHABLE));
                return;
            }
            if (network.rejects(from, target.id)) {
                cluster.world.coverage.note(Event.CONNECTION_REJECTED);
                Cause cause = peer == null ? Cause.REFUSED : Cause.RESET;
                cluster.world.after(World.MS, () -> fail(cause));
                return;
            }
            if (owner != null && (farEnd == null || farEnd.host != target.id)) {
                farEnd = new FarEnd(target.id);
                owner.sockets.add(SimulatedConnection.this);
            }
            sentTo = farEnd;
            Q body = Objects.requireNonNull(request.at(api.maxVersion()));
            PeerKnowledge.Sender sender = owner == null ? null : PeerKnowledge.Sender.of(owner.machine);
            long heldBack = owner == null ? 0 : owner.blockedMicros();
            network.carry(
                    from, target.id, heldBack, () -> arrive(target, sender, body, outcome -> answer(target, outcome)));
            // Only Raft's requests: a write that is sent twice is made twice, as in Kafka.
            if (cluster.world.chance(network.duplicationRate) && isRafts()) {
                network.carry(from, target.id, heldBack, () -> arrive(target, sender, body, outcome -> {}));
            }
            if (cluster.world.chance(network.resetRate)) {
                cluster.world.after(cluster.world.anyScaleUpTo(100 * World.MS), () -> fail(Cause.RESET));
            }
        }

        private @Nullable Machine target() {
            if (peer != null && !peer.isAlive()) {
                peer = null;
            }
            if (peer != null) {
                return peer.machine;
            }
            return owner == null ? cluster.machine(to) : cluster.dns.resolve(from, to);
        }

        private void answer(Machine target, Outcome<R> outcome) {
            SimulatedProcess server = outcome instanceof Outcome.Answered ? target.process() : null;
            PeerKnowledge.Sender sender = PeerKnowledge.Sender.of(target);
            cluster.network.carry(target.id, from, server == null ? 0 : server.blockedMicros(), () -> {
                if (server != null && owner != null && queue.peek() == this) {
                    peer = server;
                    owner.hear(sender);
                    if (target.id != to) {
                        cluster.world.coverage.note(Event.WRONG_NODE_REACHED);
                    }
                }
                finish(outcome);
            });
        }

        private boolean isRafts() {
            return List.<Api<?, ?>>of(
                            Apis.FETCH, Apis.FETCH_SNAPSHOT, Apis.VOTE, Apis.BEGIN_QUORUM_EPOCH, Apis.END_QUORUM_EPOCH)
                    .contains(api);
        }

        private void arrive(Machine machine, PeerKnowledge.@Nullable Sender sender, Q body, Consumer<Outcome<R>> back) {
            if (!machine.isUp()) {
                back.accept(new Outcome.Failed<>(Cause.REFUSED, "refused"));
                return;
            }
            var call = new SimulatedCall<>(cluster, machine.process(), api, body, back);
            call.callerLeft = () -> sentTo != null && sentTo.closed;
            call.server.raftLoop.execute(() -> {
                if (sender != null) {
                    call.server.hear(sender);
                }
                onArrival.accept(call.server);
                call.dispatch();
            });
        }

        void fail(Cause cause) {
            if (queue.contains(this)) {
                finish(new Outcome.Failed<>(cause, cause.name()));
            }
        }

        private void finish(Outcome<R> outcome) {
            boolean wasInFlight = queue.peek() == this;
            if (queue.remove(this)) {
                if (wasInFlight && outcome instanceof Outcome.Failed) {
                    hangUp();
                }
                if (wasInFlight && !queue.isEmpty()) {
                    queue.element().begin();
                }
                Executor reports = owner == null ? Runnable::run : owner.raftLoop;
                reports.execute(() -> whenDone.accept(outcome));
            }
        }
    }
}
