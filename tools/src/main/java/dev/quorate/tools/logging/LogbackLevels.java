package dev.quorate.tools.logging;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import dev.quorate.node.catalog.config.LogLevels;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Lets requests for {@code broker-loggers} read and change Logback's levels. */
public final class LogbackLevels implements LogLevels {
    private static final String FATAL = "FATAL";

    @Override
    public Map<String, String> all() {
        var levels = new TreeMap<String, String>();
        for (Logger logger : context().getLoggerList()) {
            Level level = logger.getEffectiveLevel();
            levels.put(
                    logger.getName().equals(Logger.ROOT_LOGGER_NAME) ? ROOT : logger.getName(),
                    level.equals(Level.OFF) ? FATAL : level.toString());
        }
        return levels;
    }

    /** Nothing is logged above ERROR, so Kafka's FATAL turns a logger off. */
    @Override
    public void set(String logger, @Nullable String level) {
        context()
                .getLogger(logger.equals(ROOT) ? Logger.ROOT_LOGGER_NAME : logger)
                .setLevel(level == null ? null : level.equals(FATAL) ? Level.OFF : Level.toLevel(level));
    }

    private static LoggerContext context() {
        return (LoggerContext) LoggerFactory.getILoggerFactory();
    }
}
