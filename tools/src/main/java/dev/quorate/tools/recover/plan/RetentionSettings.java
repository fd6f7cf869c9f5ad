package dev.quorate.tools.recover.plan;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compares two states by the configs under which brokers drop messages. */
final class RetentionSettings {
    /** Each such topic config, with the broker config that is its default. */
    private static final Map<String, String> DEFAULTS = new TreeMap<>(Map.of(
            "retention.ms", "log.retention.ms",
            "retention.bytes", "log.retention.bytes",
            "cleanup.policy", "log.cleanup.policy",
            "delete.retention.ms", "log.cleaner.delete.retention.ms",
            "min.compaction.lag.ms", "log.cleaner.min.compaction.lag.ms",
            "max.compaction.lag.ms", "log.cleaner.max.compaction.lag.ms",
            "unclean.leader.election.enable", "unclean.leader.election.enable",
            "remote.storage.enable", "",
            "remote.log.copy.disable", "",
            "remote.log.delete.on.disable", ""));

    /** These drop nothing, but must agree with the configs above, the in-sync lists or the registrations. */
    private static final Set<String> COMPANIONS = Set.of(
            "local.retention.ms",
            "local.retention.bytes",
            "log.local.retention.ms",
            "log.local.retention.bytes",
            "min.insync.replicas",
            "cordoned.log.dirs");

    private final MetadataImage before;
    private final MetadataImage after;
    private final Set<String> tightenedDefaults = new TreeSet<>();

    RetentionSettings(MetadataImage before, MetadataImage after) {
        this.before = before;
        this.after = after;
        Set<String> brokers = new TreeSet<>();
        before.configs().forEach(ConfigRecord.BROKER, (name, values) -> brokers.add(name));
        after.configs().forEach(ConfigRecord.BROKER, (name, values) -> brokers.add(name));
        for (String key : DEFAULTS.values()) {
            if (brokers.stream().anyMatch(broker -> mayKeepLess(ConfigRecord.BROKER, broker, key))) {
                tightenedDefaults.add(key);
            }
        }
    }

    static boolean goesWithTheMessages(String key) {
        return DEFAULTS.containsKey(key) || DEFAULTS.containsValue(key) || COMPANIONS.contains(key);
    }

    /** The configs by which the topic may keep fewer messages afterwards. */
    List<String> tightenedFor(String topic) {
        List<String> keys = new ArrayList<>();
        DEFAULTS.forEach((key, brokerKey) -> {
            if (mayKeepLess(ConfigRecord.TOPIC, topic, key)) {
                keys.add(key);
            } else if (after.configs().get(ConfigRecord.TOPIC, topic, key) == null
                    && tightenedDefaults.contains(brokerKey)) {
                keys.add(brokerKey);
            }
        });
        return keys;
    }

    /** A value that is not set comes from the brokers' settings files, which may say anything. */
    private boolean mayKeepLess(byte type, String resource, String key) {
        String old = before.configs().get(type, resource, key);
        String changed = after.configs().get(type, resource, key);
        if (Objects.equals(old, changed)) {
            return false;
        }
        long kept = limit(changed, Long.MIN_VALUE);
        return kept < limit(old, Long.MAX_VALUE);
    }

    private static long limit(@Nullable String value, long unknown) {
        if (value == null) {
            return unknown;
        }
        try {
            long limit = Long.parseLong(value.strip());
            return limit < 0 ? Long.MAX_VALUE : limit;
        } catch (NumberFormatException e) {
            return unknown;
        }
    }
}
