package dev.quorate.tools.logging;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.StackTraceElementProxy;
import ch.qos.logback.core.LayoutBase;
import dev.quorate.tools.cli.Text;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** One line an event, in UTC. Control characters are escaped, so no name or message can forge a line. */
public final class LineLayout extends LayoutBase<ILoggingEvent> {
    @Override
    public String doLayout(ILoggingEvent event) {
        StringBuilder line = new StringBuilder(160);
        appendTime(line, event.getTimeStamp());
        String logger = event.getLoggerName();
        line.append(' ').append(event.getLevel()).append(' ');
        line.append(logger, logger.lastIndexOf('.') + 1, logger.length()).append(": ");
        line.append(Text.safe(String.valueOf(event.getFormattedMessage()))).append('\n');
        for (IThrowableProxy thrown = event.getThrowableProxy(); thrown != null; thrown = thrown.getCause()) {
            line.append("  caused by ").append(thrown.getClassName()).append(": ");
            line.append(Text.safe(String.valueOf(thrown.getMessage()))).append('\n');
            for (StackTraceElementProxy frame : thrown.getStackTraceElementProxyArray()) {
                line.append("    ").append(frame).append('\n');
            }
        }
        return line.toString();
    }

    // By hand: DateTimeFormatter takes a cold JVM tens of milliseconds to set up.
    private static void appendTime(StringBuilder line, long wallMs) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(Math.floorDiv(wallMs, 1000), 0, ZoneOffset.UTC);
        line.append(time.toLocalDate()).append('T');
        line.append(Integer.toString(100 + time.getHour()), 1, 3).append(':');
        line.append(Integer.toString(100 + time.getMinute()), 1, 3).append(':');
        line.append(Integer.toString(100 + time.getSecond()), 1, 3).append('.');
        line.append(Integer.toString(1000 + Math.floorMod(wallMs, 1000)), 1, 4).append('Z');
    }
}
