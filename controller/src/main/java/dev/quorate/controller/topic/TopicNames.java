package dev.quorate.controller.topic;

import static org.apache.kafka.common.internals.Topic.isValid;

import dev.quorate.image.Topic;
import dev.quorate.image.Topics;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Which names the new topics of one request may have. */
final class TopicNames {
    private static final String METADATA_LOG = "__cluster_metadata";
    private static final int MAX_LENGTH = 249;

    private final Topics existing;
    private final Map<String, String> takenByMetricName = new HashMap<>();

    TopicNames(Topics existing) {
        this.existing = existing;
    }

    static void requireNotReserved(String name) {
        if (name.equals(METADATA_LOG)) {
            throw new InvalidRequestException(METADATA_LOG + " is the metadata log. Choose another name.");
        }
    }

    void requireFree(String name) {
        if (existing.byName(name) != null) {
            throw new TopicExistsException("Topic '" + name + "' already exists.");
        }
        if (!isValid(name)) {
            throw new InvalidTopicException("A topic's name has 1 to " + MAX_LENGTH
                    + " ASCII letters, digits, '.', '_' or '-', and is neither '.' nor '..'. Choose another.");
        }
        Topic colliding = existing.collidingWith(name);
        String rival = colliding != null ? colliding.name() : takenByMetricName.get(metricName(name));
        if (rival != null) {
            throw new InvalidTopicException("Topic '" + name + "' collides with '" + rival
                    + "': metrics cannot tell '.' from '_'. Choose another name.");
        }
    }

    void take(String name) {
        takenByMetricName.put(metricName(name), name);
    }

    private static String metricName(String name) {
        return name.replace('.', '_');
    }
}
