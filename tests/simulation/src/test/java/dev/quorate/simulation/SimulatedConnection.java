package dev.quorate.simulation;

import dev.quorate.node.rpc.Api;
import dev.quorate.node.rpc.Apis;
import dev.quorate.node.rpc.Connection;
import dev.quorate.node.rpc.Outcome;
import dev.quorate.node.rpc.Outcome.Cause;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;

/** Carries one request at a time to whichever process is running on a machine. */
final class SimulatedConnection implements Connection {
    private final Cluster cluster;
    private final int from;
    private final int to;
    private final Executor reports;
    private final BooleanSupplier senderIsAlive;
    private final Deque<Exchange<?, ?>> queue = new ArrayDeque<>();

    /** Sees the server just before each request is handled. */
    Consumer<NodeProcess> onArrival = server -> {};

    SimulatedConnection(Cluster cluster, int from, int to, Executor reports, BooleanSupplier senderIsAlive) {
        this.cluster = cluster;
        this.from = from;
        this.to = to;
        this.reports = reports;
        this.senderIsAlive = senderIsAlive;
    }

    static SimulatedConnection ofClient(Cluster cluster, int to) {
        return ofClient(cluster, Wires.CLIENT, to);
    }

    /** For a client that shares the network links of a node. */
    static SimulatedConnection ofClient(Cluster cluster, int beside, int to) {
        return new SimulatedConnection(cluster, beside, to, Runnable::run, () -> true);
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
        while (!queue.isEmpty()) {
            queue.getLast().fail(Cause.RESET);
        }
    }

    private final class Exchange<Q extends ApiMessage, R extends ApiMessage> {
        private final Api<Q, R> api;
        private final Versioned<Q> request;
        private final Consumer<Outcome<R>> whenDone;

        Exchange(Api<Q, R> api, Versioned<Q> request, Consumer<Outcome<R>> whenDone) {
            this.api = api;
            this.request = request;
            this.whenDone = whenDone;
        }

        void begin() {
            if (!senderIsAlive.getAsBoolean()) {
                return;
            }
            Wires wires = cluster.wires;
            Q body = Objects.requireNonNull(request.at(api.maxVersion()));
            wires.carry(from, to, () -> arrive(body, outcome -> wires.carry(to, from, () -> finish(outcome))));
            // Only Raft's requests: a write that is sent twice is made twice, as in Kafka.
            if (cluster.world.chance(wires.duplicationRate) && isRafts()) {
                wires.carry(from, to, () -> arrive(body, outcome -> {}));
            }
            if (cluster.world.chance(wires.resetRate)) {
                cluster.world.after(cluster.world.anyScaleUpTo(100 * World.MS), () -> fail(Cause.RESET));
            }
        }

        private boolean isRafts() {
            return List.<Api<?, ?>>of(
                            Apis.FETCH, Apis.FETCH_SNAPSHOT, Apis.VOTE, Apis.BEGIN_QUORUM_EPOCH, Apis.END_QUORUM_EPOCH)
                    .contains(api);
        }

        private void arrive(Q body, Consumer<Outcome<R>> back) {
            Machine machine = cluster.machine(to);
            if (!machine.isUp()) {
                back.accept(new Outcome.Failed<>(Cause.REFUSED, "refused"));
                return;
            }
            var call = new SimulatedCall<>(cluster, machine.process(), api, body, back);
            call.server.raftLoop.execute(() -> {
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
                if (wasInFlight && !queue.isEmpty()) {
                    queue.element().begin();
                }
                reports.execute(() -> whenDone.accept(outcome));
            }
        }
    }
}
