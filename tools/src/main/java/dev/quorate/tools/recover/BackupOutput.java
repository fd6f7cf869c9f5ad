package dev.quorate.tools.recover;

import dev.quorate.tools.backup.ChecksummedFile;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.recover.copy.Copy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps a backup from being written over what it is meant to save, or over any other file of a node. */
final class BackupOutput {
    private BackupOutput() {}

    /** @param source the directory that is read, or null for a live quorum */
    static void requireHarmless(Path output, boolean overwrite, @Nullable Path source) throws IOException {
        Path folder = Objects.requireNonNullElse(output.toAbsolutePath().getParent(), output);
        // Even a new file there can take the name of a segment or a snapshot.
        if (Files.isDirectory(folder) && isLogFolder(folder, source)) {
            throw new CommandException(output + " lies among the files of a metadata log, which a backup there could"
                    + " destroy. Write it to another folder, best on another disk.");
        }
        if (!Files.exists(output)) {
            return;
        }
        if (!overwrite || !Files.isRegularFile(output)) {
            throw new CommandException(
                    output + " exists. Choose another name, or add --overwrite to replace an earlier backup.");
        }
        boolean isPlaceholder = Files.size(output) == 0 && !isInsideANodesDirectory(folder.toRealPath());
        if (!isPlaceholder && !ChecksummedFile.BACKUP.isKindOf(output)) {
            throw new CommandException(
                    output + " is not a backup, and --overwrite replaces nothing else. Choose another name.");
        }
    }

    private static boolean isLogFolder(Path folder, @Nullable Path source) throws IOException {
        Path read = source == null ? null : source.resolve(Copy.LOG_FOLDER);
        return folder.normalize().endsWith(Copy.LOG_FOLDER)
                || folder.toRealPath().endsWith(Copy.LOG_FOLDER)
                || (read != null && Files.exists(read) && Files.isSameFile(read, folder));
    }

    /** A node's own files lie beside its {@code meta.properties}, or one folder down. */
    private static boolean isInsideANodesDirectory(Path folder) {
        return Files.exists(folder.resolve("meta.properties"))
                || Files.exists(folder.resolveSibling("meta.properties"));
    }
}
