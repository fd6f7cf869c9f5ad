package dev.quorate.zookeeper;

import dev.quorate.image.MetadataImage;
import java.util.List;
import java.util.Optional;

/**
 * What ZooKeeper held, and how far that can be relied on.
 *
 * @param wasMigrated whether KRaft controllers have taken over from ZooKeeper, or begun to
 */
public record ZooKeeperCluster(
        String id,
        MetadataImage image,
        List<String> topicsWithoutId,
        List<String> registeredBrokers,
        boolean wasMigrated,
        boolean changedWhileRead) {

    /** Why this is not the cluster's last state, if it may not be. */
    public Optional<String> whyNotFinal() {
        if (!registeredBrokers.isEmpty()) {
            return Optional.of("The brokers " + registeredBrokers + " are registered. Stop every broker before the"
                    + " import; one that was killed stays registered until its session ends.");
        }
        return changedWhileRead
                ? Optional.of("ZooKeeper changed while it was read. Stop whatever writes to it, and try again.")
                : Optional.empty();
    }
}
