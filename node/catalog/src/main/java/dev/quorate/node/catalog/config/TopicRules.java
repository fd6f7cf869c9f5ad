package dev.quorate.node.catalog.config;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import java.util.Map;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/** Checks a change to a topic's configs: each new value, and then the rules that tie keys together. */
public final class TopicRules {
    private static final String REMOTE = "remote.storage.enable";
    private static final String MIN_LAG = "min.compaction.lag.ms";
    private static final String MAX_LAG = "max.compaction.lag.ms";
    private static final long SAME_AS_TOTAL = -2;

    private final EffectiveConfigs effective;
    private final boolean tieredStorage;

    public TopicRules(NodeSettings settings) {
        this.effective = new EffectiveConfigs(settings);
        this.tieredStorage = settings.raw().flag("remote.log.storage.system.enable", false);
    }

    /** A null in {@code changes} deletes the key. */
    public void check(MetadataImage image, Map<String, String> before, Map<String, @Nullable String> changes) {
        boolean touchesTiedKeys = before.containsKey(REMOTE);
        for (var change : changes.entrySet()) {
            String name = change.getKey();
            String value = change.getValue();
            if (value != null) {
                ConfigErrors.requireAccepted(ConfigKeys.topic(), "topic", name, value);
            }
            touchesTiedKeys |= name.equals(REMOTE) || name.equals(MIN_LAG) || name.equals(MAX_LAG);
        }
        if (touchesTiedKeys) {
            checkTogether(image, before, ConfigChanges.apply(before, changes));
        }
    }

    private void checkTogether(MetadataImage image, Map<String, String> before, Map<String, String> after) {
        require(
                effective.topicNumber(image, after, MIN_LAG) <= effective.topicNumber(image, after, MAX_LAG),
                MIN_LAG + " would be above " + MAX_LAG + ". Lower the one or raise the other.");
        if (!isOn(image, after, REMOTE)) {
            require(
                    !isOn(image, before, REMOTE) || isOn(image, after, "remote.log.delete.on.disable"),
                    "Turning remote storage off deletes the remote data. Set remote.log.delete.on.disable=true to"
                            + " accept that, or keep it on with remote.log.copy.disable=true.");
            return;
        }
        require(
                tieredStorage,
                "Tiered storage is off. Set remote.log.storage.system.enable=true on the brokers and controllers.");
        require(
                !effective.topicValue(image, after, "cleanup.policy").contains("compact"),
                "A compacted topic cannot use remote storage. Set cleanup.policy=delete.");
        checkLocalRetention(image, after, "bytes");
        checkLocalRetention(image, after, "ms");
    }

    private void checkLocalRetention(MetadataImage image, Map<String, String> configs, String unit) {
        String totalKey = "retention." + unit;
        String localKey = "local.retention." + unit;
        long total = effective.topicNumber(image, configs, totalKey);
        long stated = effective.topicNumber(image, configs, localKey);
        long local = stated == SAME_AS_TOTAL ? total : stated;
        require(
                total < 0 || (0 <= local && local <= total),
                localKey + " would keep more than " + totalKey + ". Set it to at most " + total + ".");
        require(
                local < 0 || effective.topicNumber(image, configs, "remote.copy.lag." + unit) <= local,
                "remote.copy.lag." + unit + " would outlast the local copy. Set it to at most " + local + ".");
        require(
                local == total || !isOn(image, configs, "remote.log.copy.disable"),
                "With remote.log.copy.disable, " + localKey + " must equal " + totalKey + ". Set it to -2.");
    }

    private boolean isOn(MetadataImage image, Map<String, String> configs, String name) {
        return effective.topicValue(image, configs, name).equals("true");
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new InvalidConfigurationException(otherwise);
        }
    }
}
