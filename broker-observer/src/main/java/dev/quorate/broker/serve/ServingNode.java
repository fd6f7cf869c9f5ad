package dev.quorate.broker.serve;

import dev.quorate.image.record.Endpoint;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The node that answers.
 *
 * @param standIns by listener name, where an observer is reached. A broker has none: it is listed only while it is
 *     live, which is how clients and scripts tell that it is ready.
 */
public record ServingNode(
        String clusterId, int nodeId, @Nullable String rack, Map<String, Endpoint> standIns) {}
