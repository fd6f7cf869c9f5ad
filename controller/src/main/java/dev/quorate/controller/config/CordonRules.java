package dev.quorate.controller.config;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.node.foundation.settings.key.ValueType;
import dev.quorate.node.protocol.api.Request;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/** Only a broker knows its directories, so only a request that came through it may cordon one. Any may uncordon. */
final class CordonRules {
    private static final String KEY = "cordoned.log.dirs";

    private CordonRules() {}

    static void check(
            MetadataImage image,
            Request<?> request,
            Map<String, String> before,
            Map<String, @Nullable String> changes) {
        if (!changes.containsKey(KEY)) {
            return;
        }
        if (!image.metadataVersion().hasCordonedDirectories()) {
            throw new InvalidConfigurationException(
                    KEY + " needs metadata.version " + MetadataVersion.V4_3_IV0 + " or later. Upgrade that first.");
        }
        List<String> wanted = ValueType.items(Objects.requireNonNullElse(changes.get(KEY), ""));
        if (!request.isForwarded()
                && !new HashSet<>(ValueType.items(before.getOrDefault(KEY, ""))).containsAll(wanted)) {
            throw new InvalidConfigurationException(
                    "A controller cannot check a directory that is added to " + KEY + ". Send this to the broker.");
        }
    }
}
