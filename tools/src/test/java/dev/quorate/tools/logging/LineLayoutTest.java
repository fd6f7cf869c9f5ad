package dev.quorate.tools.logging;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LineLayoutTest {
    @Test
    void aNameCannotForgeALine() {
        LoggingEvent event = new LoggingEvent();
        event.setLoggerName("dev.quorate.Topics");
        event.setLevel(Level.INFO);
        event.setTimeStamp(Instant.parse("2027-01-02T03:04:05.006Z").toEpochMilli());
        event.setMessage("Created {}");
        event.setArgumentArray(new Object[] {"a\nERROR forged"});
        event.setThrowableProxy(new ThrowableProxy(new IOException("b\nERROR forged")));

        assertThat(new LineLayout().doLayout(event))
                .startsWith("2027-01-02T03:04:05.006Z INFO Topics: Created a\\nERROR forged\n")
                .contains("java.io.IOException: b\\nERROR forged\n")
                .doesNotContain("\nERROR");
    }
}
