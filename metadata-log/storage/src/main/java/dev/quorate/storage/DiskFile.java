package dev.quorate.storage;

import java.nio.ByteBuffer;
import java.nio.file.Path;

/** An open file. It has no cursor, so several threads may use it at once. */
public interface DiskFile extends AutoCloseable {
    Path path();

    long size();

    /** Fills the buffer from this position, stopping short only at the end of the file. */
    void read(ByteBuffer into, long position);

    /** Writes all that remains in the buffer. */
    void write(ByteBuffer bytes, long position);

    /** Makes the content and the size durable. */
    void sync();

    /** Shortens the file; never lengthens it. */
    void truncate(long size);

    @Override
    void close();
}
