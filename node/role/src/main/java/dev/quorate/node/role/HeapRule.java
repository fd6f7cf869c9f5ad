package dev.quorate.node.role;

import java.util.Locale;

/**
 * The one rule for sizing a heap: 16 MiB, plus two and a half times the metadata.
 *
 * <p>The metadata itself thus takes under two fifths of the heap. The rest is for requests, replies and the log's tail,
 * and for the older images that a snapshot or a reader holds while the cluster changes.
 */
public record HeapRule(long heapBytes) {
    public static final long MIB = 1 << 20;

    private static final long FIXED_BYTES = 16 * MIB;
    private static final double HEAP_PER_METADATA_BYTE = 2.5;
    private static final double WARNING_SHARE = 0.8;

    /** Whatever the metadata's size, this much of an older image may be kept, or no snapshot would ever finish. */
    private static final long ALWAYS_SPARE_BYTES = 4 * MIB;

    private static final HeapRule OF_THIS_PROCESS =
            new HeapRule(Runtime.getRuntime().maxMemory());

    public static HeapRule ofThisProcess() {
        return OF_THIS_PROCESS;
    }

    /** The least heap that admits so much metadata, as {@link MetadataImage#heapBytes} measures it. */
    public static long heapFor(long metadataBytes) {
        return FIXED_BYTES + (long) Math.ceil(metadataBytes * HEAP_PER_METADATA_BYTE);
    }

    /** A JVM option for a heap that this metadata fills by half at most, such as {@code -Xmx256m}. */
    public static String optionFor(long metadataBytes) {
        long step = 64 * MIB;
        return "-Xmx" + (heapFor(2 * metadataBytes) + step - 1) / step * step / MIB + "m";
    }

    public static String inMib(long bytes) {
        return String.format(Locale.ROOT, bytes % MIB == 0 ? "%.0f MiB" : "%.1f MiB", (double) bytes / MIB);
    }

    /** The most metadata that this heap admits. */
    public long limitBytes() {
        return (long) (Math.max(0, heapBytes - FIXED_BYTES) / HEAP_PER_METADATA_BYTE);
    }

    /** Whether it is time to plan a larger heap. */
    public boolean isNearlyFull(long metadataBytes) {
        return metadataBytes >= WARNING_SHARE * limitBytes();
    }

    /** How much of an older image may stay in memory beside one of this size. */
    public long spareBytes(long metadataBytes) {
        return Math.max(ALWAYS_SPARE_BYTES, limitBytes() * 3 / 2 - metadataBytes);
    }
}
