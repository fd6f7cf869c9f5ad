package dev.quorate.zookeeper;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.foundation.settings.key.ConfigKey;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Decodes the configs of topics and brokers, checked against the keys that Kafka 4.4 has. */
final class ConfigZnodes {
    static final String DEFAULT = "<default>";
    private static final String TIMESTAMP_LIMIT = "message.timestamp.difference.max.ms";
    private static final Set<String> RETIRED = Set.of("message.format.version", "message.downconversion.enable");

    private final RecordCollector collector;
    private final Passwords passwords;

    ConfigZnodes(RecordCollector collector, Passwords passwords) {
        this.collector = collector;
        this.passwords = passwords;
    }

    void read(ZnodeReader zooKeeper, Predicate<String> isCarriedTopic) {
        for (Znode znode : zooKeeper.children("Reading configs", List.of("/config/topics"))) {
            collector.decode(znode, isCarriedTopic.test(znode.name()) ? this::topic : this::orphan);
        }
        zooKeeper
                .children("Reading configs", List.of("/config/brokers"))
                .forEach(znode -> collector.decode(znode, this::broker));
    }

    private void orphan(Znode znode) {
        if (!znode.config().isEmpty()) {
            collector.addNote(znode.path() + " is left out: no such topic is carried.");
        }
    }

    private void topic(Znode znode) {
        modernised(znode, "")
                .forEach((name, value) -> collector.decode(znode, name, () -> {
                    ConfigKey key = ConfigKeys.topic().find(name);
                    if (key == null) {
                        throw new UnreadableException("is no topic config of Kafka 4.4");
                    }
                    collector.add(new ConfigRecord(ConfigRecord.TOPIC, znode.name(), name, accepted(key, value)));
                }));
    }

    private void broker(Znode znode) {
        boolean isDefault = znode.name().equals(DEFAULT);
        if (!isDefault && !znode.name().matches("\\d{1,10}")) {
            throw new UnreadableException("is not named for a broker");
        }
        String resource = isDefault ? ConfigRecord.CLUSTER_DEFAULT : znode.name();
        modernised(znode, "log.")
                .forEach((name, value) -> collector.decode(
                        znode,
                        name,
                        () -> collector.add(new ConfigRecord(
                                ConfigRecord.BROKER, resource, name, brokerValue(znode, name, value)))));
    }

    private String brokerValue(Znode znode, String name, String stored) {
        ConfigKey key = ConfigKeys.broker().findBehindPrefix(name);
        if (key == null) {
            collector.addNote(
                    znode.path() + "#" + name + " is no key of Kafka 4.4. It is carried, for a plug-in to read.");
        } else if (key.scope() == ConfigKey.Scope.READ_ONLY) {
            throw new UnreadableException("can no longer be set at run time. Put it in the broker's settings file");
        }
        if (key == null ? stored.contains("encryptedPassword:") : key.isSensitive()) {
            return passwords.decrypt(stored);
        }
        return key == null ? stored : accepted(key, stored);
    }

    private static String accepted(ConfigKey key, String value) {
        if (!key.accepts(value)) {
            throw new UnreadableException("is '" + value + "', which Kafka 4.4 does not accept. Use " + key.accepted());
        }
        return value;
    }

    /** The znode's settings, with the keys that Kafka 4 removed replaced by their successors, if they have any. */
    private Map<String, String> modernised(Znode znode, String prefix) {
        Map<String, String> config = znode.config();
        String limit = config.remove(prefix + TIMESTAMP_LIMIT);
        if (limit != null) {
            config.putIfAbsent(prefix + "message.timestamp.before.max.ms", limit);
            config.putIfAbsent(prefix + "message.timestamp.after.max.ms", limit);
            collector.addNote(znode.path() + "#" + prefix + TIMESTAMP_LIMIT + " is carried as its two successors, "
                    + prefix + "message.timestamp.before.max.ms and .after.max.ms, where those are not set.");
        }
        for (String name : RETIRED) {
            if (config.remove(prefix + name) != null) {
                collector.addNote(
                        znode.path() + "#" + prefix + name + " is left out: Kafka 4 has only one message format.");
            }
        }
        return config;
    }
}
