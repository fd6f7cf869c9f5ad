package dev.quorate.node.protocol.leader;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.FairQueue;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Network;
import dev.quorate.node.protocol.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to the active controller, and again to its successor, until one answers or the time is up. Any thread
 * may call it; its state lives on the Raft loop, where connections report.
 */
public final class LeaderChannel {
    private static final long FIRST_BACKOFF_MS = 5;
    private static final long MAX_BACKOFF_MS = 500;
    /** A new leader is active within moments. If refusals last longer, its name may have led to another node. */
    private static final long REDIAL_AT_BACKOFF_MS = 80;

    private final Loop loop;
    private final Clock clock;
    private final Network network;
    private final Map<TrafficClass, Pool> pools = new EnumMap<>(TrafficClass.class);
    private final List<Runnable> leaderListeners = new ArrayList<>();
    private @Nullable ActiveController leader;
    private boolean closed;

    public LeaderChannel(Loop raftLoop, Clock clock, Network network) {
        this.loop = raftLoop;
        this.clock = clock;
        this.network = network;
        for (TrafficClass trafficClass : TrafficClass.values()) {
            pools.put(trafficClass, new Pool(trafficClass));
        }
    }

    /** Reports a change of leadership; null while there is no leader. */
    public void follow(@Nullable ActiveController next) {
        loop.execute(() -> {
            ActiveController previous = leader;
            leader = next;
            // Between leaders, requests in flight stay: the old leader may still answer them.
            if (next != null && !next.isSameAs(previous)) {
                for (Pool pool : pools.values()) {
                    pool.redirectTo(next);
                }
                for (Runnable listener : leaderListeners) {
                    listener.run();
                }
            }
        });
    }

    /** Runs the listener on the Raft loop whenever a leader has been found. */
    public void whenLeaderFound(Runnable listener) {
        loop.execute(() -> leaderListeners.add(listener));
    }

    /** Reports exactly one outcome, on the Raft loop: the active controller's answer, or why there was none in time. */
    public <Q extends ApiMessage, R extends ApiMessage> void send(
            TrafficClass trafficClass, LeaderRequest<Q, R> request, Consumer<Outcome<R>> whenDone) {
        send(trafficClass, Sender.THIS_NODE, request, whenDone);
    }

    /** While the traffic class is full, senders take turns by the time for which they have held its connections. */
    public <Q extends ApiMessage, R extends ApiMessage> void send(
            TrafficClass trafficClass, Sender sender, LeaderRequest<Q, R> request, Consumer<Outcome<R>> whenDone) {
        loop.execute(() ->
                new Exchange<>(Objects.requireNonNull(pools.get(trafficClass)), sender, request, whenDone).start());
    }

    /** Fails whatever is outstanding or sent later. */
    public void close() {
        loop.execute(() -> {
            closed = true;
            for (Pool pool : pools.values()) {
                pool.close();
            }
        });
    }

    /** One traffic class's connections to one leader, and the requests that have not been answered. */
    private final class Pool {
        private final TrafficClass trafficClass;
        private final Deque<Connection> idle = new ArrayDeque<>();
        private final Set<Exchange<?, ?>> outstanding = new LinkedHashSet<>();
        private final FairQueue<Exchange<?, ?>> ready = new FairQueue<>();
        private @Nullable ActiveController connectedTo;
        private int busy;

        Pool(TrafficClass trafficClass) {
            this.trafficClass = trafficClass;
        }

        void redirectTo(ActiveController next) {
            if (!next.isSameAs(connectedTo)) {
                connectedTo = next;
                closeIdle();

                // A frozen leader never answers, so waiting for the attempts in flight could take the whole deadline.
                for (Exchange<?, ?> exchange : outstanding) {
                    exchange.abandonAttempt();
                    exchange.queue();
                }
            }
            dispatch();
        }

        void dispatch() {
            ActiveController target = leader;
            while (target != null && !ready.isEmpty() && busy < trafficClass.maxConnections()) {
                Exchange<?, ?> next = Objects.requireNonNull(ready.poll()).item();
                if (!next.failIfSenderLeft()) {
                    busy++;
                    next.attempt(idle.isEmpty() ? network.connect(target.host(), target.port()) : idle.pop());
                }
            }
        }

        void close() {
            closeIdle();
            for (Exchange<?, ?> exchange : List.copyOf(outstanding)) {
                exchange.failAsClosed();
            }
        }

        private void closeIdle() {
            while (!idle.isEmpty()) {
                idle.pop().close();
            }
        }
    }

    /** One request through all of its attempts. */
    private final class Exchange<Q extends ApiMessage, R extends ApiMessage> {
        private final Pool pool;
        private final Sender sender;
        private final LeaderRequest<Q, R> request;
        private final Consumer<Outcome<R>> whenDone;
        private final long deadlineMs;
        private Loop.@Nullable Timer expiry;
        private Loop.@Nullable Timer retry;
        private @Nullable Connection carrier;
        private FairQueue<Exchange<?, ?>>.@Nullable Ticket ticket;
        private long sentNanos;
        private long backoffMs = FIRST_BACKOFF_MS;
        private String obstacle = "no controller is known to be active";

        Exchange(Pool pool, Sender sender, LeaderRequest<Q, R> request, Consumer<Outcome<R>> whenDone) {
            this.pool = pool;
            this.sender = sender;
            this.request = request;
            this.whenDone = whenDone;
            this.deadlineMs = clock.monotonicMs() + request.timeoutMs();
        }

        void start() {
            if (closed) {
                failAsClosed();
                return;
            }
            expiry = loop.schedule(request.timeoutMs(), () -> {
                finish(new Outcome.Failed<>(Outcome.Cause.TIMED_OUT, obstacle));
                pool.dispatch();
            });
            if (leader != null) {
                obstacle = "earlier requests kept every connection to the active controller busy";
            }
            pool.outstanding.add(this);
            queue();
            pool.dispatch();
        }

        void queue() {
            ticket = pool.ready.add(sender.share(), this);
        }

        private void leaveQueue() {
            if (ticket != null) {
                ticket.finish(carrier == null ? 0 : clock.monotonicNanos() - sentNanos);
            }
        }

        boolean failIfSenderLeft() {
            boolean left = sender.hasLeft().getAsBoolean();
            if (left) {
                finish(new Outcome.Failed<>(Outcome.Cause.RESET, "its client has left"));
            }
            return left;
        }

        // A connection is the attempt's identity: an abandoned one is closed and never used again.
        @SuppressWarnings("ReferenceEquality")
        void attempt(Connection connection) {
            carrier = connection;
            sentNanos = clock.monotonicNanos();
            obstacle = "the active controller did not answer";
            long remainingMs = Math.max(1, deadlineMs - clock.monotonicMs());
            connection.send(request.api(), request.body(), remainingMs, outcome -> {
                if (carrier == connection) {
                    leaveQueue();
                    carrier = null;
                    pool.busy--;
                    if (backoffMs >= REDIAL_AT_BACKOFF_MS && isMisdirected(outcome)) {
                        connection.reject();
                    } else {
                        pool.idle.push(connection);
                    }
                    settle(outcome);
                    pool.dispatch();
                }
            });
        }

        private boolean isMisdirected(Outcome<R> outcome) {
            return outcome instanceof Outcome.Answered<R> answered && request.wasMisdirected(answered.response());
        }

        private void settle(Outcome<R> outcome) {
            if (isMisdirected(outcome)) {
                retryLater("the last known leader says that it is not the active controller");
            } else if (outcome instanceof Outcome.Failed<R> failed && isTransient(failed.cause())) {
                retryLater(failed.detail());
            } else {
                finish(outcome);
            }
        }

        private void retryLater(String reason) {
            obstacle = reason;
            retry = loop.schedule(backoffMs, () -> {
                queue();
                pool.dispatch();
            });
            backoffMs = Math.min(MAX_BACKOFF_MS, backoffMs * 2);
        }

        void abandonAttempt() {
            leaveQueue();
            backoffMs = FIRST_BACKOFF_MS;
            if (retry != null) {
                retry.cancel();
            }
            if (carrier != null) {
                carrier.close();
                carrier = null;
                pool.busy--;
            }
        }

        void failAsClosed() {
            finish(new Outcome.Failed<>(Outcome.Cause.RESET, "this node is stopping"));
        }

        private void finish(Outcome<R> outcome) {
            abandonAttempt();
            if (expiry != null) {
                expiry.cancel();
            }
            pool.outstanding.remove(this);

            whenDone.accept(outcome);
        }
    }

    private static boolean isTransient(Outcome.Cause cause) {
        return cause != Outcome.Cause.UNSUPPORTED_VERSION && cause != Outcome.Cause.AUTHENTICATION_FAILED;
    }
}
