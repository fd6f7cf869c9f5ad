package dev.quorate.node.protocol;

import java.util.List;
import java.util.Map;

/**
 * What ApiVersions says of features.
 *
 * @param finalized the levels in force; empty until metadata has loaded
 * @param finalizedEpoch the last offset of the image that they come from, or -1 until metadata has loaded
 */
public record Features(List<Supported> supported, Map<String, Short> finalized, long finalizedEpoch) {
    /** The levels of one feature that this node can run at. */
    public record Supported(String name, short min, short max) {}
}
