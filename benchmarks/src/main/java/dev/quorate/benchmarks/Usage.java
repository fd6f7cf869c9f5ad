package dev.quorate.benchmarks;

import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Processes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a node's process takes of the machine. It needs Linux and a JDK. */
public final class Usage {
    private static final double MEGABYTE = 1e6;

    private Usage() {}

    public static double cpuMicros(List<ClusterNode> nodes) {
        return nodes.stream()
                        .mapToLong(node -> node.process()
                                .info()
                                .totalCpuDuration()
                                .orElseThrow()
                                .toNanos())
                        .sum()
                / 1e3;
    }

    public static double residentMegabytes(ClusterNode node) {
        try {
            return lastNumberOf(Files.readString(Path.of("/proc", pid(node), "status")), "VmRSS:") * 1024 / MEGABYTE;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The histogram follows a full collection. */
    public static double liveHeapMegabytes(ClusterNode node) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        return lastNumberOf(
                        Processes.run(new ProcessBuilder(jcmd, pid(node), "GC.class_histogram"))
                                .successfulOutput(),
                        "Total")
                / MEGABYTE;
    }

    private static String pid(ClusterNode node) {
        return Long.toString(node.process().pid());
    }

    private static long lastNumberOf(String text, String lineStart) {
        String line = text.lines()
                .filter(each -> each.startsWith(lineStart))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll(".*?(\\d+)\\D*$", "$1"));
    }
}
