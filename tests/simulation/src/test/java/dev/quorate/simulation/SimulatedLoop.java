package dev.quorate.simulation;

import dev.quorate.node.foundation.loop.Loop;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;

/** One thread of a simulated process. Each time that it is woken, it takes a random while to get going. */
final class SimulatedLoop implements Loop {
    private final World world;
    private final SimulatedProcess process;
    private final LongSupplier wakeUpMicros;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private boolean awake;

    SimulatedLoop(World world, SimulatedProcess process, LongSupplier wakeUpMicros) {
        this.world = world;
        this.process = process;
        this.wakeUpMicros = wakeUpMicros;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        wake();
    }

    @Override
    public void executeHereIfIdle(Runnable task) {
        // On real threads it is a race whether the loop is idle.
        if (awake || !tasks.isEmpty() || wakeUpMicros.getAsLong() > World.MS / 2) {
            execute(task);
            return;
        }
        awake = true;
        process.run(task);
        awake = false;
        wake();
    }

    @Override
    public Timer schedule(long delayMs, Runnable task) {
        AtomicBoolean cancelled = new AtomicBoolean();
        // A deadline of "never" arrives as a delay that would overflow.
        world.after(Math.min(delayMs, Integer.MAX_VALUE) * World.MS, () -> {
            if (!cancelled.get()) {
                execute(() -> {
                    if (!cancelled.get()) {
                        task.run();
                    }
                });
            }
        });
        return () -> cancelled.set(true);
    }

    void wake() {
        if (!awake && !tasks.isEmpty() && process.isRunnable()) {
            awake = true;
            world.after(wakeUpMicros.getAsLong(), this::drain);
        }
    }

    private void drain() {
        for (int i = 0; i < 1000 && process.isRunnable() && !tasks.isEmpty(); i++) {
            if (this == process.raftLoop) {
                process.runOnRaftLoop(tasks.remove());
            } else {
                process.run(tasks.remove());
            }
        }
        awake = false;
        wake();
    }
}
