package dev.quorate.storage;

import dev.quorate.raft.ReplicaKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Properties;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Whose directory this is: the content of {@code meta.properties}.
 *
 * @param clusterId opaque text
 * @param directoryId {@link ReplicaKey#NO_DIRECTORY} if the file has none, as before Kafka 3.7
 */
public record MetaProperties(String clusterId, int nodeId, UUID directoryId) {
    /** Null if the directory is not formatted. Reads version 0, which ZooKeeper-mode brokers wrote, and version 1. */
    public static @Nullable MetaProperties read(Disk disk, Path directory) {
        Layout layout = new Layout(disk, directory);
        byte[] content = layout.readSmall(layout.metaProperties());
        return content == null ? null : parse(layout.metaProperties(), content);
    }

    static MetaProperties require(Layout layout) {
        MetaProperties meta = read(layout.disk, layout.root);
        if (meta == null) {
            throw StorageException.refused(
                    layout.root,
                    "not formatted (it has no meta.properties)",
                    "check the path, or run `quorate storage format -t CLUSTER_ID -c SETTINGS_FILE`");
        }
        return meta;
    }

    static MetaProperties parse(Path file, byte[] content) {
        Properties properties = new Properties();
        try {
            properties.load(new ByteArrayInputStream(content));
            int version =
                    Integer.parseInt(properties.getProperty("version", "0").strip());
            if (version != 0 && version != 1) {
                throw new IllegalArgumentException("version " + version + " is unknown");
            }
            String directoryId = properties.getProperty("directory.id");
            return new MetaProperties(
                    required(properties, "cluster.id"),
                    Integer.parseInt(required(properties, version == 0 ? "broker.id" : "node.id")),
                    directoryId == null ? ReplicaKey.NO_DIRECTORY : Uuids.parse(directoryId.strip()));
        } catch (IOException | IllegalArgumentException e) {
            String cause = String.valueOf(e.getMessage()).replaceAll("\\p{Cntrl}", "?");
            throw StorageException.refused(file, "unreadable (" + cause + ")", "correct it, or restore it from a copy");
        }
    }

    private static String required(Properties properties, String key) {
        String value = properties.getProperty(key, "").strip();
        if (value.isEmpty()) {
            throw new IllegalArgumentException(key + " is missing");
        }
        return value;
    }

    /** Refuses a directory that was formatted for another node. */
    public void requireNode(int expectedId, Path directory) {
        if (nodeId != expectedId) {
            throw StorageException.refused(
                    directory,
                    "formatted for node " + nodeId + ", but node.id is " + expectedId,
                    "correct node.id, or use that node's own directory");
        }
    }

    /** Refuses a directory that was formatted for another cluster. */
    public void requireCluster(String expectedId, Path directory) {
        if (!clusterId.equals(expectedId)) {
            throw StorageException.refused(
                    directory,
                    "formatted for cluster " + clusterId + ", not " + expectedId,
                    "correct the cluster id, or use another directory");
        }
    }

    byte[] format() {
        StringBuilder text = new StringBuilder("cluster.id=");
        for (int i = 0; i < clusterId.length(); i++) {
            char c = clusterId.charAt(i);
            // Properties.store would add the time, and the same inputs must give the same bytes.
            if (c > ' ' && c < 0x7f && c != '\\') {
                text.append(c);
            } else {
                text.append("\\u").append(HexFormat.of().toHexDigits(c));
            }
        }
        text.append("\ndirectory.id=").append(Uuids.text(directoryId));
        return text.append("\nnode.id=")
                .append(nodeId)
                .append("\nversion=1\n")
                .toString()
                .getBytes(StandardCharsets.US_ASCII);
    }
}
