package dev.quorate.storage;

import dev.quorate.raft.LogPosition;

/** One group commit. {@link #run} blocks on the disk, on any thread. */
public final class SyncJob implements Runnable {
    private final DiskFile segment;
    private final LogPosition end;
    private final long generation;
    private volatile boolean succeeded;

    SyncJob(DiskFile segment, LogPosition end, long generation) {
        this.segment = segment;
        this.end = end;
        this.generation = generation;
    }

    /** Throws {@link StorageException} if the disk fails, after which the process must stop. */
    @Override
    public void run() {
        segment.sync();
        succeeded = true;
    }

    /** The log is durable below this offset once the job has run, unless the generation has changed. */
    public long endOffset() {
        return end.endOffset();
    }

    public long generation() {
        return generation;
    }

    LogPosition end() {
        return end;
    }

    boolean succeeded() {
        return succeeded;
    }
}
