package dev.quorate.storage;

import java.nio.ByteBuffer;
import java.nio.file.Path;

/** A snapshot's file while it grows, under a name that recovery deletes. */
final class SnapshotDraft implements AutoCloseable {
    /** A journalling file system makes a log sync wait for other files' dirty pages, so few are allowed to gather. */
    private static final int BYTES_BETWEEN_SYNCS = 2 * 1024 * 1024;

    private final Layout layout;
    private final Path target;
    private final DiskFile file;
    private long size;
    private long syncedSize;
    private boolean ended;

    SnapshotDraft(Layout layout, Path draft, Path target) {
        this.layout = layout;
        this.target = target;
        this.file = layout.disk.open(draft, Disk.Access.OVERWRITE);
    }

    DiskFile file() {
        return file;
    }

    long size() {
        return size;
    }

    void append(ByteBuffer bytes) {
        int length = bytes.remaining();
        file.write(bytes, size);
        size += length;
        if (size - syncedSize >= BYTES_BETWEEN_SYNCS) {
            sync();
        }
    }

    void sync() {
        file.sync();
        syncedSize = size;
    }

    /**
     * Only after {@link #sync}: the log below a named snapshot may be deleted, and a power cut would then lose both.
     */
    void publish() {
        ended = true;
        file.close();
        layout.publish(file.path(), target);
    }

    @Override
    public void close() {
        if (!ended) {
            ended = true;
            file.close();
            layout.disk.delete(file.path());
        }
    }
}
