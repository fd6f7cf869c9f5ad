package dev.quorate.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** The logs of the nodes that this JVM has started, to show when a test fails. */
public final class Logs {
    private static final int TAIL_LINES = 25;
    private static final int LINE_LENGTH = 400;
    private static final Set<Path> FILES = new CopyOnWriteArraySet<>();

    private Logs() {}

    /** The end of each log that has been written to since then. */
    public static String tailsSince(Instant since) {
        StringBuilder tails = new StringBuilder();
        for (Path file : FILES) {
            if (file.toFile().lastModified() >= since.toEpochMilli()) {
                tails.append("--- ").append(file).append('\n').append(tail(file));
            }
        }
        return tails.toString();
    }

    static void register(Path file) {
        FILES.add(file);
    }

    static String tail(Path file) {
        List<String> lines = read(file).lines().toList();
        StringBuilder tail = new StringBuilder();
        for (String line : lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size())) {
            tail.append(line, 0, Math.min(line.length(), LINE_LENGTH)).append('\n');
        }
        return tail.toString();
    }

    static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
