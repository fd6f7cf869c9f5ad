package dev.quorate.node.catalog.config;

import dev.quorate.node.foundation.settings.key.ConfigKeys;
import dev.quorate.node.foundation.settings.key.ValueType;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;

/** Checks a subscription to client metrics. */
public final class ClientMetricsRules {
    private static final int SHORTEST_INTERVAL_MS = 100;
    private static final int LONGEST_INTERVAL_MS = 3_600_000;
    private static final List<String> SELECTORS = List.of(
            "client_id",
            "client_instance_id",
            "client_software_name",
            "client_software_version",
            "client_source_address",
            "client_source_port");

    private ClientMetricsRules() {}

    public static void check(Map<String, String> configs) {
        ConfigKeys keys = ConfigKeys.clientMetrics();
        for (String name : configs.keySet()) {
            if (keys.find(name) == null) {
                throw new InvalidRequestException(ConfigErrors.unknownKey(keys, "client metrics", name));
            }
        }
        for (var config : configs.entrySet()) {
            ConfigErrors.requireAccepted(keys, "client metrics", config.getKey(), config.getValue());
        }
        String interval = configs.get("interval.ms");
        if (interval != null) {
            int ms = Integer.parseInt(interval.trim());
            if (ms < SHORTEST_INTERVAL_MS || ms > LONGEST_INTERVAL_MS) {
                throw new InvalidRequestException("interval.ms cannot be " + ms + ". Use a whole number from "
                        + SHORTEST_INTERVAL_MS + " to " + LONGEST_INTERVAL_MS + ".");
            }
        }
        for (String match : ValueType.items(configs.getOrDefault("match", ""))) {
            if (!isMatch(match)) {
                throw new InvalidConfigurationException("match cannot hold " + ConfigErrors.quote(match)
                        + ". Write SELECTOR=REGEX, with one of " + String.join(", ", SELECTORS) + ".");
            }
        }
    }

    private static boolean isMatch(String match) {
        String[] sides = match.split("=", 0);
        if (sides.length != 2 || !SELECTORS.contains(sides[0].trim())) {
            return false;
        }
        try {
            Pattern.compile(sides[1].trim());
            return true;
        } catch (PatternSyntaxException e) {
            return false;
        }
    }
}
