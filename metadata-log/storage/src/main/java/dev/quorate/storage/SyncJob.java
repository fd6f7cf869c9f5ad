package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import org.jspecify.annotations.Nullable;

/** One group commit. {@link #run} blocks on the disk, on any thread. */
public final class SyncJob implements Runnable {
    private final @Nullable DiskFile segment;
    private final @Nullable DiskFile mark;
    private final LogPosition end;
    private final long generation;
    private volatile boolean succeeded;

    SyncJob(@Nullable DiskFile segment, @Nullable DiskFile mark, LogPosition end, long generation) {
        this.segment = segment;
        this.mark = mark;
        this.end = end;
        this.generation = generation;
    }

    /** Throws {@link StorageException} if the disk fails, after which the process must stop. */
    @Override
    public void run() {
        if (segment != null) {
            segment.sync();
        }
        if (mark != null) {
            mark.sync();
        }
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

    boolean syncsMark() {
        return mark != null;
    }

    boolean succeeded() {
        return succeeded;
    }
}
