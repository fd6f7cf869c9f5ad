package dev.quorate.controller.config;

import static dev.quorate.node.catalog.config.EffectiveConfigs.MIN_INSYNC_REPLICAS;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.feature.Feature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * An eligible leader replica is safe to elect only if leader and controller agree on {@code min.insync.replicas}. So
 * while the feature is on, that value is in the log, and is the same for every broker.
 */
public final class ElrRules {
    private ElrRules() {}

    public static boolean isOn(MetadataImage image) {
        return image.features().level(Feature.ELIGIBLE_LEADER_REPLICAS.featureName()) > 0;
    }

    /** What must be written along with turning the feature on. */
    public static List<MetadataRecord> preparation(MetadataImage image, int minInsyncReplicas) {
        var records = new ArrayList<MetadataRecord>();
        if (image.configs().get(ConfigRecord.BROKER, ConfigRecord.CLUSTER_DEFAULT, MIN_INSYNC_REPLICAS) == null) {
            records.add(minInsync(ConfigRecord.CLUSTER_DEFAULT, Integer.toString(minInsyncReplicas)));
        }
        image.configs().forEach(ConfigRecord.BROKER, (broker, configs) -> {
            if (!broker.isEmpty() && configs.containsKey(MIN_INSYNC_REPLICAS)) {
                records.add(minInsync(broker, null));
            }
        });
        return records;
    }

    static void checkBrokerChanges(MetadataImage image, String broker, Map<String, @Nullable String> changes) {
        if (!changes.containsKey(MIN_INSYNC_REPLICAS) || !isOn(image)) {
            return;
        }
        if (!broker.isEmpty() || changes.get(MIN_INSYNC_REPLICAS) == null) {
            throw new InvalidConfigurationException("With eligible leader replicas on, " + MIN_INSYNC_REPLICAS
                    + " needs one value for all brokers. Set the cluster's default, or a topic's own value.");
        }
    }

    private static ConfigRecord minInsync(String broker, @Nullable String value) {
        return new ConfigRecord(ConfigRecord.BROKER, broker, MIN_INSYNC_REPLICAS, value);
    }
}
