package dev.quorate.node.transport;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The memory of large requests, under one cap. Half-read requests could fill the cap between them and wait for one
 * another for ever, so one request at a time may go past it. The total is thus at most the cap plus one frame.
 *
 * <p>Beside that there is a reserve for brokers, so that clients' uploads cannot hold up a large ISR change.
 */
final class RequestMemory {
    /** One connection's part. */
    final class Account {
        private final Runnable tryAgain;
        private long held;
        private long heldOfReserve;

        private Account(Runnable tryAgain) {
            this.tryAgain = tryAgain;
        }

        /** After a refusal, the account is told when to try again. */
        boolean take(int bytes) {
            if (used + bytes > cap && overdrawn != this) {
                if (overdrawn != null) {
                    waiting.add(this);
                    return false;
                }
                overdrawn = this;
            }
            waiting.remove(this);
            used += bytes;
            held += bytes;
            return true;
        }

        /** For a broker's request. */
        boolean takeUrgently(int bytes) {
            if (reserveUsed + bytes > cap / RESERVE_DIVISOR) {
                return take(bytes);
            }
            waiting.remove(this);
            reserveUsed += bytes;
            heldOfReserve += bytes;
            return true;
        }

        boolean holdsMemory() {
            return held + heldOfReserve > 0;
        }

        void release() {
            waiting.remove(this);
            reserveUsed -= heldOfReserve;
            heldOfReserve = 0;
            if (held == 0) {
                return;
            }
            used -= held;
            held = 0;
            if (overdrawn == this) {
                overdrawn = null;
            }
            for (Account account : waiting) {
                loop.execute(account.tryAgain);
            }
        }
    }

    private static final int RESERVE_DIVISOR = 8;

    private final long cap;
    private final Executor loop;
    private final Set<Account> waiting = new LinkedHashSet<>();
    private @Nullable Account overdrawn;
    private long used;
    private long reserveUsed;

    RequestMemory(long cap, Executor loop) {
        this.cap = cap;
        this.loop = loop;
    }

    Account open(Runnable tryAgain) {
        return new Account(tryAgain);
    }

    boolean isContended() {
        return !waiting.isEmpty();
    }
}
