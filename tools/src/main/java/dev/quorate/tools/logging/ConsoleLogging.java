package dev.quorate.tools.logging;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import org.slf4j.Logger;

/** Sends the log to standard error. It is code because parsing XML would add a fifth of a second to every start. */
public final class ConsoleLogging extends ContextAwareBase implements Configurator {
    static boolean isOverridden() {
        return System.getProperty("logback.configurationFile") != null;
    }

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        if (isOverridden()) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        LineLayout layout = new LineLayout();
        layout.setContext(loggers);
        layout.start();
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setContext(loggers);
        encoder.setLayout(layout);
        encoder.start();
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(loggers);
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();

        loggers.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
        Level level = Level.toLevel(System.getProperty("quorate.log.level"), Level.WARN);
        Level libraryLevel = level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN;
        loggers.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(level);
        loggers.getLogger("org.apache.kafka").setLevel(libraryLevel);
        loggers.getLogger("io.netty").setLevel(libraryLevel);
        // Its client warns, with a stack trace, of each attempt to connect. The command reports the outcome.
        loggers.getLogger("org.apache.zookeeper").setLevel(level.equals(Level.WARN) ? Level.OFF : libraryLevel);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }
}
