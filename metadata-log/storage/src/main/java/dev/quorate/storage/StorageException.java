package dev.quorate.storage;

import java.nio.file.Path;

/** The one way in which storage fails. The message is a single line: path, cause and remedy. */
public final class StorageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What the caller can do about it. */
    public enum Kind {
        /** The directory is not the one that the settings describe, or is in use. Nothing was changed. */
        REFUSED,
        /** No room. Nothing was lost, and the same call succeeds once there is room. */
        FULL,
        /** Bytes on disk are not those that were written. Opening the directory again starts a repair. */
        DAMAGED,
        /** The operating system reported an error, so what is on disk is unknown. The process must stop. */
        FAILED
    }

    private final Kind kind;

    public StorageException(Kind kind, Path path, String cause, String remedy) {
        super(path + ": " + cause + "; " + remedy);
        this.kind = kind;
    }

    public static StorageException refused(Path path, String cause, String remedy) {
        return new StorageException(Kind.REFUSED, path, cause, remedy);
    }

    public static StorageException full(Path path) {
        return new StorageException(Kind.FULL, path, "the disk is full", "free some space on it");
    }

    public Kind kind() {
        return kind;
    }
}
