package dev.quorate.storage;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The file system, as far as storage uses it. Every method throws {@link StorageException} when it fails. */
public interface Disk {
    /** How to open a file. */
    enum Access {
        READ,
        /** Creates the file if it is absent. */
        WRITE,
        /** Creates the file, or empties it. */
        OVERWRITE
    }

    /** An exclusive lock, which also ends with the process. */
    interface Lock extends AutoCloseable {
        @Override
        void close();
    }

    /** The machine's own file system. What it creates is for the owner alone. */
    static Disk real() {
        return new RealDisk();
    }

    DiskFile open(Path file, Access access);

    boolean exists(Path path);

    /** The names in a directory, sorted; none if it does not exist. */
    List<String> list(Path directory);

    /** Creates one directory whose parent exists. */
    void createDirectory(Path directory);

    /** Atomically, within one directory, replacing any file of that name. */
    void rename(Path from, Path to);

    /** Does nothing if the file is absent. */
    void delete(Path file);

    /** Makes the creations, renames and deletions in this directory durable. Until then a crash may undo any. */
    void syncDirectory(Path directory);

    /** Locks the file, creating it if need be; null if someone else holds it. */
    @Nullable
    Lock tryLock(Path file);

    /** Creates the directory and its missing parents, durably. */
    default void createDirectories(Path directory) {
        Path parent = directory.toAbsolutePath().getParent();
        if (parent != null && !exists(directory)) {
            createDirectories(parent);
            createDirectory(directory);
            syncDirectory(parent);
        }
    }
}
