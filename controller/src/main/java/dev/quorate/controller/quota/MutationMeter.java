package dev.quorate.controller.quota;

import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;
import org.jspecify.annotations.Nullable;

/** One request's account with the mutation quota. */
public final class MutationMeter {
    /** For a caller with no quota. */
    static final MutationMeter UNLIMITED = new MutationMeter(null, false);

    private final @Nullable TokenBucket bucket;
    private final boolean strict;
    private int refusedForMs;

    /**
     * A strict meter refuses a client that is in debt, and only then tells it to wait. A client that is too old to
     * understand a refusal is only told to wait.
     */
    MutationMeter(@Nullable TokenBucket bucket, boolean strict) {
        this.bucket = bucket;
        this.strict = strict;
    }

    /**
     * Pays for creating or deleting this many partitions.
     *
     * @throws ThrottlingQuotaExceededException if the client must wait first; nothing is then charged
     */
    public void charge(int permits) {
        if (bucket == null) {
            return;
        }
        if (strict && bucket.isInDebt()) {
            refusedForMs = bucket.msUntilOutOfDebt();
            throw new ThrottlingQuotaExceededException(
                    refusedForMs,
                    "This client is over its " + MutationQuota.KEY + ". Try again in " + refusedForMs + " ms.");
        }
        bucket.take(permits);
    }

    /** How long the reply tells the client to wait. */
    public int throttleTimeMs() {
        return bucket == null || strict ? refusedForMs : bucket.msUntilOutOfDebt();
    }
}
