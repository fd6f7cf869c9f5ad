package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.foundation.loop.Turns;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.util.Timer;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.RejectedExecutionHandlers;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One Netty event loop, which runs a node's tasks between its sockets' events. */
final class NettyLoop implements Loop, AutoCloseable {
    /** Tasks that keep queueing more must not keep the loop from its sockets for longer than this. */
    private static final long TASK_QUANTUM_MS = 2;

    private static final long CLOSE_WAIT_SECONDS = 10;

    private final Transport transport;
    private final EventLoop eventLoop;
    private final Consumer<Throwable> onFault;
    private final Turns turns;
    private long looksAtSockets;

    NettyLoop(String name, Transport transport, Consumer<Throwable> onFault) {
        this.transport = transport;
        this.onFault = onFault;
        turns = new Turns(name, Clock.SYSTEM);
        ThreadFactory threads = new DefaultThreadFactory(name, /* daemon= */ true);
        eventLoop =
                new SingleThreadIoEventLoop(
                        null,
                        threads,
                        transport.ioHandlers(),
                        Integer.MAX_VALUE,
                        RejectedExecutionHandlers.reject(),
                        TASK_QUANTUM_MS) {
                    @Override
                    protected int runIo() {
                        looksAtSockets++;
                        return super.runIo();
                    }
                };
    }

    /** For the loop's own thread only. */
    long looksAtSockets() {
        return looksAtSockets;
    }

    Transport transport() {
        return transport;
    }

    EventLoop eventLoop() {
        return eventLoop;
    }

    boolean isCurrent() {
        return eventLoop.inEventLoop();
    }

    @Override
    public void execute(Runnable task) {
        try {
            eventLoop.execute(() -> runGuarded(task));
        } catch (RejectedExecutionException closed) {
            // Work for a node that has stopped is dropped.
        }
    }

    @Override
    public Timer schedule(long delayMs, Runnable task) {
        try {
            Future<?> scheduled = eventLoop.schedule(() -> runGuarded(task), delayMs, TimeUnit.MILLISECONDS);
            return () -> scheduled.cancel(false);
        } catch (RejectedExecutionException closed) {
            return () -> {};
        }
    }

    @Override
    public Turns turns() {
        return turns;
    }

    void runGuarded(Runnable task) {
        turns.begin(task);
        try {
            task.run();
        } catch (RuntimeException | Error fault) {
            fail(fault);
        } finally {
            turns.end();
        }
    }

    void fail(Throwable fault) {
        onFault.accept(fault);
    }

    /** Runs the tasks already queued, so that their replies go out, and then closes every socket. */
    @Override
    public void close() {
        execute(() -> eventLoop.shutdownGracefully(0, 0, TimeUnit.SECONDS));
        if (!isCurrent()) {
            eventLoop.terminationFuture().awaitUninterruptibly(CLOSE_WAIT_SECONDS, TimeUnit.SECONDS);
        }
    }
}
