package dev.quorate.benchmarks;

import java.util.Locale;

/**
 * One line of the results.
 *
 * @param must the ratio to Kafka that the project holds itself to
 */
record Row(String label, Unit unit, double must) {
    /** What a figure counts. */
    enum Unit {
        MILLISECONDS("ms"),
        MICROSECONDS("µs"),
        MEGABYTES("MB"),
        PER_SECOND("/s");

        final String symbol;

        Unit(String symbol) {
            this.symbol = symbol;
        }
    }

    static Row millis(String label, double must) {
        return new Row(label, Unit.MILLISECONDS, must);
    }

    /** How many times better the first figure is than the second. */
    double ratio(double figure, double other) {
        return unit == Unit.PER_SECOND ? figure / other : other / figure;
    }

    String format(double figure) {
        String digits = figure >= 100 ? "%,.0f" : figure >= 10 ? "%.1f" : "%.2f";
        return String.format(Locale.ROOT, digits, figure) + (unit == Unit.PER_SECOND ? "" : " ") + unit.symbol;
    }
}
