package dev.quorate.controller.quota;

import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;

/** One request's account with the mutation quota. */
public sealed interface MutationMeter {
    MutationMeter UNLIMITED = new Unlimited();

    /**
     * Pays for creating or deleting this many partitions.
     *
     * @throws ThrottlingQuotaExceededException if the client must wait first; nothing is then charged
     */
    void charge(int permits);

    /** How long the reply tells the client to wait. */
    int throttleTimeMs();

    /** For a caller with no quota. */
    record Unlimited() implements MutationMeter {
        @Override
        public void charge(int permits) {}

        @Override
        public int throttleTimeMs() {
            return 0;
        }
    }

    /** Refuses a client that is in debt, and only then tells it to wait. */
    final class Strict implements MutationMeter {
        private final TokenBucket bucket;
        private int throttleTimeMs;

        Strict(TokenBucket bucket) {
            this.bucket = bucket;
        }

        @Override
        public void charge(int permits) {
            if (bucket.isInDebt()) {
                throttleTimeMs = bucket.msUntilOutOfDebt();
                throw new ThrottlingQuotaExceededException(
                        throttleTimeMs,
                        "This client is over its " + MutationQuota.KEY + ". Try again in " + throttleTimeMs + " ms.");
            }
            bucket.take(permits);
        }

        @Override
        public int throttleTimeMs() {
            return throttleTimeMs;
        }
    }

    /** For clients too old to understand a refusal. */
    final class Lenient implements MutationMeter {
        private final TokenBucket bucket;

        Lenient(TokenBucket bucket) {
            this.bucket = bucket;
        }

        @Override
        public void charge(int permits) {
            bucket.take(permits);
        }

        @Override
        public int throttleTimeMs() {
            return bucket.msUntilOutOfDebt();
        }
    }
}
