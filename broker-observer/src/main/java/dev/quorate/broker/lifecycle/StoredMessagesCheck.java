package dev.quorate.broker.lifecycle;

import dev.quorate.storage.Disk;
import dev.quorate.storage.StorageException;
import java.nio.file.Path;
import java.util.List;

/** Keeps a Quorate broker off a directory in which a Kafka broker has stored messages. */
public final class StoredMessagesCheck {
    private static final String METADATA_LOG_PREFIX = "__cluster_metadata-";
    private static final List<String> PARTITION_FILES =
            List.of("partition.metadata", "leader-epoch-checkpoint", "00000000000000000000.log");

    private StoredMessagesCheck() {}

    /** Throws a {@link StorageException} if the directory holds a partition. */
    public static void refuseIfPresent(Disk disk, Path directory) {
        for (String name : disk.list(directory)) {
            if (isNamedAsPartition(name) && isPartition(disk, directory.resolve(name))) {
                throw StorageException.refused(
                        directory,
                        "holds the Kafka partition " + name + ", and Quorate stores no messages",
                        "keep Apache Kafka on it with process.roles=broker, and run Quorate as a separate process"
                                + " with process.roles=controller (or observer) and a directory of its own");
            }
        }
    }

    /** Only such entries are entered: others, such as {@code lost+found}, may be closed to this user. */
    private static boolean isNamedAsPartition(String name) {
        int dash = name.lastIndexOf('-');
        return dash > 0
                && dash + 1 < name.length()
                && Character.isDigit(name.charAt(dash + 1))
                && !name.startsWith(METADATA_LOG_PREFIX);
    }

    private static boolean isPartition(Disk disk, Path candidate) {
        for (String file : PARTITION_FILES) {
            if (disk.exists(candidate.resolve(file))) {
                return true;
            }
        }
        return false;
    }
}
