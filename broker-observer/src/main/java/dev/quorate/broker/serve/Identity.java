package dev.quorate.broker.serve;

import dev.quorate.image.record.Endpoint;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The node that answers.
 *
 * @param endpoints where clients reach it, by listener name; filled in as the listeners open
 */
public record Identity(
        String clusterId, int nodeId, @Nullable String rack, Map<String, Endpoint> endpoints) {}
