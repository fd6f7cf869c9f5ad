package dev.quorate.harness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The jars of one stock release, and the main class of each of its tools. */
final class KafkaRelease {
    private static final Map<String, KafkaRelease> RELEASES = new ConcurrentHashMap<>();
    private static final String TOOLS = "org.apache.kafka.tools.";

    /** Tools move between packages from release to release, so some have two homes. */
    private static final Map<String, List<String>> MAIN_CLASSES = Map.ofEntries(
            Map.entry("server", List.of("kafka.Kafka")),
            Map.entry("storage", List.of(TOOLS + "StorageTool", "kafka.tools.StorageTool")),
            Map.entry("dump-log", List.of(TOOLS + "DumpLogSegments", "kafka.tools.DumpLogSegments")),
            Map.entry("configs", List.of(TOOLS + "ConfigCommand", "kafka.admin.ConfigCommand")),
            Map.entry("acls", List.of(TOOLS + "AclCommand", "kafka.admin.AclCommand")),
            Map.entry("metadata-quorum", List.of(TOOLS + "MetadataQuorumCommand")),
            Map.entry("topics", List.of(TOOLS + "TopicCommand")),
            Map.entry("cluster", List.of(TOOLS + "ClusterTool")),
            Map.entry("features", List.of(TOOLS + "FeatureCommand")),
            Map.entry("leader-election", List.of(TOOLS + "LeaderElectionCommand")),
            Map.entry("reassign-partitions", List.of(TOOLS + "reassign.ReassignPartitionsCommand")),
            Map.entry("delegation-tokens", List.of(TOOLS + "DelegationTokenCommand")));

    private final String classPath;
    private @Nullable Path archive;

    private KafkaRelease(String version) {
        Path list = Checkout.home().resolve("tests/peers/kafka-" + version + "/target/classpath.txt");
        try {
            classPath = Files.readString(list).strip();
        } catch (IOException e) {
            throw new UncheckedIOException("Kafka " + version + " is not resolved. Run mvn package -Plong.", e);
        }
    }

    static KafkaRelease of(String version) {
        return RELEASES.computeIfAbsent(version, KafkaRelease::new);
    }

    synchronized List<String> cheapJvmOptions() {
        if (archive == null) {
            int identity = Objects.hash(
                    classPath,
                    System.getProperty("java.home"),
                    Runtime.version().toString());
            archive = KafkaArchive.ensure(this, Checkout.scratch().resolve("kafka-" + Integer.toHexString(identity)));
        }
        return List.of(
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx512m",
                "-XX:-UsePerfData",
                "-XX:SharedArchiveFile=" + archive);
    }

    ProcessBuilder command(List<String> jvmOptions, String tool, List<String> arguments) {
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        words.add("-Dlogback.configurationFile="
                + Checkout.home().resolve("tests/harness/src/main/resources/kafka-logback.xml"));
        words.addAll(jvmOptions);
        words.add(mainClass(tool));
        words.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().put("CLASSPATH", classPath);
        return builder;
    }

    String classPath() {
        return classPath;
    }

    String mainClass(String tool) {
        List<String> homes = MAIN_CLASSES.getOrDefault(tool, List.of(tool));
        return homes.size() == 1 || has(homes.get(0)) ? homes.get(0) : homes.get(1);
    }

    private boolean has(String className) {
        try {
            List<URL> jars = new ArrayList<>();
            for (String jar : classPath.split(File.pathSeparator, -1)) {
                jars.add(Path.of(jar).toUri().toURL());
            }
            try (URLClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new), null)) {
                return loader.findResource(className.replace('.', '/') + ".class") != null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
