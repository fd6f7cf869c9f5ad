package dev.quorate.node.catalog.config;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The logging back end's levels. The distribution provides one as a service; an embedding application need not. */
public interface LogLevels {
    String ROOT = "root";

    /** The level in force for each logger, under Kafka's names for levels. */
    Map<String, String> all();

    /** Null makes the logger follow its parent again. */
    void set(String logger, @Nullable String level);
}
