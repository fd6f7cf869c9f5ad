package dev.quorate.tools.admin.config;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.catalog.config.BrokerRules;
import dev.quorate.node.catalog.config.ConfigChanges;
import dev.quorate.node.catalog.config.ConfigErrors;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.Batches;
import dev.quorate.tools.admin.ConfigReader;
import dev.quorate.tools.admin.topic.TopicDirectory;
import dev.quorate.tools.client.Refusals;
import dev.quorate.tools.describe.Describe;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.jspecify.annotations.Nullable;

/** Reads and changes the configs of topics, brokers, loggers, groups and client metrics. */
record ResourceConfigs(Admin admin, EntityType type) {
    /** Which of an entity's configs are shown. */
    enum Extent {
        OWN,
        ALL
    }

    void describe(@Nullable String only, Extent extent, Consumer<EntityConfigs> sink) {
        List<String> names = only == null ? allNames() : List.of(only);
        if (isPerNode()) {
            names.forEach(name -> sink.accept(toConfigs(name, readNode(name, extent), extent)));
            return;
        }
        var reader = new ConfigReader(admin.client(), admin.client().target(), /* withSynonyms= */ true);
        for (List<String> batch : Batches.of(names)) {
            reader.read(type.resourceType, batch)
                    .forEach((name, entries) -> sink.accept(toConfigs(name, entries, extent)));
        }
    }

    /** A null in {@code changes} deletes the key. */
    void alter(String name, Map<String, @Nullable String> changes) {
        var resource =
                new AlterConfigsResource().setResourceType(type.resourceType).setResourceName(name);
        changes.forEach((key, value) -> resource.configs()
                .add(new AlterableConfig()
                        .setName(key)
                        .setValue(value == null ? "" : value)
                        .setConfigOperation(value == null ? ConfigChanges.DELETE : ConfigChanges.SET)));
        var request = new IncrementalAlterConfigsRequestData();
        request.resources().add(resource);
        if (type == EntityType.BROKERS && admin.isAtControllers()) {
            BrokerRules.check(name, changes);
        }
        boolean goesToItsNode = type == EntityType.BROKER_LOGGERS
                || (type == EntityType.BROKERS && !name.isEmpty() && !admin.isAtControllers());
        var response = goesToItsNode
                ? admin.client()
                        .callAt(
                                admin.address(ConfigErrors.nodeId(name)),
                                Apis.INCREMENTAL_ALTER_CONFIGS,
                                version -> request)
                : admin.write(
                        Apis.INCREMENTAL_ALTER_CONFIGS,
                        request,
                        reply -> reply.responses().get(0).errorCode());
        var result = response.responses().get(0);
        Refusals.check("change the configs", result.errorCode(), result.errorMessage());
    }

    private boolean isPerNode() {
        return type == EntityType.BROKERS || type == EntityType.BROKER_LOGGERS;
    }

    private List<String> allNames() {
        var names = new ArrayList<String>();
        if (type == EntityType.TOPICS) {
            names.addAll(TopicDirectory.of(admin).ids().keySet());
        } else if (type == EntityType.BROKER_LOGGERS || (type == EntityType.BROKERS && !admin.isAtControllers())) {
            admin.nodes().keySet().forEach(id -> names.add(id.toString()));
        } else if (admin.isAtControllers()) {
            admin.image().configs().forEach(type.resourceType, (name, configs) -> names.add(name));
            Collections.sort(names);
        } else {
            var listed = admin.client()
                    .call(
                            Apis.LIST_CONFIG_RESOURCES,
                            new ListConfigResourcesRequestData().setResourceTypes(List.of(type.resourceType)));
            Refusals.check("list the " + type.plural(), listed.errorCode(), null);
            listed.configResources().forEach(resource -> names.add(resource.resourceName()));
            Collections.sort(names);
        }
        if (type == EntityType.BROKERS) {
            names.remove(Entity.DEFAULT);
            names.add(Entity.DEFAULT);
        }
        return names;
    }

    /** A node describes only itself. Of a broker, controllers know just what the log holds. */
    private List<DescribeConfigsResourceResult> readNode(String name, Extent extent) {
        if (type == EntityType.BROKERS
                && extent == Extent.OWN
                && admin.isAtControllers()
                && !name.isEmpty()
                && !admin.nodes().containsKey(ConfigErrors.nodeId(name))) {
            return logged(name);
        }
        HostPort node = name.isEmpty() ? admin.client().target() : admin.address(ConfigErrors.nodeId(name));
        return new ConfigReader(admin.client(), node, /* withSynonyms= */ true)
                .read(type.resourceType, List.of(name))
                .getOrDefault(name, List.of());
    }

    private List<DescribeConfigsResourceResult> logged(String broker) {
        var entries = new ArrayList<DescribeConfigsResourceResult>();
        admin.image().configs().of(ConfigRecord.BROKER, broker).forEach((name, value) -> {
            boolean secret = Describe.isSecret(ConfigRecord.BROKER, name);
            entries.add(new DescribeConfigsResourceResult()
                    .setName(name)
                    .setValue(secret ? null : value)
                    .setIsSensitive(secret)
                    .setConfigSource(type.ownSource.wireId()));
        });
        return entries;
    }

    private EntityConfigs toConfigs(String name, List<DescribeConfigsResourceResult> entries, Extent extent) {
        var lines = new ArrayList<String>();
        lines.add(
                name.isEmpty()
                        ? "Default configs for " + type.plural() + " in the cluster are:"
                        : (extent == Extent.ALL ? "All" : "Dynamic") + " configs for " + type.singular + " " + name
                                + " are:");
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (var entry : entries) {
            if (extent == Extent.ALL || name.isEmpty() || entry.configSource() == type.ownSource.wireId()) {
                values.put(entry.name(), entry.value());
                lines.add(line(entry));
            }
        }
        return new EntityConfigs(Collections.singletonMap(type.plural(), name.isEmpty() ? null : name), values, lines);
    }

    private static String line(DescribeConfigsResourceResult entry) {
        var synonyms = new StringJoiner(", ", "{", "}");
        for (var synonym : entry.synonyms()) {
            var source =
                    ConfigSource.forId((byte) Math.max(0, synonym.source())).source();
            synonyms.add(source + ":" + synonym.name() + "=" + synonym.value());
        }
        return "  " + entry.name() + "=" + entry.value() + " sensitive=" + entry.isSensitive() + " synonyms="
                + synonyms;
    }
}
