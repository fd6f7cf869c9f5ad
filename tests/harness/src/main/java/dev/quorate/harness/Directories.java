package dev.quorate.harness;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/** Chores on nodes' data directories. */
final class Directories {
    private static final String META_PROPERTIES = "meta.properties";

    private Directories() {}

    /** Writes the one file that formatting a stock broker makes, which saves starting a JVM for it. */
    static void formatBroker(ClusterNode broker, String clusterId) {
        try {
            for (String directory :
                    Objects.requireNonNull(broker.settings().get("log.dirs")).split(",", -1)) {
                Files.writeString(
                        Files.createDirectories(Path.of(directory)).resolve(META_PROPERTIES),
                        "version=1\ncluster.id=%s\nnode.id=%d\ndirectory.id=%s\n"
                                .formatted(clusterId, broker.id(), Uuid.randomUuid()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Uuid directoryId(Path directory) {
        try (Reader reader = Files.newBufferedReader(directory.resolve(META_PROPERTIES))) {
            Properties properties = new Properties();
            properties.load(reader);
            return Uuid.fromString(properties.getProperty("directory.id"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void delete(Path directory) {
        if (!Files.exists(directory)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(directory)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
