package dev.quorate.tools.recover.copy;

import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.Disk;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.tools.backup.BackupFile;
import dev.quorate.tools.cli.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One copy of a cluster's metadata that outlived its quorum. */
public sealed interface Copy extends AutoCloseable permits DirectoryCopy, BackupCopy {
    /** The folder of a metadata directory that holds the log. */
    String LOG_FOLDER = "__cluster_metadata-0";

    /** Takes a metadata directory or a backup file. */
    static Copy open(Path path, Terminal terminal) {
        return Files.isDirectory(path)
                ? new DirectoryCopy(ReadOnlyDirectory.open(Disk.real(), path))
                : new BackupCopy(path, BackupFile.read(path, terminal));
    }

    Path path();

    String clusterId();

    /** Negative for a backup of a live quorum. */
    int nodeId();

    /** The end of what can be read. */
    LogPosition end();

    /** How far the node's log is known to have gone, which is beyond {@link #end} if damage has cost it records. */
    default LogPosition ceiling() {
        return end();
    }

    /** The newest Raft epoch that the node knew of. */
    int highestEpoch();

    /** Null if it is unknown, as it is for stock Kafka's copies and for backups. */
    @Nullable
    UUID historyId();

    /** Why the copy may lack records that the node once had, or null. */
    @Nullable
    String damage();

    Committed state(Terminal terminal);

    /** The partitions whose messages the node keeps, as far as this copy shows. */
    List<HeldPartition> partitions();

    @Override
    void close();
}
