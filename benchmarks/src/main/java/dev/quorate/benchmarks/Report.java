package dev.quorate.benchmarks;

import dev.quorate.benchmarks.Results.Comparison;
import dev.quorate.benchmarks.Results.Measurement;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The results as Markdown tables and as a chart. */
final class Report {
    private static final int LABEL_WIDTH = 440;
    private static final int BAR_WIDTH = 400;
    private static final int LINE_HEIGHT = 22;
    private static final double WIDEST_RATIO = 100;

    private Report() {}

    /** The rows that have been measured: those with a peer in one table, and the others in a second. */
    static String tables(List<Row> rows, Results results) {
        List<Comparison> comparisons = comparisons(rows, results);
        List<Measurement> measurements =
                rows.stream().flatMap(row -> results.measure(row).stream()).toList();
        return (comparisons.isEmpty() ? "" : comparisonTable(comparisons) + "\n")
                + (measurements.isEmpty() ? "" : measurementTable(measurements) + "\n");
    }

    static List<Comparison> comparisons(List<Row> rows, Results results) {
        return rows.stream().flatMap(row -> results.compare(row).stream()).toList();
    }

    private static String measurementTable(List<Measurement> measurements) {
        var table = new StringBuilder("| Scenario | Quorate | Limit | Runs |\n|---|--:|--:|--:|\n");
        for (Measurement each : measurements) {
            Row row = each.row();
            String limit = each.limit().stream()
                    .mapToObj(most -> row.format(most) + (each.quorate() <= most ? "" : ", missed"))
                    .collect(Collectors.joining());
            table.append(
                    "| %s | %s | %s | %d |%n".formatted(row.label(), row.format(each.quorate()), limit, each.runs()));
        }
        return table.toString();
    }

    private static String comparisonTable(List<Comparison> comparisons) {
        var table = new StringBuilder(
                "| Scenario | Kafka | Quorate | Ratio | Target | Runs |\n|---|--:|--:|--:|--:|--:|\n");
        for (Comparison each : comparisons) {
            Row row = each.row();
            table.append(String.format(
                    Locale.ROOT,
                    "| %s | %s | %s | %.1fx | %.1fx%s | %d |%n",
                    row.label(),
                    row.format(each.kafka()),
                    row.format(each.quorate()),
                    each.ratio(),
                    each.target(),
                    each.ratio() >= each.target() ? "" : ", missed",
                    each.runs()));
        }
        return table.toString();
    }

    /** One bar for each ratio, on a logarithmic scale, with a tick at its target. */
    static String chart(List<Comparison> comparisons) {
        int height = (comparisons.size() + 2) * LINE_HEIGHT;
        var svg = new StringBuilder(String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="%d" y="16" font-weight="bold">Times better than Kafka (log scale; the tick is the target)</text>
                """, LABEL_WIDTH + BAR_WIDTH + 60, height, LABEL_WIDTH));
        int y = LINE_HEIGHT + 6;
        for (Comparison each : comparisons) {
            double width = scaled(each.ratio());
            double target = scaled(each.target());
            svg.append(String.format(
                    Locale.ROOT,
                    """
                    <g transform="translate(%d %d)"><text x="-8" y="12" text-anchor="end">%s</text>\
                    <rect width="%.0f" height="16" fill="%s"/><rect x="%.0f" y="-2" width="2" height="20"/>\
                    <text x="%.0f" y="12">%.1fx</text></g>
                    """,
                    LABEL_WIDTH,
                    y,
                    each.row().label().replace("`", ""),
                    width,
                    each.ratio() >= each.target() ? "#4c9f70" : "#d9822b",
                    target,
                    Math.max(width, target) + 8,
                    each.ratio()));
            y += LINE_HEIGHT;
        }
        return svg.append("</svg>\n").toString();
    }

    private static double scaled(double ratio) {
        return BAR_WIDTH * Math.log(Math.max(1, Math.min(ratio, WIDEST_RATIO))) / Math.log(WIDEST_RATIO);
    }
}
