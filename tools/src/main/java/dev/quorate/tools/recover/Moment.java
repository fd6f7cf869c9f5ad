package dev.quorate.tools.recover;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import picocli.CommandLine.TypeConversionException;

/** A point of the log: after the last record that is past neither the offset nor the time. */
public record Moment(long offset, long timestampMs) {
    public static final Moment END = new Moment(Long.MAX_VALUE, Long.MAX_VALUE);

    /** Takes an offset, a time in ISO 8601 (local unless it has a zone), or an age such as 90m. */
    public static Moment parse(String text) {
        if (text.matches("\\d{1,18}")) {
            return new Moment(Long.parseLong(text), Long.MAX_VALUE);
        }
        try {
            return new Moment(Long.MAX_VALUE, time(text).toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException e) {
            throw new TypeConversionException(
                    "write an offset, a time such as 2027-01-04T09:30:00Z, or an age such as 90m");
        }
    }

    private static Instant time(String text) {
        if (text.matches("\\d{1,9}[smhd]")) {
            return Instant.now().minus(Duration.parse((text.endsWith("d") ? "P" : "PT") + text));
        }
        TemporalAccessor parsed =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
        return parsed instanceof LocalDateTime local
                ? local.atZone(ZoneId.systemDefault()).toInstant()
                : Instant.from(parsed);
    }

    boolean isOffset() {
        return offset != Long.MAX_VALUE;
    }

    /** Whether a batch or a snapshot that ends so lies wholly within this moment. */
    boolean covers(long endOffset, long lastTimestampMs) {
        return endOffset - 1 <= offset && lastTimestampMs <= timestampMs;
    }
}
