package dev.quorate.controller.decision;

import org.apache.kafka.common.errors.PolicyViolationException;

/** Bounds the requests that take effect as a whole. Kafka's limit is the same. */
public final class RecordLimit {
    public static final int MAX_RECORDS = 10_000;

    private RecordLimit() {}

    public static void check(long records) {
        if (records > MAX_RECORDS) {
            throw new PolicyViolationException("The request needs at least " + records + " metadata records, and the"
                    + " limit is " + MAX_RECORDS + ": one for each topic, partition and config that it changes."
                    + " Nothing was changed. Split the request, and grow a large topic by adding partitions.");
        }
    }
}
