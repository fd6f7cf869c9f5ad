package dev.quorate.observer;

import dev.quorate.node.foundation.loop.Loop;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes sure that whatever the application waits for ends: with its result, in time, or with the node. */
final class Waits {
    private final Loop timers;
    private final CompletableFuture<Void> termination = new CompletableFuture<>();
    private final Set<Consumer<ObserverException>> pending = ConcurrentHashMap.newKeySet();
    private volatile @Nullable ObserverException stopped;

    Waits(Loop timers) {
        this.timers = timers;
    }

    CompletableFuture<Void> termination() {
        return termination;
    }

    <T> CompletableFuture<T> limit(CompletableFuture<T> work, long timeoutMs, Supplier<String> whyLate) {
        var result = new CompletableFuture<T>();
        Consumer<ObserverException> abort = result::completeExceptionally;
        pending.add(abort);
        ObserverException cause = stopped;
        if (cause != null) {
            pending.remove(abort);
            return CompletableFuture.failedFuture(cause);
        }
        Loop.Timer timer = timers.schedule(
                Math.max(0, timeoutMs), () -> result.completeExceptionally(new ObserverException(whyLate.get())));
        result.whenComplete((value, failure) -> {
            timer.cancel();
            pending.remove(abort);
        });
        work.whenComplete((value, failure) -> settle(result, value, failure));
        return result;
    }

    /** @param failure null if the node was closed */
    void onTermination(@Nullable Throwable failure) {
        ObserverException cause = failure == null
                ? new ObserverException("This observer has been closed. Open another.")
                : ObserverException.of(failure);
        stopped = cause;
        pending.forEach(abort -> abort.accept(cause));
        if (failure == null) {
            termination.complete(null);
        } else {
            termination.completeExceptionally(cause);
        }
    }

    /** The application's continuations may block, so they never run on the node's own threads. */
    static <T> CompletableFuture<T> handOut(CompletableFuture<T> internal) {
        var external = new CompletableFuture<T>();
        internal.whenCompleteAsync((value, failure) -> settle(external, value, failure));
        return external;
    }

    static <T> T await(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw ObserverException.of(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ObserverException("The thread was interrupted while it waited for the controllers.", e);
        }
    }

    private static <T> void settle(CompletableFuture<T> future, T value, @Nullable Throwable failure) {
        if (failure == null) {
            future.complete(value);
        } else {
            future.completeExceptionally(ObserverException.of(failure));
        }
    }
}
