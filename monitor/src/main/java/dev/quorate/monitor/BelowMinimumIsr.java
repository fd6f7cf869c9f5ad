package dev.quorate.monitor;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.PartitionVisitor;
import dev.quorate.image.Topic;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import org.jspecify.annotations.Nullable;

/**
 * Counts the partitions that refuse writes with {@code acks=all}. Brokers cap the minimum at the replication factor, so
 * these are among the under-replicated ones, and while there are none of those nothing is scanned.
 */
final class BelowMinimumIsr implements PartitionVisitor {
    private final MetadataImage image;
    private final EffectiveConfigs configs;
    private @Nullable String topicName;
    private int minimum;
    private int count;

    private BelowMinimumIsr(MetadataImage image, EffectiveConfigs configs) {
        this.image = image;
        this.configs = configs;
    }

    static int countIn(MetadataImage image, EffectiveConfigs configs) {
        var counter = new BelowMinimumIsr(image, configs);
        image.topics().forEachUnderReplicated(counter);
        return counter.count;
    }

    @Override
    public void visit(Topic topic, int partition) {
        if (!topic.name().equals(topicName)) {
            topicName = topic.name();
            minimum = configs.minInsyncReplicas(image, topicName);
        }
        if (topic.isrSize(partition) < minimum) {
            count++;
        }
    }
}
