package dev.quorate.tools.demo;

import dev.quorate.tools.cli.CommandException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The demo's nodes as processes. Unless they are kept, they and their files go when the demo ends, however it ends. */
final class NodeProcesses implements AutoCloseable {
    private final LocalCluster cluster;
    private final String launcher;
    private final Map<Integer, Process> processes = new TreeMap<>();
    private boolean finished;

    NodeProcesses(LocalCluster cluster, String launcher) {
        this.cluster = cluster;
        this.launcher = launcher;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "clean-up"));
    }

    synchronized void start(int id) throws IOException {
        if (finished) {
            throw new CommandException("The demo was interrupted.");
        }
        ProcessBuilder builder = new ProcessBuilder(
                        launcher, "server", cluster.settingsFile(id).toString())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(cluster.logFile(id).toFile()));
        processes.put(id, builder.start());
    }

    /** Sends SIGKILL and returns at once. */
    synchronized void kill(int id) {
        Objects.requireNonNull(processes.remove(id)).destroyForcibly();
    }

    /** Throws with a node's last words if it has exited by itself. */
    synchronized void requireAllRunning() {
        processes.forEach((id, process) -> {
            if (!process.isAlive()) {
                throw new CommandException("Node " + id + " has stopped: " + lastLine(cluster.logFile(id)));
            }
        });
    }

    /** Leaves the nodes running, and returns their process ids. */
    synchronized List<Long> keep() {
        finished = true;
        return processes.values().stream().map(Process::pid).toList();
    }

    @Override
    public synchronized void close() {
        if (finished) {
            return;
        }
        finished = true;
        processes.values().forEach(Process::destroyForcibly);
        processes.values().forEach(process -> process.onExit().join());
        cluster.delete();
    }

    private static String lastLine(Path log) {
        try {
            return Files.readAllLines(log).stream().reduce("it logged nothing.", (earlier, later) -> later);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
