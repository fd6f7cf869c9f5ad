package dev.quorate.storage;

import java.util.Arrays;

/** One file of the log, with a sparse index in memory. */
final class Segment {
    private static final int INDEX_INTERVAL = 16 * 1024;

    final long baseOffset;
    final DiskFile file;

    /** Where its first batch lies. It is above 0 only before recovery, for a file whose start is damaged and covered. */
    final long startPosition;

    private long[] indexOffsets = new long[16];
    private long[] indexPositions = new long[16];
    private int entries;
    private long size;
    private long endOffset;
    private long firstTimestampMs;
    private long lastTimestampMs;

    Segment(long baseOffset, DiskFile file, long startPosition) {
        this.baseOffset = baseOffset;
        this.endOffset = baseOffset;
        this.file = file;
        this.startPosition = startPosition;
        this.size = startPosition;
    }

    /** The bytes of its batches. The file may be longer. */
    long size() {
        return size;
    }

    long endOffset() {
        return endOffset;
    }

    long firstTimestampMs() {
        return firstTimestampMs;
    }

    long lastTimestampMs() {
        return lastTimestampMs;
    }

    /** Takes note of a batch that is in the file after those known so far. */
    void extend(int batchSize, long batchEndOffset, long timestampMs) {
        if (entries == 0 || size - indexPositions[entries - 1] >= INDEX_INTERVAL) {
            if (entries == indexOffsets.length) {
                indexOffsets = Arrays.copyOf(indexOffsets, entries * 2);
                indexPositions = Arrays.copyOf(indexPositions, entries * 2);
            }
            indexOffsets[entries] = endOffset;
            indexPositions[entries++] = size;
        }
        if (size == 0) {
            firstTimestampMs = timestampMs;
        }
        size += batchSize;
        endOffset = batchEndOffset;
        lastTimestampMs = timestampMs;
    }

    /** Forgets the batches from this place on. */
    void shorten(long position, long offset) {
        while (entries > 0 && indexPositions[entries - 1] >= position) {
            entries--;
        }
        size = position;
        endOffset = offset;
    }

    /** A scanner that starts at or shortly before the batch that holds this offset. */
    BatchScanner scanFrom(long offset, int expectedBytes) {
        int entry = entryFor(offset);
        int readSize = (int) Math.min(BatchScanner.LARGE_READ, (long) INDEX_INTERVAL + expectedBytes);
        return new BatchScanner(file, indexPositions[entry], indexOffsets[entry], size, readSize);
    }

    long positionAtOrBefore(long offset) {
        return indexPositions[entryFor(offset)];
    }

    private int entryFor(long offset) {
        int found = Arrays.binarySearch(indexOffsets, 0, entries, offset);
        return found >= 0 ? found : -found - 2;
    }
}
