package dev.quorate.harness;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Starts processes that cannot outlive this JVM, even if it is killed. */
public final class Processes {
    private static final Duration COMMAND_LIMIT = Await.PATIENCE.multipliedBy(2);

    /** Reads the ids of our live children, a line each time that they change, and ends the last set when we are gone. */
    private static final String WATCHDOG =
            "trap '' INT TERM HUP; while read -r line; do live=$line; done; [ -z \"$live\" ] || kill -9 $live";

    private static final Set<Long> LIVE = new HashSet<>();
    private static final Writer TO_WATCHDOG = startWatchdog();

    private Processes() {}

    public static Process start(ProcessBuilder builder) {
        try {
            Process process = builder.start();
            watch(process.pid(), true);
            process.onExit().thenRun(() -> watch(process.pid(), false));
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs the command, with no input, to its end. */
    public static Result run(ProcessBuilder builder) {
        try {
            Path out = Files.createTempFile("command", ".out");
            Path err = Files.createTempFile("command", ".err");
            try {
                Process process = start(builder.redirectOutput(out.toFile()).redirectError(err.toFile()));
                process.getOutputStream().close();
                if (!awaitExit(process, COMMAND_LIMIT)) {
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                    process.destroyForcibly();
                    throw new AssertionError(builder.command() + " did not end:\n" + Logs.read(out) + Logs.read(err));
                }
                return new Result(process.exitValue(), Logs.read(out), Logs.read(err));
            } finally {
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a script that must succeed. Its arguments are {@code $1} and so on. */
    public static void shell(String script, String... arguments) {
        var builder = new ProcessBuilder("sh", "-c", script, "sh");
        builder.command().addAll(List.of(arguments));
        run(builder).successfulOutput();
    }

    static void signal(Process process, String signal) {
        Process kill = start(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()));
        if (!awaitExit(kill, COMMAND_LIMIT) || kill.exitValue() != 0) {
            throw new IllegalStateException("Process " + process.pid() + " did not take SIG" + signal);
        }
    }

    static boolean awaitExit(Process process, Duration limit) {
        try {
            return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static synchronized void watch(long pid, boolean alive) {
        if (alive) {
            LIVE.add(pid);
        } else {
            LIVE.remove(pid);
        }
        try {
            TO_WATCHDOG.write(
                    String.join(" ", LIVE.stream().map(String::valueOf).toList()) + "\n");
            TO_WATCHDOG.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Writer startWatchdog() {
        try {
            Process watchdog = new ProcessBuilder("sh", "-c", WATCHDOG)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
            return new OutputStreamWriter(watchdog.getOutputStream(), StandardCharsets.US_ASCII);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
