package dev.quorate.storage;

import java.nio.file.Path;
import java.util.List;

/**
 * Keeps a node from starting afresh beside its own log. Reordering {@code log.dirs}, or adding {@code metadata.log.dir},
 * changes where the log is looked for, and an empty directory there would pass for a new cluster.
 */
public final class MetadataLocation {
    private MetadataLocation() {}

    /** Throws a {@link StorageException} if one of the node's log directories holds a metadata log out of place. */
    public static void requireOnlyIn(Disk disk, Path metadataDirectory, List<Path> logDirectories, int nodeId) {
        Layout expected = new Layout(disk, metadataDirectory);
        for (Path directory : logDirectories) {
            Layout other = new Layout(disk, directory);
            if (!other.root.equals(expected.root) && other.holdsLog() && isStray(other, expected, nodeId)) {
                throw StorageException.refused(
                        other.folder,
                        "a metadata log is here, but the settings put it in " + expected.folder,
                        "set metadata.log.dir to " + other.root + ", or move " + Layout.LOG_FOLDER
                                + ", meta.properties and bootstrap.checkpoint from there to " + expected.root
                                + (expected.holdsLog()
                                        ? ". Both hold a log, so first compare them with 'quorate storage verify',"
                                                + " and move away the one that you do not want"
                                        : ""));
            }
        }
    }

    /** Not if it is that of a broker with which the node shares its settings, or the same directory by another name. */
    private static boolean isStray(Layout other, Layout expected, int nodeId) {
        MetaProperties meta = MetaProperties.read(other.disk, other.root);
        if (meta == null) {
            return true;
        }
        return meta.nodeId() == nodeId
                && !(expected.holdsLog() && meta.equals(MetaProperties.read(expected.disk, expected.root)));
    }
}
