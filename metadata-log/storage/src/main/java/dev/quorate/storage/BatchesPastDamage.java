package dev.quorate.storage;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Walks over the sound batches of a segment that lie beyond some damage, and past any further damage between them. */
final class BatchesPastDamage {
    private static final int WINDOW = 64 * 1024;

    private final DiskFile file;
    private BatchScanner run;

    /** Starts at the damaged place, or at the start of the file, where a batch with this offset belongs. */
    BatchesPastDamage(DiskFile file, long position, long offset) {
        this.file = file;
        run = new BatchScanner(file, position, offset, file.size(), BatchScanner.LARGE_READ);
    }

    /** The scanner, standing at the next sound batch. Null at the end of the file. */
    @Nullable
    BatchScanner next() {
        if (run.next()) {
            return run;
        }
        Damage damage = run.damage();
        BatchScanner found = damage == null ? null : firstAfter(damage);
        if (found != null) {
            run = found;
        }
        return found;
    }

    /** No checksum covers a batch's offset, so it must fit the bytes that were skipped: each record takes several. */
    private @Nullable BatchScanner firstAfter(Damage damage) {
        long size = file.size();
        byte[] window = new byte[WINDOW + BatchFormat.HEADER_BYTES];
        for (long start = damage.position() + 1; start < size; start += WINDOW) {
            ByteBuffer bytes = ByteBuffer.wrap(window);
            file.read(bytes, start);
            for (int at = 0; at < WINDOW && at + BatchFormat.HEADER_BYTES <= bytes.position(); at++) {
                long offset = BatchFormat.baseOffset(window, at);
                if (window[at + BatchFormat.MAGIC] == BatchFormat.MAGIC_VALUE
                        && offset > damage.offset()
                        && offset - damage.offset() <= start + at - damage.position()
                        && BatchFormat.size(window, at) > 0) {
                    BatchScanner candidate = new BatchScanner(file, start + at, offset, size, WINDOW);
                    if (candidate.next()) {
                        return candidate;
                    }
                }
            }
        }
        return null;
    }

    /** The position in the file at which this offset starts, if a sound batch starts or ends there; otherwise -1. */
    long positionOf(long offset) {
        for (BatchScanner batch = next(); batch != null && batch.baseOffset() <= offset; batch = next()) {
            if (batch.baseOffset() == offset) {
                return batch.position();
            }
            if (batch.endOffset() == offset) {
                return batch.position() + batch.size();
            }
        }
        return -1;
    }
}
