package dev.quorate.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes over the nodes' log. A logged stack trace fails the run, and a replay prints everything in simulated time. */
final class Trace extends AppenderBase<ILoggingEvent> {
    private final World world;
    private final boolean printing;
    private int speaker;

    Trace(World world, boolean printing) {
        this.world = world;
        this.printing = printing;
    }

    void install() {
        var root = ((LoggerContext) LoggerFactory.getILoggerFactory()).getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.setLevel(printing ? Level.INFO : Level.ERROR);
        root.addAppender(this);
        start();
    }

    boolean isPrinting() {
        return printing;
    }

    void attributeTo(int nodeId) {
        speaker = nodeId;
    }

    void tell(int nodeId, String what) {
        if (printing) {
            System.out.printf("%9.3f ms  node %-3d %s%n", world.micros() / (double) World.MS, nodeId, what);
        }
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (printing) {
            tell(speaker, event.getFormattedMessage());
        }
        if (event.getThrowableProxy() instanceof ThrowableProxy thrown
                && event.getLevel().equals(Level.ERROR)) {
            world.fail("Node " + speaker + " logged: " + event.getFormattedMessage(), thrown.getThrowable());
        }
    }
}
