package dev.quorate.tools.cli;

/** A bar for long work. It shows only on a terminal, and only once the work has taken a moment. */
public final class Progress implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final long REDRAW_NANOS = 200_000_000;

    private final Terminal terminal;
    private final String label;
    private final long total;
    private long done;
    private long drawnAt = System.nanoTime();
    private int drawnLength;

    Progress(Terminal terminal, String label, long total) {
        this.terminal = terminal;
        this.label = Text.safe(label);
        this.total = Math.max(1, total);
    }

    public synchronized void advance(long amount) {
        done = Math.min(total, done + amount);
        if (terminal.interactive() && System.nanoTime() - drawnAt >= REDRAW_NANOS) {
            int filled = (int) (WIDTH * done / total);
            draw(label + " [" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + 100 * done / total + "%");
        }
    }

    @Override
    public synchronized void close() {
        if (drawnLength > 0) {
            draw(" ".repeat(drawnLength));
        }
    }

    private void draw(String line) {
        terminal.err().append(line).append('\r').flush();
        drawnAt = System.nanoTime();
        drawnLength = line.length();
    }
}
