package dev.quorate.controller.liveness;

import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.IdleConnection;
import dev.quorate.node.protocol.IdleConnection.Event;
import dev.quorate.node.protocol.Network;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One controller's watch on one incarnation of a broker. It holds an idle connection to one of the broker's listeners.
 * The broker is <em>lost</em> if that connection ends, and the same address then accepts no new one.
 *
 * <p>A failure to connect means nothing by itself. A firewall or a name that only clients can use causes one, and so
 * does a paused broker, once waiting clients have filled its listener's backlog. The held connection rules all three out.
 */
final class ListenerWatch {
    /** A round trip between continents fits. */
    static final long CONNECT_TIMEOUT_MS = 300;

    /** A firewall that is put up later spares the connections that exist, so only a new one shows it. */
    static final long RENEWAL_MS = 30_000;

    /** Brokers that were first dialled together renew up to this much sooner, so that they do not stay together. */
    static final long RENEWAL_SPREAD_MS = 10_000;

    /** Longer than the held connection can outlast its host. */
    static final long SECOND_RENEWAL_AFTER_MS = 2 * 1_000 * IdleConnection.KEEPALIVE_SECONDS + 500;

    /** A loss that has not led to a fencing by then was no death, or is left to the session's time-out. */
    static final long LOSS_COUNTS_FOR_MS = 5_000;

    static final long MISTAKES_COUNT_FOR_MS = 3_600_000;

    private static final long SPREADING_PRIME = 6_173;
    private static final long FIRST_RETRY_MS = 50;
    private static final long LONGEST_RETRY_MS = 10_000;

    /** A dying process may close its listener last, and so accept once more. A proxy would go on for ever. */
    private static final int IMMEDIATE_RETRIES = 3;

    private static final long SHORT_LIFE_MS = 1_000;
    private static final long NEVER = Long.MIN_VALUE / 2;

    /**
     * The evidence.
     *
     * @param closedInOrder whether the broker's end closed the held connection, which a firewall can only break
     * @param refused whether the new connection was refused, and did not just go unanswered
     */
    record Loss(long sinceMs, boolean closedInOrder, boolean refused) {}

    private record Address(String host, int port) {}

    private final Network network;
    private final Lookups lookups;
    private final Loop loop;
    private final Clock clock;
    private final Runnable whenLost;
    private RegisterBrokerRecord broker;

    /** Where connections have been accepted. Null once they are not, and then the next failure is no evidence. */
    private @Nullable Address proven;

    private @Nullable IdleConnection held;
    private @Nullable IdleConnection attempt;
    private boolean resolving;
    private Loop.@Nullable Timer timer;
    private @Nullable Loss loss;
    private @Nullable Address lostAt;
    private int failures;
    private int addressesTried;
    private int shortLives;
    private long acceptedAtMs;
    private long closedInOrderAtMs = NEVER;
    private boolean closed;

    private boolean fencedWhileLost;
    private long lastMistakeMs = NEVER;
    private long distrustedUntilMs = Long.MIN_VALUE;

    ListenerWatch(
            RegisterBrokerRecord broker, Network network, Lookups lookups, Loop loop, Clock clock, Runnable whenLost) {
        this.lookups = lookups;
        this.broker = broker;
        this.network = network;
        this.loop = loop;
        this.clock = clock;
        this.whenLost = whenLost;
        connect();
    }

    RegisterBrokerRecord broker() {
        return broker;
    }

    /** Whether the broker's death would be noticed. */
    boolean isArmed() {
        return proven != null && clock.monotonicMs() >= distrustedUntilMs;
    }

    @Nullable
    Loss loss() {
        return loss != null && clock.monotonicMs() - loss.sinceMs() < LOSS_COUNTS_FOR_MS ? loss : null;
    }

    /** The leader has heard from the broker since. Kept, the loss would convict it before a successor had done so. */
    void dismissLoss() {
        loss = null;
    }

    /** Takes the newest registration of the same incarnation. */
    void update(RegisterBrokerRecord next) {
        boolean wasFenced = broker.fenced();
        broker = next;
        if (next.fenced() && !wasFenced) {
            fencedWhileLost = loss() != null;
            loss = null;
            disconnect();
        } else if (wasFenced && !next.fenced()) {
            if (fencedWhileLost) {
                countMistake();
            }
            failures = 0;
            addressesTried = 0;
            connect();
        }
    }

    /** The broker lived. Over a link that keeps failing, fencing it each time would move its leaders for nothing. */
    private void countMistake() {
        long nowMs = clock.monotonicMs();
        if (nowMs - lastMistakeMs < MISTAKES_COUNT_FOR_MS) {
            distrustedUntilMs = nowMs + MISTAKES_COUNT_FOR_MS;
            LoggerFactory.getLogger(ListenerWatch.class)
                    .warn(
                            "Broker {} has come back alive from two early fencings. For an hour, or until it restarts,"
                                    + " only the end of its session fences it. Check its network.",
                            broker.brokerId());
        }
        lastMistakeMs = nowMs;
    }

    void close() {
        closed = true;
        disconnect();
    }

    private void disconnect() {
        cancelTimer();
        proven = null;
        held = closing(held);
        attempt = closing(attempt);
    }

    private static @Nullable IdleConnection closing(@Nullable IdleConnection connection) {
        if (connection != null) {
            connection.close();
        }
        return null;
    }

    private void connect() {
        cancelTimer();
        if (closed || broker.fenced() || resolving || attempt != null) {
            return;
        }
        if (proven != null) {
            // Not the name: that may lead elsewhere by now, or nowhere, and say nothing of the process that was here.
            dial(proven);
            return;
        }
        List<Endpoint> listeners = new ArrayList<>(broker.endpoints());
        listeners.removeIf(listener -> listener.port() == 0 || listener.host().isEmpty());
        if (listeners.isEmpty()) {
            return;
        }
        Endpoint listener = listeners.get(addressesTried % listeners.size());
        int round = addressesTried++ / listeners.size();
        resolving = true;
        lookups.resolve(listener.host(), addresses -> {
            resolving = false;
            if (closed || broker.fenced()) {
                return;
            }
            if (addresses.isEmpty()) {
                retryLater();
            } else {
                dial(new Address(addresses.get(round % addresses.size()), listener.port()));
            }
        });
    }

    private void dial(Address address) {
        Consumer<Event> events = event -> {
            switch (event) {
                case ACCEPTED -> onAccepted(address);
                case REFUSED, UNANSWERED -> onFailed(address, event == Event.REFUSED);
                case CLOSED, BROKEN -> onEnded(event == Event.CLOSED);
            }
        };
        attempt = network.connectIdle(address.host(), address.port(), CONNECT_TIMEOUT_MS, events);
    }

    private void onAccepted(Address address) {
        closing(held);
        held = attempt;
        attempt = null;
        proven = address;
        // Another of its listeners may be a load balancer's, which accepts for a dead broker too.
        if (address.equals(lostAt)) {
            loss = null;
        }
        failures = 0;
        addressesTried = 0;
        acceptedAtMs = clock.monotonicMs();
        connectAfter(RENEWAL_MS - Math.floorMod(broker.brokerId() * SPREADING_PRIME, RENEWAL_SPREAD_MS));
    }

    private void onEnded(boolean inOrder) {
        if (inOrder) {
            closedInOrderAtMs = clock.monotonicMs();
        }
        held = closing(held);
        shortLives = clock.monotonicMs() - acceptedAtMs < SHORT_LIFE_MS ? shortLives + 1 : 0;
        if (shortLives <= IMMEDIATE_RETRIES) {
            connect();
        } else {
            connectAfter(backoffMs(shortLives - IMMEDIATE_RETRIES));
        }
    }

    private void onFailed(Address address, boolean refused) {
        attempt = closing(attempt);
        if (held != null && proven != null && failures == 0) {
            // The host may just have vanished, in which case the held connection is about to end.
            failures++;
            connectAfter(SECOND_RENEWAL_AFTER_MS);
            return;
        }
        // While the held connection lasts, the process lives, and it is the probe that has stopped working.
        boolean lost = held == null && isArmed();
        proven = null;
        retryLater();
        if (lost) {
            long nowMs = clock.monotonicMs();
            loss = new Loss(nowMs, nowMs - closedInOrderAtMs < SHORT_LIFE_MS, refused);
            lostAt = address;
            whenLost.run();
        }
    }

    private void retryLater() {
        connectAfter(backoffMs(failures++));
    }

    private static long backoffMs(int doublings) {
        return Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS << Math.min(doublings, Byte.SIZE));
    }

    private void connectAfter(long delayMs) {
        cancelTimer();
        timer = loop.schedule(delayMs, this::connect);
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }
}
