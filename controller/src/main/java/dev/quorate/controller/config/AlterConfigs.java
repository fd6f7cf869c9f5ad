package dev.quorate.controller.config;

import dev.quorate.controller.decision.Policies;
import dev.quorate.controller.decision.Voters;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.config.ConfigChanges;
import dev.quorate.node.catalog.config.ConfigErrors;
import dev.quorate.node.catalog.config.ConfigResult;
import dev.quorate.node.catalog.config.Loggers;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.jspecify.annotations.Nullable;

/** Decides IncrementalAlterConfigs and the older AlterConfigs. Each resource succeeds or fails as a whole. */
public final class AlterConfigs {
    private final ConfigEditor editor;
    private final Voters voters;
    private final Loggers loggers;

    /**
     * Ordered, so that a hash map stays fast when names collide. The other methods are written out, because a record's
     * generated ones would cost the first write tens of milliseconds to link.
     */
    private record Resource(byte type, String name) implements Comparable<Resource> {
        @Override
        public int compareTo(Resource other) {
            return type == other.type ? name.compareTo(other.name) : Byte.compare(type, other.type);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Resource that && type == that.type && name.equals(that.name);
        }

        @Override
        public int hashCode() {
            return 31 * name.hashCode() + type;
        }
    }

    public AlterConfigs(NodeSettings settings, Voters voters, Policies policies) {
        this.editor = new ConfigEditor(settings, policies);
        this.voters = voters;
        this.loggers = new Loggers(settings.nodeId());
    }

    /** Log levels belong to the node that is asked, so a standby answers a request that changes nothing else. */
    public static boolean isOnlyForLoggers(IncrementalAlterConfigsRequestData request) {
        for (AlterConfigsResource resource : request.resources()) {
            if (resource.resourceType() != ConfigRecord.BROKER_LOGGER) {
                return false;
            }
        }
        return true;
    }

    public IncrementalAlterConfigsResponseData alterLoggers(Request<IncrementalAlterConfigsRequestData> request) {
        return incremental(MetadataImage.EMPTY, request).reply();
    }

    public Decision<IncrementalAlterConfigsResponseData> incremental(
            MetadataImage image, Request<IncrementalAlterConfigsRequestData> request) {
        RereadLimit.check(image, request.data());
        var records = new ArrayList<MetadataRecord>();
        var response = new IncrementalAlterConfigsResponseData();
        List<ConfigResult> results = forEachOnce(
                request.data().resources(),
                resource -> new Resource(resource.resourceType(), resource.resourceName()),
                resource -> edit(image, request, resource, records));
        for (ConfigResult result : results) {
            result.addTo(response);
        }
        return Decision.unlessValidateOnly(request.data().validateOnly(), records, response);
    }

    public Decision<AlterConfigsResponseData> replace(MetadataImage image, Request<AlterConfigsRequestData> request) {
        var records = new ArrayList<MetadataRecord>();
        var response = new AlterConfigsResponseData();
        List<ConfigResult> results = forEachOnce(
                request.data().resources(),
                resource -> new Resource(resource.resourceType(), resource.resourceName()),
                resource -> {
                    admit(request, resource.resourceType(), resource.resourceName());
                    var edit = new ConfigEdit(
                            resource.resourceType(),
                            resource.resourceName(),
                            ConfigChanges.of(resource),
                            ConfigEdit.Others.DELETED);
                    decide(image, request, edit, records);
                });
        for (ConfigResult result : results) {
            result.addTo(response);
        }
        return Decision.unlessValidateOnly(request.data().validateOnly(), records, response);
    }

    /** A resource that is named twice gets one result, which is a refusal. */
    private static <T> List<ConfigResult> forEachOnce(
            Collection<T> items, Function<T, Resource> resourceOf, Consumer<T> action) {
        var byResource = new LinkedHashMap<Resource, List<T>>();
        for (T item : items) {
            byResource
                    .computeIfAbsent(resourceOf.apply(item), resource -> new ArrayList<>(1))
                    .add(item);
        }
        var results = new ArrayList<ConfigResult>(byResource.size());
        for (var entry : byResource.entrySet()) {
            try {
                if (entry.getValue().size() > 1) {
                    throw new InvalidRequestException("The request names this resource twice. Name it once.");
                }
                action.accept(entry.getValue().get(0));
                results.add(ConfigResult.done(entry.getKey().type, entry.getKey().name));
            } catch (ApiException e) {
                results.add(ConfigResult.refused(entry.getKey().type, entry.getKey().name, e));
            }
        }
        return results;
    }

    private void edit(
            MetadataImage image,
            Request<IncrementalAlterConfigsRequestData> request,
            AlterConfigsResource resource,
            List<MetadataRecord> records) {
        byte type = resource.resourceType();
        String name = resource.resourceName();
        if (type == ConfigRecord.BROKER_LOGGER) {
            alterLoggers(request, resource);
            return;
        }
        admit(request, type, name);
        var stated = ConfigChanges.of(resource, image.configs().of(type, name));
        decide(image, request, new ConfigEdit(type, name, stated, ConfigEdit.Others.KEPT), records);
    }

    private void alterLoggers(Request<IncrementalAlterConfigsRequestData> request, AlterConfigsResource resource) {
        if (!request.permissions().allowsOnCluster(AclOperation.CLUSTER_ACTION)) {
            throw new ClusterAuthorizationException(
                    "Changing a controller's log levels needs CLUSTER_ACTION on the cluster. Ask for that ACL.");
        }
        loggers.alter(resource, request.data().validateOnly());
    }

    private static void admit(Request<?> request, byte type, String name) {
        if (!ConfigErrors.isResourceType(type)) {
            throw new UnsupportedVersionException(ConfigErrors.unknownResourceType(type));
        }
        if (type == ConfigRecord.BROKER_LOGGER) {
            throw new InvalidRequestException("Log levels cannot be replaced as a whole. Use IncrementalAlterConfigs.");
        }
        ConfigErrors.authorize(request.permissions(), AclOperation.ALTER_CONFIGS, type, name);
    }

    /** The order of the checks is Kafka's, so that a request with two faults gets the same error from both. */
    private void decide(MetadataImage image, Request<?> request, ConfigEdit edit, List<MetadataRecord> records) {
        Map<String, String> before = image.configs().of(edit.type(), edit.name());
        Map<String, @Nullable String> explicit = edit.explicitChanges(before);
        Map<String, @Nullable String> changes = edit.withDeletions(explicit, before);
        editor.checkValues(image, edit, before, changes);
        if (edit.type() == ConfigRecord.TOPIC && image.topics().byName(edit.name()) == null) {
            throw ConfigErrors.unknownTopic(edit.name());
        }
        if (edit.type() == ConfigRecord.BROKER) {
            CordonRules.check(image, request, before, changes);
            requireKnownNode(image, edit.name());
        }
        editor.askPolicy(edit, explicit);
        ConfigEditor.addRecords(image, edit, changes, records);
    }

    private void requireKnownNode(MetadataImage image, String name) {
        if (name.equals(ConfigRecord.CLUSTER_DEFAULT)) {
            return;
        }
        int id = ConfigErrors.nodeId(name);
        if (image.brokers().get(id) == null
                && image.controllers().get(id) == null
                && !voters.ids().contains(id)) {
            throw new BrokerIdNotRegisteredException(
                    "No node " + id + " has registered. Check the id, or start it first.");
        }
    }
}
