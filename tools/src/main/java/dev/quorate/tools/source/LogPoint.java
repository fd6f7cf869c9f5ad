package dev.quorate.tools.source;

import dev.quorate.node.role.Committed;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A point of the log: after the last record that is past neither the offset nor the time. */
public record LogPoint(long offset, long timestampMs) {
    /** Before the first record. */
    public static final LogPoint BEGINNING = ofOffset(-1);

    public static final LogPoint END = ofOffset(Long.MAX_VALUE);

    /** For picocli. */
    public static final class Converter implements ITypeConverter<LogPoint> {
        @Override
        public LogPoint convert(String text) {
            return parse(text);
        }
    }

    public static LogPoint ofOffset(long offset) {
        return new LogPoint(offset, Long.MAX_VALUE);
    }

    /** Takes an offset, a date or time in ISO 8601 (local unless it has a zone), an age such as 90m, or "now". */
    public static LogPoint parse(String text) {
        if (text.equals("now")) {
            return END;
        }
        if (text.matches("\\d{1,18}")) {
            return ofOffset(Long.parseLong(text));
        }
        try {
            return new LogPoint(Long.MAX_VALUE, time(text).toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException e) {
            throw new TypeConversionException(
                    "write an offset, a time such as 2027-01-04T09:30:00Z, or an age such as 90m");
        }
    }

    private static Instant time(String text) {
        if (text.matches("\\d{1,9}[smhd]")) {
            return Instant.now().minus(Duration.parse((text.endsWith("d") ? "P" : "PT") + text));
        }
        if (text.matches("\\d{4}-\\d\\d-\\d\\d")) {
            return LocalDate.parse(text).atStartOfDay(ZoneId.systemDefault()).toInstant();
        }
        TemporalAccessor parsed =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
        return parsed instanceof LocalDateTime local
                ? local.atZone(ZoneId.systemDefault()).toInstant()
                : Instant.from(parsed);
    }

    /** Names the last record of a state, for messages. */
    public static String describe(Committed state) {
        return "offset " + (state.endOffset() - 1) + " (" + Instant.ofEpochMilli(state.timestampMs()) + ")";
    }

    /** The last point that leaves out a record at exactly this offset or time. */
    public LogPoint justBefore() {
        if (isOffset()) {
            return ofOffset(offset - 1);
        }
        return equals(END) ? END : new LogPoint(offset, timestampMs - 1);
    }

    /** Whether the state holds nothing that came after this point. */
    public boolean covers(Committed state) {
        return covers(state.endOffset(), state.timestampMs());
    }

    /** Whether a batch or a snapshot that ends so lies wholly within this point. */
    boolean covers(long endOffset, long lastTimestampMs) {
        return endOffset - 1 <= offset && lastTimestampMs <= timestampMs;
    }

    boolean isOffset() {
        return offset != Long.MAX_VALUE;
    }
}
