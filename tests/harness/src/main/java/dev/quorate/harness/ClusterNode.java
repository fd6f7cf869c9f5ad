package dev.quorate.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** One node of a {@link Cluster}: its settings, its directory and, while it runs, its process. */
public final class ClusterNode {
    /** The value of {@code process.roles}. */
    public enum Role {
        CONTROLLER,
        BROKER,
        OBSERVER
    }

    private final int id;
    private final Role role;
    private final Path root;
    private final int port = Ports.next();
    private final Uuid foundingDirectoryId = Uuid.randomUuid();
    private final Map<String, String> settings = new TreeMap<>();
    private final Map<String, String> environment = new TreeMap<>();
    private final List<String> extraJvmOptions = new ArrayList<>();
    private @Nullable List<String> jvmOptions;
    private List<String> wrapper = List.of();
    private String host = "127.0.0.1";
    private Kind kind;
    private @Nullable Process process;
    private boolean paused;
    private int earlierRunsLogLength;

    ClusterNode(int id, Role role, Kind kind, Path clusterDirectory) {
        this.id = id;
        this.role = role;
        this.kind = kind;
        root = clusterDirectory.resolve("node-" + id);
    }

    public int id() {
        return id;
    }

    public Role role() {
        return role;
    }

    public Kind kind() {
        return kind;
    }

    public String host() {
        return host;
    }

    /** The port of its listener: CONTROLLER on a controller, PLAINTEXT on the others. */
    public int port() {
        return port;
    }

    public String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    /** The value of {@code log.dirs}. */
    public Path dataDirectory() {
        return root.resolve("data");
    }

    /** Where the segments and snapshots are. */
    public Path metadataDirectory() {
        return dataDirectory().resolve("__cluster_metadata-0");
    }

    /** The id that a founder of a dynamic quorum is given. */
    Uuid foundingDirectoryId() {
        return foundingDirectoryId;
    }

    /** The id in its {@code meta.properties}. */
    public Uuid directoryId() {
        return Directories.directoryId(dataDirectory());
    }

    /** Takes effect at the next start. */
    public ClusterNode set(String key, Object value) {
        settings.put(key, value.toString());
        return this;
    }

    public ClusterNode unset(String key) {
        settings.remove(key);
        return this;
    }

    public Map<String, String> settings() {
        return Collections.unmodifiableMap(settings);
    }

    /** The next start runs this kind, on the same settings and directory. */
    public ClusterNode switchTo(Kind next) {
        kind = next;
        return this;
    }

    /** Replaces the cheap options. With none, the node runs on its defaults. */
    public ClusterNode jvmOptions(String... options) {
        jvmOptions = List.of(options);
        return this;
    }

    public ClusterNode addJvmOptions(String... options) {
        extraJvmOptions.addAll(List.of(options));
        return this;
    }

    public ClusterNode environment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Puts these words before the command. They must {@code exec} it, so that signals reach the node. */
    public ClusterNode wrapWith(String... words) {
        wrapper = List.of(words);
        return this;
    }

    public List<String> wrapper() {
        return wrapper;
    }

    /** Tells the harness where the node is. Its settings stay as they are. */
    public ClusterNode moveTo(String newHost) {
        host = newHost;
        return this;
    }

    /** Writes the current settings and returns their file. */
    public synchronized Path settingsFile() {
        Path file = root.resolve("server.properties");
        Properties properties = new Properties();
        properties.putAll(settings);
        try {
            Files.createDirectories(root);
            // A node that is just starting would find the file empty if it were written in place.
            Path draft = root.resolve("server.properties.draft");
            try (Writer writer = Files.newBufferedWriter(draft, StandardCharsets.ISO_8859_1)) {
                properties.store(writer, null);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file;
    }

    /** Runs {@code storage format} of the node's own kind. */
    public Result format(String clusterId, List<String> arguments) {
        List<String> words = new ArrayList<>(List.of(
                "format", "--cluster-id=" + clusterId, "-c", settingsFile().toString()));
        words.addAll(arguments);
        if (!kind.equals(Kind.QUORATE)) {
            return kind.run("storage", words.toArray(String[]::new));
        }
        words.add(0, "storage");
        return Result.ofQuorate(words.toArray(String[]::new));
    }

    /** Launches the process and returns at once. */
    public ClusterNode start() {
        return startWith(settingsFile());
    }

    /** As {@link #start}, on a settings file of the caller's. */
    public ClusterNode startWith(Path file) {
        if (isRunning()) {
            throw new IllegalStateException(this + " is already running");
        }
        List<String> options = new ArrayList<>(jvmOptions == null ? kind.cheapJvmOptions() : jvmOptions);
        options.addAll(extraJvmOptions);
        ProcessBuilder builder = kind.command(options, "server", List.of(file.toString()));
        builder.command().addAll(0, wrapper);
        builder.environment().putAll(environment);
        builder.directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(logFile().toFile()));
        earlierRunsLogLength = process == null ? 0 : log().length();
        process = Processes.start(builder);
        paused = false;
        Logs.register(logFile());
        return this;
    }

    /** Waits until its port takes connections, and fails at once if the process has ended. */
    public ClusterNode awaitListening() {
        Await.that(this + " listens").failFast(this::requireRunning).until(() -> {
            try (Socket socket = new Socket(host, port)) {
                return socket.isConnected();
            }
        });
        return this;
    }

    /** Only since its last start: a slow earlier run may have logged the same, and would end the wait too soon. */
    public ClusterNode awaitLog(String text) {
        Await.that(this + " logs '" + text + "'").until(() -> logOfThisRun().contains(text));
        return this;
    }

    /** Sends SIGTERM, waits, and returns the exit code. */
    public int stop() {
        requestStop();
        return awaitExit();
    }

    /** Sends SIGTERM and returns at once. */
    public void requestStop() {
        process().destroy();
    }

    /** Sends SIGKILL and waits until the process is gone. A node that is not running is left as it is. */
    public void kill() {
        if (process != null) {
            process.destroyForcibly();
            awaitExit();
        }
    }

    /** SIGSTOP. */
    public void pause() {
        Processes.signal(process(), "STOP");
        paused = true;
    }

    /** SIGCONT. */
    public void resume() {
        Processes.signal(process(), "CONT");
        paused = false;
    }

    public int awaitExit() {
        if (!Processes.awaitExit(process(), Await.PATIENCE)) {
            throw new AssertionError(this + " did not exit:\n" + Logs.tail(logFile()));
        }
        return process().exitValue();
    }

    public boolean isRunning() {
        return process != null && process.isAlive();
    }

    /** Running and not paused. */
    public boolean isResponsive() {
        return isRunning() && !paused;
    }

    public void requireRunning() {
        if (!isRunning()) {
            throw new AssertionError(this + " has exited:\n" + Logs.tail(logFile()));
        }
    }

    public Process process() {
        return Objects.requireNonNull(process, "The node has never been started");
    }

    /** All that it has printed, in all its runs. */
    public String log() {
        return Logs.read(logFile());
    }

    String logOfThisRun() {
        return log().substring(earlierRunsLogLength);
    }

    /** Deletes its data, as if the disk had been replaced. */
    public void wipe() {
        Directories.delete(dataDirectory());
    }

    /** A new plaintext connection to its listener. */
    public Wire connect() {
        return Wire.connect(host, port);
    }

    private Path logFile() {
        return root.resolve("server.log");
    }

    @Override
    public String toString() {
        return role.name().toLowerCase(Locale.ROOT) + " " + id + " (" + kind + ")";
    }
}
