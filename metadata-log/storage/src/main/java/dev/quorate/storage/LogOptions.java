package dev.quorate.storage;

/**
 * How the log is cut, kept and checked.
 *
 * @param retentionBytes of segments and snapshots together; negative for no limit, and likewise {@code retentionMs}
 * @param tailBytes of the newest batches that stay in memory
 * @param scrubIntervalMs from the end of one background check of every file to the start of the next
 */
public record LogOptions(
        long segmentBytes, long segmentMs, long retentionBytes, long retentionMs, int tailBytes, long scrubIntervalMs) {
    private static final int MIB = 1024 * 1024;
    private static final long WEEK_MS = 7 * 24 * 3_600_000L;

    /** Kafka's defaults, and ours where it has none. */
    public static final LogOptions DEFAULTS =
            new LogOptions(1024L * MIB, WEEK_MS, 100L * MIB, WEEK_MS, 8 * MIB, 600_000);

    public LogOptions withSegments(long bytes, long ms) {
        return new LogOptions(bytes, ms, retentionBytes, retentionMs, tailBytes, scrubIntervalMs);
    }

    public LogOptions withRetention(long bytes, long ms) {
        return new LogOptions(segmentBytes, segmentMs, bytes, ms, tailBytes, scrubIntervalMs);
    }

    public LogOptions withTailBytes(int bytes) {
        return new LogOptions(segmentBytes, segmentMs, retentionBytes, retentionMs, bytes, scrubIntervalMs);
    }

    public LogOptions withScrubIntervalMs(long ms) {
        return new LogOptions(segmentBytes, segmentMs, retentionBytes, retentionMs, tailBytes, ms);
    }

    /** Retention deletes whole segments and a start reads them all, so a segment stays a fraction of what is kept. */
    long rollBytes() {
        return retentionBytes < 0 ? segmentBytes : Math.min(segmentBytes, Math.max(retentionBytes / 4, MIB));
    }
}
