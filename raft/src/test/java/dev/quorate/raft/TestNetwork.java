package dev.quorate.raft;

import dev.quorate.raft.Outbound.Failure;
import dev.quorate.raft.node.RaftNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The test network. A message on a cut link vanishes, and a node that is not running refuses connections. */
final class TestNetwork {
    /** Leads every node to itself. */
    static final Endpoint LOCALHOST = new Endpoint(TestNode.LISTENER, "localhost", 9000);

    private record Line(RaftNode from, Endpoint endpoint, Outbound.Lane lane) {}

    private final Quorum quorum;
    private final Set<List<Integer>> cut = new HashSet<>();
    private final List<Exchange> open = new ArrayList<>();

    double lossRate;
    double duplicationRate;
    /** How often a message takes up to three seconds. */
    double stragglerRate;

    int maxDelayMs = 1;
    /** Picks requests to drop, by their sender's id. */
    BiPredicate<Integer, Outbound> drop = (from, outbound) -> false;
    /** Picks requests that fail as an unsupported version. */
    Predicate<Outbound> unsupported = outbound -> false;

    UnaryOperator<RaftResponse> tamper = UnaryOperator.identity();
    final List<RaftRequest> sent = new ArrayList<>();

    /** Names that lead to another node than the port says. A connection stays with the node that it first reached. */
    final Map<Endpoint, Integer> staleNames = new HashMap<>();
    /** Names with no address, or several. An address ends in the id of its node. */
    final Map<Endpoint, List<String>> sharedNames = new HashMap<>();
    /** How long a response is on its way. */
    ToLongFunction<RaftResponse> transferMs = response -> 0;

    private final Map<Line, Optional<Integer>> connections = new HashMap<>();

    TestNetwork(Quorum quorum) {
        this.quorum = quorum;
    }

    void cut(int from, int to) {
        cut.add(List.of(from, to));
    }

    void heal() {
        cut.clear();
        drop = (from, outbound) -> false;
    }

    List<String> addressesOf(Endpoint server) {
        return sharedNames.getOrDefault(server, List.of(server.host()));
    }

    void hangUp(TestNode from, Outbound outbound) {
        connections.remove(connectionOf(from, outbound));
    }

    private static int idAt(Endpoint endpoint) {
        return endpoint.port() % 1000;
    }

    private static Line connectionOf(TestNode from, Outbound outbound) {
        return new Line(from.raft(), outbound.endpoint(), outbound.lane());
    }

    /** Null unless the name is a stale or a shared one. Of a shared one's nodes, the first accepts. */
    private @Nullable Integer detour(TestNode from, Outbound outbound) {
        Endpoint endpoint = outbound.endpoint();
        if (endpoint.equals(LOCALHOST)) {
            return from.id;
        }
        List<String> shared = sharedNames.get(endpoint.unpinned());
        if (shared == null) {
            return connections
                    .computeIfAbsent(
                            connectionOf(from, outbound), unused -> Optional.ofNullable(staleNames.get(endpoint)))
                    .orElse(null);
        }
        String address = endpoint.pin() != null ? endpoint.pin() : shared.isEmpty() ? "0" : shared.get(0);
        return Integer.valueOf(address.replaceAll(".*[.:]", ""));
    }

    void send(TestNode from, Outbound outbound) {
        sent.add(outbound.request());
        Exchange exchange = new Exchange(from, outbound);
        quorum.events.after(outbound.timeoutMs(), exchange::timeOut);
        if (!drop.test(from.id, outbound)) {
            carry(from.id, exchange.to, exchange::arrive);
        }
        if (quorum.random.nextDouble() < duplicationRate) {
            carry(from.id, exchange.to, () -> exchange.deliver((response, senderInfo) -> {}));
        }
    }

    void resetConnectionsTo(int id) {
        connections
                .entrySet()
                .removeIf(each -> each.getValue().orElse(idAt(each.getKey().endpoint())) == id);
        for (Exchange exchange : List.copyOf(open)) {
            if (exchange.to == id) {
                carry(id, exchange.from.id, () -> exchange.fail(Failure.RESET));
            }
        }
    }

    private void carry(int from, int to, Runnable arrival) {
        if (!cut.contains(List.of(from, to)) && quorum.random.nextDouble() >= lossRate) {
            int limit = quorum.random.nextDouble() < stragglerRate ? 3000 : maxDelayMs;
            quorum.events.after(1 + quorum.random.nextInt(limit), arrival);
        }
    }

    private final class Exchange {
        final TestNode from;
        final int to;
        private final RaftNode sender;
        private final Outbound outbound;
        private final boolean detoured;
        private boolean receiving;
        private boolean ended;

        Exchange(TestNode from, Outbound outbound) {
            this.from = from;
            this.outbound = outbound;
            sender = from.raft();
            Integer detour = detour(from, outbound);
            detoured = detour != null;
            to = detoured ? detour : idAt(outbound.endpoint());
            open.add(this);
        }

        void arrive() {
            if (!quorum.isRunning(to) || !(detoured || quorum.node(to).listensAt(outbound.endpoint()))) {
                carry(to, from.id, () -> fail(Failure.REFUSED));
            } else if (unsupported.test(outbound)) {
                carry(to, from.id, () -> fail(Failure.UNSUPPORTED_VERSION));
            } else {
                deliver((response, senderInfo) ->
                        carry(to, from.id, () -> receive(response, senderInfo, transferMs.applyAsLong(response))));
            }
        }

        private void receive(RaftResponse response, SenderInfo senderInfo, long remainingMs) {
            if (remainingMs <= 0) {
                end(now -> sender.onResponse(outbound, tamper.apply(response), senderInfo, now));
            } else if (!ended) {
                receiving = true;
                from.input(sender, now -> sender.onProgress(outbound, now));
                quorum.events.after(Math.min(50, remainingMs), () -> receive(response, senderInfo, remainingMs - 50));
            }
        }

        void timeOut() {
            if (!receiving) {
                fail(Failure.TIMED_OUT);
            }
        }

        void deliver(Responder responder) {
            if (quorum.isRunning(to)) {
                quorum.node(to).receive(outbound.request(), from.shown(outbound.senderInfo()), responder);
            }
        }

        void fail(Failure failure) {
            if (!ended) {
                connections.remove(new Line(sender, outbound.endpoint(), outbound.lane()));
            }
            end(now -> sender.onFailure(outbound, failure, now));
        }

        private void end(LongConsumer report) {
            if (!ended) {
                ended = true;
                open.remove(this);
                from.input(sender, report);
            }
        }
    }
}
