package dev.quorate.benchmarks;

import java.util.Locale;

/** One line of the results. Its label is unique among all scenarios. */
public record Row(String label, Unit unit, Target target) {
    /** What a figure counts. */
    public enum Unit {
        MILLISECONDS(" ms"),
        MICROSECONDS(" µs"),
        MEGABYTES(" MB"),
        PER_SECOND("/s"),
        COUNT("");

        private final String suffix;

        Unit(String suffix) {
            this.suffix = suffix;
        }
    }

    /** What the project holds itself to. */
    public sealed interface Target {}

    /** At least so many times better than Kafka. */
    public record BeatsKafka(double ratio) implements Target {}

    public record AtMost(double limit) implements Target {}

    /** At most so many times Quorate's own figure in another row of the same unit. */
    public record AtMostTimes(double factor, Row other) implements Target {}

    /** A figure of Quorate's that is only reported. */
    public record None() implements Target {}

    /** A row that must be so many times better than Kafka's. */
    public Row(String label, Unit unit, double ratio) {
        this(label, unit, new BeatsKafka(ratio));
    }

    public static Row millis(String label, double ratio) {
        return new Row(label, Unit.MILLISECONDS, ratio);
    }

    /** How many times better the first figure is than the second. */
    double ratio(double figure, double other) {
        return unit == Unit.PER_SECOND ? figure / other : other / figure;
    }

    String format(double figure) {
        String digits = figure >= 100 || unit == Unit.COUNT ? "%,.0f" : figure >= 10 ? "%.1f" : "%.2f";
        return String.format(Locale.ROOT, digits, figure) + unit.suffix;
    }
}
