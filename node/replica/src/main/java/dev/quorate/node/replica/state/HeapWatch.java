package dev.quorate.node.replica.state;

import dev.quorate.image.Controllers;
import dev.quorate.image.MetadataImage;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapReport;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Replica;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns in the log when the metadata nears the limit that the heap sets. */
public final class HeapWatch implements Replica.Listener {
    /** A smaller change is not worth a look, and would make a cluster that hovers at the threshold fill the log. */
    private static final long NOTABLE_BYTES = 256 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(HeapWatch.class);

    private final Node node;
    private long lastBytes;
    private @Nullable Controllers lastControllers;
    private boolean warned;

    public HeapWatch(Node node) {
        this.node = node;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Images share what has not changed.
    public void onCommitted(Committed committed, boolean skippedHistory) {
        MetadataImage image = committed.image();
        if (Math.abs(image.heapBytes() - lastBytes) < NOTABLE_BYTES && image.controllers() == lastControllers) {
            return;
        }
        lastBytes = image.heapBytes();
        lastControllers = image.controllers();
        HeapReport report = HeapReport.of(node, image);
        if (report.isNearlyFull() && !warned) {
            LOG.warn(
                    "{} Past that limit {}. {}",
                    report.describe(),
                    node.settings().roles().isController()
                            ? "a voter's heap stops the cluster from growing"
                            : "this node may run out of memory",
                    report.remedy());
        } else if (warned && !report.isNearlyFull()) {
            LOG.info("The heap has room again. {}", report.describe());
        }
        warned = report.isNearlyFull();
    }
}
