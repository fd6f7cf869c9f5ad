package dev.quorate.storage;

/**
 * Syncs what no acknowledgement waits for: the durable mark and {@code quorum-state}. {@link #run} blocks on the disk, on
 * any thread, and the log may be written and synced meanwhile.
 */
public final class MarkSync implements Runnable {
    private final DiskFile mark;
    private final Runnable copySync;
    private volatile boolean succeeded;

    MarkSync(DiskFile mark, Runnable copySync) {
        this.mark = mark;
        this.copySync = copySync;
    }

    /** Throws {@link StorageException} if the disk fails, after which the process must stop. */
    @Override
    public void run() {
        copySync.run();
        mark.sync();
        succeeded = true;
    }

    boolean succeeded() {
        return succeeded;
    }
}
