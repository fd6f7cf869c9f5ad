package dev.quorate.harness;

import java.nio.file.Path;
import java.util.List;

/** Whose code a process runs. */
public sealed interface Kind {
    Kind QUORATE = new Quorate(Checkout.launcher());

    /** The release that Quorate stands in for. The others are resolved only in the long profile. */
    Kind KAFKA = new Kafka("4.4.0");

    static Kind kafka(String version) {
        return new Kafka(version);
    }

    /** Options that make a process cheap to start, for tests that do not measure it. */
    List<String> cheapJvmOptions();

    /** The tool is "server", "storage", "metadata-quorum" and so on; for Kafka, also any main class. */
    ProcessBuilder command(List<String> jvmOptions, String tool, List<String> arguments);

    /** Runs a tool as a process of its own, to its end. */
    Result run(String tool, String... arguments);

    /** A build of Quorate, through its launcher. */
    record Quorate(Path launcher) implements Kind {
        @Override
        public String toString() {
            return equals(QUORATE) ? "Quorate" : "Quorate at " + launcher;
        }

        @Override
        public Result run(String tool, String... arguments) {
            return Processes.run(command(cheapJvmOptions(), tool, List.of(arguments)));
        }

        @Override
        public List<String> cheapJvmOptions() {
            return List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m");
        }

        @Override
        public ProcessBuilder command(List<String> jvmOptions, String tool, List<String> arguments) {
            ProcessBuilder builder = new ProcessBuilder(launcher.toString(), tool);
            builder.command().addAll(arguments);
            builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
            builder.environment().put("JAVA_OPTS", String.join(" ", jvmOptions));
            builder.environment().putIfAbsent("QUORATE_CLASS_ARCHIVE", "manual");
            return builder;
        }
    }

    /** A stock release. */
    record Kafka(String version) implements Kind {
        @Override
        public Result run(String tool, String... arguments) {
            return Processes.run(command(cheapJvmOptions(), tool, List.of(arguments)));
        }

        @Override
        public List<String> cheapJvmOptions() {
            return KafkaRelease.of(version).cheapJvmOptions();
        }

        @Override
        public ProcessBuilder command(List<String> jvmOptions, String tool, List<String> arguments) {
            return KafkaRelease.of(version).command(jvmOptions, tool, arguments);
        }
    }
}
