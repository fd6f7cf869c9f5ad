package dev.quorate.tools.admin.topic;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.catalog.config.ConfigSource;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.Batches;
import dev.quorate.tools.admin.ConfigReader;
import dev.quorate.tools.admin.topic.TopicState.Partition;
import dev.quorate.tools.cli.Fields;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;

/** Prints descriptions of topics, a batch at a time, so that a million partitions are never all in memory. */
record TopicReport(Admin admin, TopicDirectory directory, Set<Filter> filters) {
    /** Narrows the report. A partition is shown if any one of them picks it. */
    enum Filter {
        UNDER_REPLICATED,
        UNAVAILABLE,
        UNDER_MIN_ISR,
        AT_MIN_ISR,
        /** Picks topics, and shows none of their partitions. */
        WITH_OVERRIDES;

        boolean picks(Partition partition, int minIsr) {
            return switch (this) {
                case UNDER_REPLICATED -> partition.isr().size() < partition.replicationFactor();
                case UNAVAILABLE -> partition.leader() < 0;
                case UNDER_MIN_ISR -> partition.leader() < 0 || partition.isr().size() < minIsr;
                case AT_MIN_ISR -> partition.isr().size() == minIsr;
                case WITH_OVERRIDES -> false;
            };
        }
    }

    /** @param configs those that are not at their built-in default */
    private record Shown(
            TopicState topic, Map<String, String> configs, boolean withHeading, List<Partition> partitions) {}

    void printText(List<String> names) {
        forEach(names, shown -> {
            TopicState topic = shown.topic;
            if (shown.withHeading) {
                var configs = new StringJoiner(",");
                shown.configs.forEach((key, value) -> configs.add(key + "=" + value));
                admin.terminal()
                        .println("Topic: " + topic.name() + "\tTopicId: " + Uuids.text(topic.id())
                                + "\tPartitionCount: " + topic.partitions().size() + "\tReplicationFactor: "
                                + topic.replicationFactor() + "\tConfigs: " + configs);
            }
            shown.partitions.forEach(partition -> admin.terminal().println(line(topic.name(), partition)));
        });
    }

    void printJson(List<String> names) {
        Fields.Streamed topics = element -> forEach(names, shown -> element.accept(toFields(shown)));
        admin.terminal().printJson(topics);
    }

    private void forEach(List<String> names, Consumer<Shown> printer) {
        var reader = new ConfigReader(admin.client(), admin.client().target(), /* withSynonyms= */ false);
        for (List<String> batch : Batches.of(names)) {
            var configs = reader.read(ConfigRecord.TOPIC, batch);
            for (TopicState topic : directory.describe(batch)) {
                Shown shown = select(topic, configs.getOrDefault(topic.name(), List.of()));
                if (shown.withHeading || !shown.partitions.isEmpty()) {
                    printer.accept(shown);
                }
            }
        }
    }

    private Shown select(TopicState topic, List<DescribeConfigsResourceResult> entries) {
        var configs = new TreeMap<String, String>();
        boolean hasOverrides = false;
        for (var entry : entries) {
            if (entry.configSource() != ConfigSource.BUILT_IN.wireId()) {
                configs.put(entry.name(), entry.value());
            }
            hasOverrides |= entry.configSource() == ConfigSource.TOPIC.wireId();
        }
        if (filters.isEmpty()) {
            return new Shown(topic, configs, /* withHeading= */ true, topic.partitions());
        }
        int minIsr = Integer.parseInt(configs.getOrDefault(EffectiveConfigs.MIN_INSYNC_REPLICAS, "1"));
        List<Partition> picked = topic.partitions().stream()
                .filter(partition -> filters.stream().anyMatch(filter -> filter.picks(partition, minIsr)))
                .toList();
        return new Shown(topic, configs, hasOverrides && filters.contains(Filter.WITH_OVERRIDES), picked);
    }

    private static String line(String topic, Partition partition) {
        var line = new StringBuilder("\tTopic: ")
                .append(topic)
                .append("\tPartition: ")
                .append(partition.index());
        line.append("\tLeader: ").append(partition.leader() < 0 ? "none" : Integer.toString(partition.leader()));
        append(line, "Replicas", partition.replicas());
        append(line, "Isr", partition.isr());
        if (partition.isReassigning()) {
            append(line, "Adding Replicas", partition.adding());
            append(line, "Removing Replicas", partition.removing());
        }
        append(line, "Elr", partition.elr());
        append(line, "LastKnownElr", partition.lastKnownElr());
        return line.toString();
    }

    private static void append(StringBuilder line, String label, List<Integer> ids) {
        line.append('\t').append(label).append(": ");
        for (int i = 0; i < ids.size(); i++) {
            line.append(i == 0 ? "" : ",").append(ids.get(i));
        }
    }

    private static Fields toFields(Shown shown) {
        return new Fields()
                .with("name", shown.topic.name())
                .with("id", Uuids.text(shown.topic.id()))
                .with("partitionCount", shown.topic.partitions().size())
                .with("replicationFactor", shown.topic.replicationFactor())
                .with("configs", shown.configs)
                .withEach("partitions", shown.partitions, TopicReport::toFields);
    }

    private static Fields toFields(Partition partition) {
        return new Fields()
                .with("partition", partition.index())
                .with("leader", partition.leader())
                .with("replicas", partition.replicas())
                .with("isr", partition.isr())
                .with("addingReplicas", partition.adding())
                .with("removingReplicas", partition.removing())
                .with("elr", partition.elr())
                .with("lastKnownElr", partition.lastKnownElr());
    }
}
