package dev.quorate.node.replica.raft;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapRule;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The image that a snapshot is being written of. It stays in memory until its last record is out, however much of it
 * the cluster replaces meanwhile, as the fencing of a broker may. So the snapshot is given up if the heap cannot afford it.
 */
final class SnapshotSource {
    private static final int RECORDS_BETWEEN_LOOKS = 16_384;

    private final Supplier<Committed> latest;
    private final HeapRule heap;
    private final boolean insists;
    private @Nullable MetadataImage image;
    private long records;

    /** @param insists whether to go on if the heap admits the image, since it then holds two of them at a pinch */
    SnapshotSource(MetadataImage image, Supplier<Committed> latest, HeapRule heap, boolean insists) {
        this.image = image;
        this.latest = latest;
        this.heap = heap;
        this.insists = insists;
    }

    /** Gives the records, once, and lets go of the image. Throws {@link CancellationException} to give up. */
    void drainTo(Consumer<MetadataRecord> sink) {
        MetadataImage source = Objects.requireNonNull(image);
        image = null;
        source.forEachRecord(record -> {
            if (++records % RECORDS_BETWEEN_LOOKS == 0 && isTooCostly(source)) {
                throw new CancellationException();
            }
            sink.accept(record);
        });
    }

    private boolean isTooCostly(MetadataImage source) {
        Committed now = latest.get();
        if (now.endOffset() == 0) {
            // The leader's snapshot is being loaded. It is newer, and needs the room.
            return true;
        }
        long bytes = now.image().heapBytes();
        long spare = heap.spareBytes(bytes);
        return source.heapBytes() > spare
                && !(insists && bytes <= heap.limitBytes())
                && source.bytesNotIn(now.image()) > spare;
    }
}
