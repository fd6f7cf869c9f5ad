package dev.quorate.node.foundation.settings;

/**
 * How the metadata log is cut, kept and fetched.
 *
 * @param retentionBytes negative for no limit, and likewise {@code retentionMs}
 * @param snapshotIntervalMs 0 for no snapshots by time
 * @param maxIdleIntervalMs how long the leader goes without appending; 0 for ever
 */
public record LogSettings(
        int segmentBytes,
        long segmentMs,
        long retentionBytes,
        long retentionMs,
        long bytesBetweenSnapshots,
        long snapshotIntervalMs,
        int maxIdleIntervalMs,
        int maxBatchBytes,
        int fetchMaxBytes) {
    private static final int MIB = 1 << 20;
    private static final long WEEK_MS = 604_800_000;

    static LogSettings read(RawSettings raw) {
        int segmentBytes = raw.intValue("metadata.log.segment.bytes", 1024 * MIB, 8 * MIB);
        return new LogSettings(
                raw.intValue("internal.metadata.log.segment.bytes", segmentBytes, 1),
                raw.longValue("metadata.log.segment.ms", WEEK_MS, 1),
                raw.longValue("metadata.max.retention.bytes", 100 * MIB, Long.MIN_VALUE),
                raw.longValue("metadata.max.retention.ms", WEEK_MS, Long.MIN_VALUE),
                raw.longValue("metadata.log.max.record.bytes.between.snapshots", 20 * MIB, 1),
                raw.longValue("metadata.log.max.snapshot.interval.ms", 3_600_000, 0),
                raw.intValue("metadata.max.idle.interval.ms", 500, 0),
                raw.intValue("internal.metadata.max.batch.size.in.bytes", 8 * MIB, 1),
                raw.intValue("controller.quorum.fetch.max.bytes", MIB, 1));
    }
}
