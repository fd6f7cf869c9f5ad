package dev.quorate.broker.forward;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.catalog.config.BrokerRules;
import dev.quorate.node.catalog.config.ConfigChanges;
import dev.quorate.node.catalog.config.ConfigErrors;
import dev.quorate.node.catalog.config.ConfigResult;
import dev.quorate.node.catalog.config.Loggers;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.protocol.codec.KeyedLists;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Replica;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * A broker's share of altering configs: log levels are its own, and controllers store broker configs unchecked. A
 * request with nothing to settle here is forwarded as it came.
 */
final class ConfigPreprocessor {
    private final Forwarder forwarder;
    private final Replica replica;
    private final Loggers loggers;

    ConfigPreprocessor(Forwarder forwarder, Replica replica, int nodeId) {
        this.forwarder = forwarder;
        this.replica = replica;
        this.loggers = new Loggers(nodeId);
    }

    void alterIncrementally(Call<IncrementalAlterConfigsRequestData, IncrementalAlterConfigsResponseData> call) {
        var settled = new ArrayList<ConfigResult>(0);
        var rest = new IncrementalAlterConfigsRequestData()
                .setValidateOnly(call.data().validateOnly());
        var passed = new ArrayList<IncrementalAlterConfigsRequestData.AlterConfigsResource>();
        for (var resource : call.data().resources()) {
            byte type = resource.resourceType();
            String name = resource.resourceName();
            try {
                if (type == ConfigRecord.BROKER_LOGGER) {
                    ConfigErrors.authorize(call.permissions(), AclOperation.ALTER_CONFIGS, type, name);
                    loggers.alter(resource, rest.validateOnly());
                    settled.add(ConfigResult.done(type, name));
                } else {
                    check(resource, call.permissions());
                    passed.add(new IncrementalAlterConfigsRequestData.AlterConfigsResource()
                            .setResourceType(resource.resourceType())
                            .setResourceName(resource.resourceName())
                            .setConfigs(resource.configs()));
                }
            } catch (ApiException e) {
                settled.add(ConfigResult.refused(type, name, e));
            }
        }
        KeyedLists.fill(rest.resources(), passed);
        forward(
                call,
                settled,
                rest.resources().isEmpty() ? null : rest,
                IncrementalAlterConfigsResponseData::new,
                ConfigResult::addTo);
    }

    void replace(Call<AlterConfigsRequestData, AlterConfigsResponseData> call) {
        var settled = new ArrayList<ConfigResult>(0);
        var rest = new AlterConfigsRequestData().setValidateOnly(call.data().validateOnly());
        var passed = new ArrayList<AlterConfigsRequestData.AlterConfigsResource>();
        for (var resource : call.data().resources()) {
            try {
                check(resource, call.permissions());
                passed.add(new AlterConfigsRequestData.AlterConfigsResource()
                        .setResourceType(resource.resourceType())
                        .setResourceName(resource.resourceName())
                        .setConfigs(resource.configs()));
            } catch (ApiException e) {
                settled.add(ConfigResult.refused(resource.resourceType(), resource.resourceName(), e));
            }
        }
        KeyedLists.fill(rest.resources(), passed);
        forward(
                call,
                settled,
                rest.resources().isEmpty() ? null : rest,
                AlterConfigsResponseData::new,
                ConfigResult::addTo);
    }

    private void check(IncrementalAlterConfigsRequestData.AlterConfigsResource resource, Permissions permissions) {
        var keys = new HashSet<String>();
        for (var config : resource.configs()) {
            requireFirstMention(keys, config.name());
            if (config.configOperation() != ConfigChanges.DELETE) {
                requireValue(config.name(), config.value());
            }
        }
        if (resource.resourceType() == ConfigRecord.BROKER) {
            authorizeOnBroker(permissions, resource.resourceName());
            Committed cached = Objects.requireNonNullElse(replica.committed(), Committed.NOTHING);
            Map<String, String> before = cached.image().configs().of(ConfigRecord.BROKER, resource.resourceName());
            BrokerRules.check(resource.resourceName(), ConfigChanges.of(resource, before));
        }
    }

    private static void check(AlterConfigsRequestData.AlterConfigsResource resource, Permissions permissions) {
        var keys = new HashSet<String>();
        for (var config : resource.configs()) {
            requireFirstMention(keys, config.name());
            requireValue(config.name(), config.value());
        }
        if (resource.resourceType() == ConfigRecord.BROKER) {
            authorizeOnBroker(permissions, resource.resourceName());
            BrokerRules.check(resource.resourceName(), ConfigChanges.of(resource));
        }
    }

    /** Before the values are checked, because the refusal of an append quotes what the list already holds. */
    private static void authorizeOnBroker(Permissions permissions, String name) {
        ConfigErrors.authorize(permissions, AclOperation.ALTER_CONFIGS, ConfigRecord.BROKER, name);
    }

    private static void requireFirstMention(Set<String> keys, String key) {
        if (!keys.add(key)) {
            throw Errors.INVALID_REQUEST.exception(ConfigErrors.quote(key) + " is named twice. Name it once.");
        }
    }

    private static void requireValue(String key, @Nullable String value) {
        if (value == null) {
            throw Errors.INVALID_REQUEST.exception(ConfigErrors.quote(key) + " has no value. Give one, or delete it.");
        }
    }

    /** @param rest null if no resource is left for the controller */
    private <Q extends ApiMessage, R extends ApiMessage> void forward(
            Call<Q, R> call,
            List<ConfigResult> settled,
            @Nullable Q rest,
            Supplier<R> empty,
            BiConsumer<ConfigResult, R> add) {
        Consumer<R> reply = response -> {
            settled.forEach(result -> add.accept(result, response));
            call.reply(response);
        };
        if (settled.isEmpty()) {
            forwarder.write(call);
        } else if (rest == null) {
            reply.accept(empty.get());
        } else {
            ByteBuffer frame =
                    Frames.request(call.api(), call.version(), 0, call.caller().clientId(), rest);
            forwarder.write(
                    call, frame, answer -> reply.accept(Frames.readResponse(call.api(), call.version(), answer)));
        }
    }
}
