package dev.quorate.node.catalog.config;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.key.ConfigKey;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import dev.quorate.node.protocol.AnswerBudget;
import dev.quorate.node.protocol.api.Request;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsSynonym;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Answers DescribeConfigs, with access checked for each resource. A value that may be a secret is never returned. */
public final class DescribeConfigs implements Query<DescribeConfigsRequestData, DescribeConfigsResponseData> {
    /**
     * The entries that a request may have worked out and then leave out, because it names keys: these, and as many again
     * as its cluster's topics have. They take no memory, so the answer's budget does not see them.
     */
    private static final long MAX_LEFT_OUT = 2_000_000;

    private static final int ENTRIES_PER_TOPIC = 64;
    private static final int CHARACTERS_PER_ENTRY = 64;

    private final EffectiveConfigs effective;
    private final Loggers loggers;

    public DescribeConfigs(NodeSettings settings) {
        this.effective = new EffectiveConfigs(settings);
        this.loggers = new Loggers(settings.nodeId());
    }

    @Override
    public DescribeConfigsResponseData answer(MetadataImage image, Request<DescribeConfigsRequestData> request) {
        var response = new DescribeConfigsResponseData();
        var budget = new AnswerBudget();
        long mayLeaveOut =
                MAX_LEFT_OUT + (long) ENTRIES_PER_TOPIC * image.topics().count();
        for (DescribeConfigsResource resource : request.data().resources()) {
            byte type = resource.resourceType();
            if (!ConfigErrors.isResourceType(type)) {
                throw new InvalidRequestException(ConfigErrors.unknownResourceType(type));
            }
            var result = new DescribeConfigsResult().setResourceType(type).setResourceName(resource.resourceName());
            try {
                ConfigErrors.authorize(
                        request.permissions(), AclOperation.DESCRIBE_CONFIGS, type, resource.resourceName());
                var listing =
                        new Listing(resource.configurationKeys(), request.data().includeSynonyms());
                describe(image, type, resource.resourceName(), listing);
                result.setConfigs(listing.entries);
                mayLeaveOut -= listing.leftOut;
            } catch (ApiException e) {
                result.setErrorCode(Errors.forException(e).code()).setErrorMessage(e.getMessage());
            }
            response.results().add(result);
            spend(budget, result);
            if (mayLeaveOut < 0) {
                throw new InvalidRequestException(
                        "The request would take too long to answer. Name each resource once, and fewer in each request.");
            }
        }
        return response;
    }

    private static void spend(AnswerBudget budget, DescribeConfigsResult result) {
        budget.spend(1);
        budget.spendOnText(result.errorMessage());
        for (DescribeConfigsResourceResult entry : result.configs()) {
            budget.spend(1 + entry.synonyms().size());
            budget.spendOnText(entry.value());
            for (DescribeConfigsSynonym synonym : entry.synonyms()) {
                budget.spendOnText(synonym.value());
            }
        }
    }

    private void describe(MetadataImage image, byte type, String name, Listing listing) {
        Map<String, String> own = image.configs().of(type, name);
        switch (type) {
            case ConfigRecord.TOPIC -> {
                if (image.topics().byName(name) == null) {
                    ConfigErrors.requireLegalTopicName(name);
                    throw ConfigErrors.unknownTopic(name);
                }
                listing.addAll(effective.ofTopic(image, own));
            }
            case ConfigRecord.GROUP -> {
                ConfigErrors.requireName(name, "group");
                listing.addAll(effective.of(ConfigKeys.group(), image, own, ConfigSource.GROUP));
            }
            case ConfigRecord.CLIENT_METRICS -> {
                ConfigErrors.requireName(name, "subscription");
                listing.addAll(effective.of(ConfigKeys.clientMetrics(), image, own, ConfigSource.CLIENT_METRICS));
            }
            case ConfigRecord.BROKER -> describeBroker(effective.layers(image), name, listing);
            default -> {
                for (var level : loggers.levels(name).entrySet()) {
                    listing.add(level.getKey(), level.getValue(), ConfigSource.LOGGER);
                }
            }
        }
    }

    private void describeBroker(BrokerLayers all, String resourceName, Listing listing) {
        boolean clusterDefault = resourceName.isEmpty();
        if (!clusterDefault
                && !Integer.toString(ConfigErrors.nodeId(resourceName)).equals(effective.nodeName())) {
            throw new InvalidRequestException("This is node " + effective.nodeName() + ". Ask node " + resourceName
                    + " itself about its configs.");
        }
        BrokerLayers layers = clusterDefault ? new BrokerLayers(Map.of(), all.cluster(), Map.of()) : all;
        var setBy = new TreeMap<String, ConfigSource>();
        for (ConfigKey key : ConfigKeys.broker().all()) {
            if (!clusterDefault && !key.isInternal()) {
                setBy.put(key.name(), ConfigSource.BUILT_IN);
            }
        }
        layers.file().keySet().forEach(name -> setBy.put(name, ConfigSource.SETTINGS_FILE));
        layers.cluster().keySet().forEach(name -> setBy.put(name, ConfigSource.CLUSTER_DEFAULT));
        layers.thisNode().keySet().forEach(name -> setBy.put(name, ConfigSource.THIS_NODE));
        setBy.forEach((name, source) -> {
            ConfigKey key = ConfigKeys.broker().findBehindPrefix(name);
            if (key == null) {
                // A plug-in's key may hold anything, so it counts as a secret.
                listing.add(name, null, source).setIsSensitive(true).setReadOnly(true);
                return;
            }
            EffectiveConfig config =
                    layers.resolve(key, name.equals(key.name()) ? List.of(name) : List.of(name, key.name()));
            var entry = listing.add(name, config);
            entry.synonyms().removeIf(synonym -> clusterDefault && synonym.source() == ConfigSource.BUILT_IN.wireId());
        });
    }

    /** The entries of one resource, less those that the request did not ask for. */
    private static final class Listing {
        private final Set<String> wanted;
        private final boolean withSynonyms;
        private long leftOut;
        private final List<DescribeConfigsResourceResult> entries = new ArrayList<>();

        Listing(@Nullable List<String> wanted, boolean withSynonyms) {
            this.wanted = wanted == null ? Set.of() : new HashSet<>(wanted);
            this.withSynonyms = withSynonyms;
        }

        void addAll(List<EffectiveConfig> configs) {
            for (EffectiveConfig config : configs) {
                add(config.key().name(), config);
            }
        }

        DescribeConfigsResourceResult add(String name, EffectiveConfig config) {
            ConfigKey key = config.key();
            var entry = add(name, key.isSensitive() ? null : config.value(), config.source())
                    .setIsSensitive(key.isSensitive())
                    .setReadOnly(key.scope() == ConfigKey.Scope.READ_ONLY)
                    .setConfigType(key.type().wireId());
            if (withSynonyms) {
                for (EffectiveConfig.Candidate candidate : config.candidates()) {
                    entry.synonyms()
                            .add(new DescribeConfigsSynonym()
                                    .setName(candidate.name())
                                    .setValue(key.isSensitive() ? null : candidate.value())
                                    .setSource(candidate.source().wireId()));
                }
            }
            return entry;
        }

        DescribeConfigsResourceResult add(String name, @Nullable String value, ConfigSource source) {
            var entry = new DescribeConfigsResourceResult()
                    .setName(name)
                    .setValue(value)
                    .setConfigSource(source.wireId())
                    .setDocumentation(null);
            if (wanted.isEmpty() || wanted.contains(name)) {
                entries.add(entry);
            } else {
                leftOut += 1 + (value == null ? 0 : value.length() / CHARACTERS_PER_ENTRY);
            }
            return entry;
        }
    }
}
