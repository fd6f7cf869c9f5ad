package dev.quorate.system.quorum;

import dev.quorate.harness.ClusterNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of a node's metadata log. */
final class MetadataFiles {
    private MetadataFiles() {}

    static List<Path> segments(ClusterNode node) {
        return list(node).stream()
                .filter(file -> file.toString().endsWith(".log"))
                .toList();
    }

    /** Without the one that formatting makes. */
    static List<Path> snapshots(ClusterNode node) {
        return list(node).stream()
                .filter(file -> file.toString().endsWith(".checkpoint") && offsetOf(file) > 0)
                .toList();
    }

    static long offsetOf(Path file) {
        return Long.parseLong(file.getFileName().toString().substring(0, 20));
    }

    /** Leaves the node only its identity, so that it must catch up from nothing. */
    static void deleteLog(ClusterNode node) throws IOException {
        for (Path file : list(node)) {
            Files.delete(file);
        }
    }

    private static List<Path> list(ClusterNode node) {
        try (Stream<Path> files = Files.list(node.metadataDirectory())) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
