package dev.quorate.tools.logging;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Gives SLF4J a Logback that {@link ConsoleLogging} has set up, without either's search of the class path. */
public final class DirectLogback implements SLF4JServiceProvider {
    private final LoggerContext loggers = new LoggerContext();
    private final IMarkerFactory markers = new BasicMarkerFactory();
    private final MDCAdapter diagnosticContext = new LogbackMDCAdapter();

    /** For a {@code main} method, before anything logs. A set-up or a provider of the user's own wins. */
    public static void choose() {
        if (!ConsoleLogging.isOverridden()) {
            System.getProperties().putIfAbsent("slf4j.provider", DirectLogback.class.getName());
            // SLF4J would otherwise announce the choice.
            System.getProperties().putIfAbsent("slf4j.internal.verbosity", "WARN");
        }
    }

    @Override
    public void initialize() {
        loggers.setMDCAdapter(diagnosticContext);
        new ConsoleLogging().configure(loggers);
        loggers.start();
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return loggers;
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return diagnosticContext;
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }
}
