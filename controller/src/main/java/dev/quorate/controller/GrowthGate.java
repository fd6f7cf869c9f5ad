package dev.quorate.controller;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.Origin;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Trait;
import dev.quorate.node.role.HeapReport;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Replica;
import java.util.function.Function;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Refuses the requests that would grow the metadata past what the voter with the least heap admits. It judges the image
 * that a request would leave, so it needs to know nothing of what the request means, and passes any that adds nothing.
 */
final class GrowthGate implements Replica.Gate {
    private static final int REGISTRATIONS_SHARE = 32;
    private static final long LOG_PAUSE_MS = 60_000;
    private static final Logger LOG = LoggerFactory.getLogger(GrowthGate.class);

    private final Function<MetadataImage, HeapReport> reports;
    private final Router router;
    private final Clock clock;
    private long quietUntilMs = Long.MIN_VALUE;

    GrowthGate(Function<MetadataImage, HeapReport> reports, Router router, Clock clock) {
        this.router = router;
        this.reports = reports;
        this.clock = clock;
    }

    @Override
    public boolean mayRefuse(MetadataImage image) {
        return reports.apply(image).isNearlyFull();
    }

    @Override
    public void admit(Origin origin, MetadataImage before, MetadataImage after) {
        if (router.serves(origin.apiKey(), Trait.REGISTRATION)) {
            admitRegistration(before, after);
        } else if (after.heapBytes() > before.heapBytes()
                && !router.serves(origin.apiKey(), Trait.ADMITTED_WHEN_FULL)) {
            HeapReport report = reports.apply(after);
            if (report.isOverLimit()) {
                throw refusal("The request would grow the cluster's metadata past " + report.limit()
                        + ". Nothing was changed. " + report.remedy());
            }
        }
    }

    private void admitRegistration(MetadataImage before, MetadataImage after) {
        // Judged by the heaps from before, or a controller could not even say that its own is too small.
        HeapReport report = reports.apply(before);
        long limit = report.heap().heapBytes() / REGISTRATIONS_SHARE;
        if (after.registrationBytes() > Math.max(limit, before.registrationBytes())) {
            throw refusal(
                    "The registrations of brokers and controllers would take more than the " + HeapRule.inMib(limit)
                            + " that node " + report.nodeId()
                            + "'s heap admits for them. Unregister the nodes that are gone, or"
                            + " give the controllers a larger heap.");
        }
    }

    /** Some replies have no room for a message. */
    private PolicyViolationException refusal(String message) {
        long nowMs = clock.monotonicMs();
        if (nowMs >= quietUntilMs) {
            quietUntilMs = nowMs + LOG_PAUSE_MS;
            LOG.warn("Refusing growth. {}", message);
        }
        return new PolicyViolationException(message);
    }
}
