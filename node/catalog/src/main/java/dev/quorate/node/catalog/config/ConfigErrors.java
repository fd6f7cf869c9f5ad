package dev.quorate.node.catalog.config;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.foundation.settings.key.ConfigKey;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import dev.quorate.node.foundation.settings.key.Spelling;
import dev.quorate.node.protocol.auth.Permissions;
import java.util.Optional;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.resource.ResourceType;

/** The checks and refusals that reading and writing configs have in common. */
public final class ConfigErrors {
    private static final int LONGEST_QUOTE = 250;

    private ConfigErrors() {}

    /** A user's text for a message, cut so that the message fits the wire. */
    public static String quote(String text) {
        return "'" + (text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + "...") + "'";
    }

    /** Topics and groups have permissions of their own; other resources go by the cluster's. */
    public static void authorize(Permissions permissions, AclOperation operation, byte type, String name) {
        if (type == ConfigRecord.TOPIC) {
            if (!permissions.allows(operation, ResourceType.TOPIC, name)) {
                throw new TopicAuthorizationException(denied(operation, "the topic"));
            }
        } else if (type == ConfigRecord.GROUP) {
            if (!permissions.allows(operation, ResourceType.GROUP, name)) {
                throw new GroupAuthorizationException(denied(operation, "the group"));
            }
        } else if (!permissions.allowsOnCluster(operation)) {
            throw new ClusterAuthorizationException(denied(operation, "the cluster"));
        }
    }

    public static boolean isResourceType(byte type) {
        return type == ConfigRecord.TOPIC
                || type == ConfigRecord.BROKER
                || type == ConfigRecord.BROKER_LOGGER
                || type == ConfigRecord.CLIENT_METRICS
                || type == ConfigRecord.GROUP;
    }

    public static String unknownResourceType(byte type) {
        return "There is no config resource of type " + type
                + ". Use a topic, broker, logger, group or client metrics.";
    }

    public static void requireName(String name, String kind) {
        if (name.isEmpty()) {
            throw new InvalidRequestException(
                    "The " + kind + " has no name. Name one: there is no default " + kind + ".");
        }
    }

    public static int nodeId(String name) {
        try {
            int id = Integer.parseInt(name);
            if (id >= 0) {
                return id;
            }
        } catch (NumberFormatException e) {
            throw notANode(name);
        }
        throw notANode(name);
    }

    public static void requireLegalTopicName(String name) {
        if (!Topic.isValid(name)) {
            throw new InvalidTopicException(
                    quote(name) + " cannot be a topic's name. Use up to 249 letters, digits, '.', '_' and '-'.");
        }
    }

    public static ApiException unknownTopic(String name) {
        return new UnknownTopicOrPartitionException("There is no topic " + quote(name) + ". Create it first.");
    }

    /** Refuses a key that {@code keys} lacks, or a value that the key does not accept. */
    static void requireAccepted(ConfigKeys keys, String kind, String name, String value) {
        ConfigKey key = keys.find(name);
        if (key == null) {
            throw new InvalidConfigurationException(unknownKey(keys, kind, name));
        }
        if (!key.accepts(value)) {
            throw new InvalidConfigurationException(badValue(key, value));
        }
    }

    static String unknownKey(ConfigKeys keys, String kind, String name) {
        Optional<String> nearest = Spelling.nearest(name, keys.names());
        return "There is no " + kind + " config " + quote(name) + ". "
                + (nearest.isPresent()
                        ? "Did you mean " + nearest.get() + "?"
                        : "Describe all configs to see the keys.");
    }

    static String badValue(ConfigKey key, String value) {
        return key.name() + " cannot be " + quote(value) + ". Use " + key.accepted() + ".";
    }

    private static ApiException notANode(String name) {
        return new InvalidRequestException(quote(name) + " is not a node id. Use a number from 0 up.");
    }

    private static String denied(AclOperation operation, String resource) {
        return "This needs " + operation + " on " + resource + ". Ask for an ACL that allows it.";
    }
}
