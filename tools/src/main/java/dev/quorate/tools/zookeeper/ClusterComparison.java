package dev.quorate.tools.zookeeper;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.catalog.acl.AclBindings;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.describe.Describe;
import dev.quorate.zookeeper.Assignment;
import dev.quorate.zookeeper.ZooKeeperCluster;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.jspecify.annotations.Nullable;

/** Compares what ZooKeeper holds with what Quorate does, item by item, and shows no secret. */
final class ClusterComparison {
    private final List<String> differences = new ArrayList<>();
    private int items;
    private int movedOn;

    ClusterComparison(ZooKeeperCluster old, String clusterId, MetadataImage now) {
        MetadataImage then = old.image();
        compare("cluster id", old.id(), clusterId, id -> id);
        compareTopics(then, now);
        compareAll(configs(then), configs(now), Describe::config);
        compareAll(quotas(then), quotas(now), quota -> quota);
        compareAll(logins(then), logins(now), Describe::scram);
        compareAll(acls(then), acls(now), Describe::acl);
        compareAll(tokens(then), tokens(now), Describe::token);
        // Ids that were handed out since do no harm. Handing one out again would.
        compare(
                "next producer id",
                then.nextProducerId(),
                Math.min(then.nextProducerId(), now.nextProducerId()),
                id -> id);
    }

    List<String> differences() {
        return differences;
    }

    int items() {
        return items;
    }

    /** The partitions whose leader or ISR the new quorum has changed since, as it must once brokers start. */
    int movedOn() {
        return movedOn;
    }

    private void compareTopics(MetadataImage then, MetadataImage now) {
        Function<MetadataImage, Map<String, Fields>> topics =
                image -> index(image.topics().all(), topic -> "topic " + topic.name(), Describe::topic);
        compareAll(topics.apply(then), topics.apply(now), fields -> fields);
        for (Topic old : then.topics().all()) {
            Topic current = now.topics().byName(old.name());
            for (int index = 0; current != null && old.hasPartition(index) && current.hasPartition(index); index++) {
                comparePartition(old.name() + "-" + index, old.partition(index), current.partition(index));
            }
        }
    }

    private void comparePartition(String name, PartitionRecord then, PartitionRecord now) {
        if (now.partitionEpoch() > then.partitionEpoch()
                && now.leaderEpoch() >= then.leaderEpoch()
                && Assignment.of(now).target().equals(Assignment.of(then).target())) {
            items++;
            movedOn++;
        } else {
            compare("partition " + name, State.of(then), State.of(now), state -> state);
        }
    }

    /** The part of a partition that ZooKeeper knows. */
    private record State(
            Assignment assignment, int leader, List<Integer> isr, int leaderEpoch, int partitionEpoch, byte recovery) {
        static State of(PartitionRecord partition) {
            return new State(
                    Assignment.of(partition),
                    partition.leader(),
                    Describe.list(partition.isr()),
                    partition.leaderEpoch(),
                    partition.partitionEpoch(),
                    partition.leaderRecoveryState());
        }
    }

    private <V> void compareAll(Map<String, V> then, Map<String, V> now, Function<V, Object> show) {
        Set<String> names = new TreeSet<>(then.keySet());
        names.addAll(now.keySet());
        names.forEach(name -> compare(name, then.get(name), now.get(name), show));
    }

    private <V> void compare(String name, @Nullable V then, @Nullable V now, Function<V, Object> show) {
        items++;
        if (!Objects.equals(then, now)) {
            differences.add(name + ": ZooKeeper has " + (then == null ? "none" : show.apply(then)) + ", Quorate has "
                    + (now == null ? "none" : show.apply(now)));
        }
    }

    private static Map<String, ConfigRecord> configs(MetadataImage image) {
        Map<String, ConfigRecord> configs = new HashMap<>();
        Map.of(ConfigRecord.TOPIC, "topic-config ", ConfigRecord.BROKER, "broker-config ")
                .forEach((type, kind) -> image.configs()
                        .forEach(
                                type,
                                (name, values) -> values.forEach((key, value) -> configs.put(
                                        kind + (name.isEmpty() ? Describe.DEFAULT : name) + " " + key,
                                        new ConfigRecord(type, name, key, value)))));
        return configs;
    }

    private static Map<String, Double> quotas(MetadataImage image) {
        Map<String, Double> quotas = new HashMap<>();
        image.quotas().forEach((entity, values) -> {
            List<String> parts = entity.parts().stream()
                    .map(part -> part.type() + "=" + (part.name() == null ? Describe.DEFAULT : "'" + part.name() + "'"))
                    .toList();
            values.forEach((key, value) -> quotas.put("quota " + String.join(",", parts) + " " + key, value));
        });
        return quotas;
    }

    private static Map<String, UserScramCredentialRecord> logins(MetadataImage image) {
        return index(
                image.scram().all(),
                login -> "scram " + login.name() + " "
                        + ScramMechanism.fromType(login.mechanism()).mechanismName(),
                login -> login);
    }

    private static Map<String, Acl> acls(MetadataImage image) {
        return index(
                image.acls().all(), entry -> "acl " + AclBindings.toKafka(entry.acl()), AccessControlEntryRecord::acl);
    }

    private static Map<String, DelegationTokenRecord> tokens(MetadataImage image) {
        return index(image.tokens().all(), token -> "token " + token.tokenId(), token -> token);
    }

    private static <T, V> Map<String, V> index(Collection<T> all, Function<T, String> name, Function<T, V> value) {
        Map<String, V> byName = new HashMap<>();
        all.forEach(item -> byName.put(name.apply(item), value.apply(item)));
        return byName;
    }
}
