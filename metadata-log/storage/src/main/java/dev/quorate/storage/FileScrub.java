package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import org.jspecify.annotations.Nullable;

/** Checks one file in the background, a little at a time. The log's thread and the background never hold it at once. */
final class FileScrub implements Runnable {
    private static final long BYTES_PER_STEP = 8 * 1024 * 1024;

    /** A check that stops when it has passed a given byte, and says whether there is more. */
    private interface Steps {
        boolean advanceTo(long position);
    }

    private final DiskFile file;
    private final Steps steps;
    private long target;
    private boolean done;
    private @Nullable Damage damage;
    private volatile boolean running;
    private volatile boolean closed;

    /** Checks the bytes that the segment holds now. */
    FileScrub(Disk disk, Segment segment, LeaderEpochs epochs) {
        file = disk.open(segment.file.path(), Disk.Access.READ);
        BatchScanner scanner = new BatchScanner(file, 0, segment.baseOffset, segment.size(), BatchScanner.LARGE_READ);
        LeaderEpochs expected = epochs.copy();
        steps = position -> {
            while (scanner.next()) {
                if (scanner.epoch() != expected.at(scanner.baseOffset())) {
                    damage = scanner.damageHere(LeaderEpochs.CHANGED);
                    return false;
                }
                if (scanner.position() >= position) {
                    return true;
                }
            }
            damage = scanner.damage();
            return false;
        };
    }

    FileScrub(Layout layout, LogPosition snapshot) {
        file = layout.disk.open(layout.snapshot(snapshot), Disk.Access.READ);
        SnapshotScanner scanner = new SnapshotScanner(file, snapshot, BatchScanner.LARGE_READ);
        steps = position -> {
            while (scanner.next()) {
                if (scanner.position() >= position) {
                    return true;
                }
            }
            damage = scanner.damage();
            return false;
        };
    }

    /** Hands the next step to the background. */
    Runnable nextStep() {
        running = true;
        return this;
    }

    @Override
    public void run() {
        try {
            target += BYTES_PER_STEP;
            done = closed || !steps.advanceTo(target);
        } catch (StorageException e) {
            damage = new Damage(file.path(), target - BYTES_PER_STEP, -1, "it cannot be read");
            done = true;
        } finally {
            running = false;
        }
    }

    boolean isRunning() {
        return running;
    }

    boolean isDone() {
        return done;
    }

    @Nullable
    Damage damage() {
        return damage;
    }

    void close() {
        closed = true;
        file.close();
    }
}
