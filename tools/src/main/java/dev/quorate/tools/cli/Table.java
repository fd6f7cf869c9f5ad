package dev.quorate.tools.cli;

import java.util.ArrayList;
import java.util.List;

/** Rows in left-aligned columns, padded and tab-terminated as Kafka's tools print them. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;

    public Table(String... headings) {
        widths = new int[headings.length];
        row((Object[]) headings);
    }

    public void row(Object... cells) {
        List<String> row = new ArrayList<>();
        for (int column = 0; column < widths.length; column++) {
            String cell = Text.safe(cells[column].toString());
            widths[column] = Math.max(widths[column], cell.length());
            row.add(cell);
        }
        rows.add(row);
    }

    public void printTo(Terminal terminal) {
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                line.append(cell)
                        .append(" ".repeat(widths[column] - cell.length()))
                        .append('\t');
            }
            terminal.println(line.toString());
        }
    }
}
