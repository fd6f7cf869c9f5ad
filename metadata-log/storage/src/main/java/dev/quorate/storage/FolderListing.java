package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which files a folder holds, and what they show of the program that used it last. Only a file that is there counts as
 * evidence, since any that is absent may have been lost.
 */
final class FolderListing {
    final DurableMark.@Nullable Reading mark;
    final List<Long> segmentOffsets = new ArrayList<>();
    final List<LogPosition> snapshotIds = new ArrayList<>();

    /** Whether stock Kafka has opened the directory since Quorate last did. */
    final boolean kafkaHasRun;

    private final Layout layout;
    private final List<String> names;

    FolderListing(Layout layout) {
        this.layout = layout;
        // The mark is read first: beside a running node, the log only grows past it.
        mark = DurableMark.parse(layout.readSmall(layout.durableMark()));
        names = layout.disk.list(layout.folder);
        boolean kafkaIndexes = false;
        for (String name : names) {
            LogPosition id = Layout.snapshotId(name);
            if (id != null) {
                snapshotIds.add(id);
            } else if (Layout.segmentOffset(name) >= 0) {
                segmentOffsets.add(Layout.segmentOffset(name));
            }
            kafkaIndexes |= Layout.isKafkaIndex(name);
        }
        kafkaHasRun = kafkaIndexes
                || (!hasAny(layout.durableMark(), layout.stateSlots(), layout.history())
                        && QuorumStateFile.isKafkas(layout.readSmall(layout.quorumState())));
    }

    boolean hasAny(Path... files) {
        for (Path file : files) {
            if (names.contains(String.valueOf(file.getFileName()))) {
                return true;
            }
        }
        return false;
    }

    /** Whether the last program here kept its promises in {@code quorum-state} alone, and left ours to go stale. */
    boolean stateSlotsWereIgnored() {
        return kafkaHasRun || (mark != null && mark.format1());
    }

    /**
     * What stock Kafka's own files show to be missing from the log that it left, or null. It keeps no mark, but it does
     * keep an index for each segment, and a list of the epochs in them.
     */
    @Nullable
    String missingFromKafkasLog(Segments found, LogPosition snapshot) {
        if (found.isEmpty()) {
            return "Kafka has used this directory, and its segments are gone";
        }
        long end = found.last().endOffset();
        for (String name : names) {
            long baseOffset = Layout.indexOffset(name);
            if (baseOffset >= end && !segmentOffsets.contains(baseOffset)) {
                return "Kafka's " + name + " has no segment";
            }
        }
        long epochStart = startOfKafkasLastEpoch();
        boolean emptied = found.first().baseOffset == end && (end == 0 || end < snapshot.endOffset());
        return epochStart > end || (epochStart >= 0 && emptied)
                ? "Kafka's " + Layout.KAFKA_EPOCHS + " lists records that are gone"
                : null;
    }

    /** The file's last two numbers are an epoch and its first offset, unless it has only a version and a count. */
    private long startOfKafkasLastEpoch() {
        byte[] content = layout.readSmall(layout.folder.resolve(Layout.KAFKA_EPOCHS));
        String text = content == null ? "" : new String(content, StandardCharsets.US_ASCII).strip();
        int space = text.lastIndexOf(' ');
        try {
            return space < 0 ? -1 : Long.parseLong(text.substring(space + 1));
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
