package dev.quorate.storage;

import java.nio.file.Path;

/**
 * The first place in a file where the bytes are not those that were written.
 *
 * @param position in bytes from the start of the file
 * @param offset of the first record that cannot be read; in a snapshot, counted from its start; -1 in a state
 *     file
 */
public record Damage(Path file, long position, long offset, String cause) {
    /** One line that names the file, the position, the offset and the cause. */
    public String describe() {
        return file + ": " + detail();
    }

    StorageException toException() {
        return toException("restart the node, which then repairs itself from the leader");
    }

    StorageException toException(String remedy) {
        return new StorageException(StorageException.Kind.DAMAGED, file, detail(), remedy);
    }

    private String detail() {
        return (offset < 0 ? "damaged" : "damaged at position " + position + ", offset " + offset) + " (" + cause + ")";
    }
}
