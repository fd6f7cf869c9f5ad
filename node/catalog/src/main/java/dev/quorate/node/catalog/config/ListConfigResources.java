package dev.quorate.node.catalog.config;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.protocol.AnswerBudget;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.Permissions;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListConfigResourcesResponseData;
import org.apache.kafka.common.message.ListConfigResourcesResponseData.ConfigResource;
import org.apache.kafka.common.resource.ResourceType;

/** Answers ListConfigResources. */
public final class ListConfigResources
        implements Query<ListConfigResourcesRequestData, ListConfigResourcesResponseData> {
    private static final List<Byte> EVERY_TYPE = List.of(
            ConfigRecord.GROUP,
            ConfigRecord.CLIENT_METRICS,
            ConfigRecord.BROKER_LOGGER,
            ConfigRecord.BROKER,
            ConfigRecord.TOPIC);

    @Override
    public ListConfigResourcesResponseData answer(
            MetadataImage image, Request<ListConfigResourcesRequestData> request) {
        List<Byte> asked = request.version() == 0
                ? List.of(ConfigRecord.CLIENT_METRICS)
                : request.data().resourceTypes();
        for (byte type : asked) {
            if (!ConfigErrors.isResourceType(type)) {
                throw new UnsupportedVersionException(ConfigErrors.unknownResourceType(type));
            }
        }
        var response = new ListConfigResourcesResponseData();
        var budget = new AnswerBudget();
        for (byte type : EVERY_TYPE) {
            if (asked.isEmpty() || asked.contains(type)) {
                for (String name : names(image, type, request.permissions())) {
                    budget.spend(1);
                    budget.spendOnText(name);
                    response.configResources()
                            .add(new ConfigResource().setResourceType(type).setResourceName(name));
                }
            }
        }
        return response;
    }

    private static List<String> names(MetadataImage image, byte type, Permissions permissions) {
        var names = new ArrayList<String>();
        switch (type) {
            case ConfigRecord.TOPIC -> {
                for (Topic topic : image.topics().all()) {
                    names.add(topic.name());
                }
                names.removeIf(name -> !mayList(permissions, ResourceType.TOPIC, name));
            }
            case ConfigRecord.BROKER, ConfigRecord.BROKER_LOGGER -> {
                for (RegisterBrokerRecord broker : image.brokers().all()) {
                    if (!broker.fenced()) {
                        names.add(Integer.toString(broker.brokerId()));
                    }
                }
            }
            default -> {
                image.configs().forEach(type, (name, configs) -> names.add(name));
                names.removeIf(name -> type == ConfigRecord.GROUP && !mayList(permissions, ResourceType.GROUP, name));
            }
        }
        return names;
    }

    private static boolean mayList(Permissions permissions, ResourceType type, String name) {
        return permissions.allowsSilently(AclOperation.DESCRIBE, type, name)
                || permissions.allowsSilently(AclOperation.DESCRIBE_CONFIGS, type, name);
    }
}
