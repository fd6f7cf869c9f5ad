package dev.quorate.node.catalog.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.jspecify.annotations.Nullable;

/** This node's log levels as a config resource. They are not replicated, and last until the process ends. */
public final class Loggers {
    private static final List<String> LEVELS = List.of("FATAL", "ERROR", "WARN", "INFO", "DEBUG", "TRACE");

    private final int nodeId;
    private final Iterable<LogLevels> backEnds;

    public Loggers(int nodeId) {
        this(nodeId, ServiceLoader.load(LogLevels.class));
    }

    Loggers(int nodeId, Iterable<LogLevels> backEnds) {
        this.nodeId = nodeId;
        this.backEnds = backEnds;
    }

    synchronized Map<String, String> levels(String resourceName) {
        if (ConfigErrors.nodeId(resourceName) != nodeId) {
            throw new InvalidRequestException(
                    "This is node " + nodeId + ". Ask node " + resourceName + " itself about its loggers.");
        }
        var levels = new TreeMap<String, String>();
        for (LogLevels backEnd : backEnds) {
            levels.putAll(backEnd.all());
        }
        return levels;
    }

    /** Applies all of the changes or, by throwing an API exception, none. The caller has checked permissions. */
    public synchronized void alter(AlterConfigsResource resource, boolean validateOnly) {
        Set<String> known = levels(resource.resourceName()).keySet();
        Map<String, @Nullable String> changes = new LinkedHashMap<>();
        for (var config : resource.configs()) {
            boolean sets = config.configOperation() == ConfigChanges.SET;
            if (!sets && config.configOperation() != ConfigChanges.DELETE) {
                throw new InvalidRequestException("A log level is not a list. Set it or delete it.");
            }
            if (!known.contains(config.name())) {
                throw new InvalidConfigurationException("There is no logger " + ConfigErrors.quote(config.name())
                        + ". Describe this node's loggers to see their names.");
            }
            if (sets && (config.value() == null || !LEVELS.contains(config.value()))) {
                throw new InvalidConfigurationException("That is no log level. Use one of " + LEVELS + ".");
            }
            if (!sets && config.name().equals(LogLevels.ROOT)) {
                throw new InvalidRequestException("The root logger has no parent to follow. Set its level instead.");
            }
            changes.put(config.name(), sets ? config.value() : null);
        }
        if (!validateOnly) {
            for (LogLevels backEnd : backEnds) {
                changes.forEach(backEnd::set);
            }
        }
    }
}
