package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.Outcome.Cause;
import dev.quorate.node.protocol.api.Api;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** The requests that wait for one peer, and the socket, made when needed, that carries them. State belongs to the loop. */
final class OutboundConnection implements Connection, PeerSocket.Owner {
    private record Pending<Q extends ApiMessage, R extends ApiMessage>(
            Api<Q, R> api, Versioned<Q> request, long timeoutMs, long deadlineMs, Consumer<Outcome<R>> whenDone) {}

    private static final long NOT_RECEIVING = Long.MIN_VALUE;
    private static final long PROGRESS_INTERVAL_MS = 50;

    private final Dialer dialer;
    private final NettyLoop loop;
    private final HostPort peer;
    private final String dialled;
    private final Deque<Pending<?, ?>> queue = new ArrayDeque<>();
    private final Deque<InetAddress> untriedAddresses = new ArrayDeque<>();
    private @Nullable Pending<?, ?> inFlight;
    private @Nullable PeerSocket socket;
    private boolean resolving;
    private boolean closed;
    private volatile Runnable progressListener = () -> {};
    /** When part of the response to the request in flight last came. */
    private long receivingAtMs = NOT_RECEIVING;

    private long reportProgressAtMs;
    private Loop.@Nullable Timer timer;
    private long timerDueMs = Long.MAX_VALUE;

    /** {@code dialled} is the peer's host, or one of its IP addresses. */
    OutboundConnection(Dialer dialer, HostPort peer, String dialled) {
        this.dialled = dialled;
        this.dialer = dialer;
        this.loop = dialer.loop;
        this.peer = peer;
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void send(
            Api<Q, R> api, Versioned<Q> request, long timeoutMs, Consumer<Outcome<R>> whenDone) {
        long deadlineMs = Clock.SYSTEM.monotonicMs() + Math.min(timeoutMs, Integer.MAX_VALUE);
        var pending = new Pending<>(api, request, timeoutMs, deadlineMs, whenDone);
        if (loop.isCurrent()) {
            enqueue(pending);
        } else {
            loop.execute(() -> enqueue(pending));
        }
    }

    private void enqueue(Pending<?, ?> pending) {
        if (closed) {
            fail(pending, Cause.RESET, closedDetail());
            return;
        }
        queue.add(pending);
        wakeBy(pending.deadlineMs());
        advance();
    }

    private void advance() {
        if (socket != null && !queue.isEmpty()) {
            socket.renewLoginIfDue();
        }
        while (inFlight == null && !queue.isEmpty() && socket != null && socket.isReady()) {
            transmit(socket, queue.remove());
        }
        if (socket == null && !resolving && !queue.isEmpty()) {
            resolving = true;
            dialer.resolve(dialled).whenComplete((addresses, failure) -> loop.execute(() -> onResolved(addresses)));
        }
    }

    private void onResolved(@Nullable List<InetAddress> addresses) {
        resolving = false;
        if (addresses == null) {
            failAll(Cause.UNREACHABLE, "The name " + peer.host() + " does not resolve.");
        } else if (!queue.isEmpty()) {
            untriedAddresses.addAll(dialer.inTurn(peer, addresses));
            socket = new PeerSocket(dialer, peer, untriedAddresses.remove(), this);
        }
    }

    private <Q extends ApiMessage, R extends ApiMessage> void transmit(PeerSocket ready, Pending<Q, R> pending) {
        short version = ready.versionOf(pending.api());
        Q request = version < 0 ? null : pending.request().at(version);
        if (request == null) {
            fail(pending, Cause.UNSUPPORTED_VERSION, unsupported(pending));
            return;
        }
        inFlight = pending;
        receivingAtMs = NOT_RECEIVING;
        try {
            ready.exchange(pending.api(), version, request, response -> {
                inFlight = null;
                loop.runGuarded(() -> pending.whenDone().accept(new Outcome.Answered<>(response, version)));
                if (!queue.isEmpty()) {
                    loop.runGuarded(this::advance);
                }
            });
        } catch (RuntimeException unencodable) {
            inFlight = null;
            fail(pending, Cause.UNSUPPORTED_VERSION, unsupported(pending) + " " + unencodable.getMessage());
        }
    }

    private String unsupported(Pending<?, ?> pending) {
        return peer + " has no version of " + pending.api().name() + " that can carry this request.";
    }

    @Override
    public void onReady() {
        untriedAddresses.clear();
        loop.runGuarded(this::advance);
    }

    @Override
    public void whileReceiving(Runnable listener) {
        progressListener = listener;
    }

    @Override
    public void onPartialResponse() {
        if (inFlight == null) {
            return;
        }
        long now = Clock.SYSTEM.monotonicMs();
        if (receivingAtMs == NOT_RECEIVING) {
            // On a fast link the rest follows at once, and nobody need hear of it.
            reportProgressAtMs = now + PROGRESS_INTERVAL_MS;
        }
        receivingAtMs = now;
        if (now >= reportProgressAtMs) {
            reportProgressAtMs = now + PROGRESS_INTERVAL_MS;
            loop.runGuarded(progressListener);
        }
    }

    /** What has not been sent waits for another socket if this one had carried a request, and else shares its fate. */
    @Override
    public void onFailure(Cause cause, String detail) {
        socket = null;
        if (!untriedAddresses.isEmpty() && (cause == Cause.REFUSED || cause == Cause.UNREACHABLE)) {
            socket = new PeerSocket(dialer, peer, untriedAddresses.remove(), this);
            return;
        }
        untriedAddresses.clear();
        if (inFlight == null) {
            failAll(cause, detail);
        } else {
            fail(inFlight, cause, detail);
            inFlight = null;
            advance();
        }
    }

    /** The timer is left alone when a reply comes, so a busy connection sets one timer for each time-out period. */
    private void wakeBy(long deadlineMs) {
        if (deadlineMs < timerDueMs) {
            cancelTimer();
            timerDueMs = deadlineMs;
            timer = loop.schedule(deadlineMs - Clock.SYSTEM.monotonicMs(), this::expire);
        }
    }

    private void expire() {
        timer = null;
        timerDueMs = Long.MAX_VALUE;
        long now = Clock.SYSTEM.monotonicMs();
        for (Iterator<Pending<?, ?>> waiting = queue.iterator(); waiting.hasNext(); ) {
            if (hasExpired(waiting.next(), NOT_RECEIVING, now)) {
                waiting.remove();
            }
        }
        if (inFlight != null && hasExpired(inFlight, receivingAtMs, now)) {
            inFlight = null;
            dropSocket();
        } else if (inFlight == null && queue.isEmpty() && socket != null && !socket.isConnected()) {
            // A handshake is left to finish: it may well take longer than one of Raft's time-outs.
            giveUpAddress();
            dropSocket();
        }
        advance();
    }

    /** Fails the request if its time is up, and otherwise makes sure that it is looked at again. */
    private boolean hasExpired(Pending<?, ?> pending, long lastByteMs, long now) {
        long deadlineMs = Math.max(pending.deadlineMs(), lastByteMs + Math.min(pending.timeoutMs(), Integer.MAX_VALUE));
        if (deadlineMs > now) {
            wakeBy(deadlineMs);
            return false;
        }
        fail(
                pending,
                Cause.TIMED_OUT,
                peer + " did not answer " + pending.api().name() + " within " + pending.timeoutMs() + " ms.");
        return true;
    }

    @Override
    public void close() {
        loop.execute(() -> {
            closed = true;
            cancelTimer();
            dropSocket();
            failAll(Cause.RESET, closedDetail());
        });
    }

    @Override
    public void reject() {
        loop.execute(this::giveUpAddress);
        close();
    }

    private void giveUpAddress() {
        if (socket != null) {
            dialer.giveUp(peer, socket.address());
        }
    }

    private String closedDetail() {
        return "The connection to " + peer + " was closed.";
    }

    private void dropSocket() {
        untriedAddresses.clear();
        if (socket != null) {
            socket.close();
            socket = null;
        }
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    private void failAll(Cause cause, String detail) {
        if (inFlight != null) {
            fail(inFlight, cause, detail);
            inFlight = null;
        }
        while (!queue.isEmpty()) {
            fail(queue.remove(), cause, detail);
        }
    }

    private <R extends ApiMessage> void fail(Pending<?, R> pending, Cause cause, String detail) {
        loop.execute(() -> pending.whenDone().accept(new Outcome.Failed<>(cause, detail)));
    }
}
