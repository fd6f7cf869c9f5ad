package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns {@link DirectoryContents} into a durable log. A crash at any step leads to the same result next time. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    private final Layout layout;
    private final DirectoryContents contents;
    private final LogScan scan;

    private Recovery(Layout layout, DirectoryContents contents) {
        this.layout = layout;
        this.contents = contents;
        this.scan = contents.scan();
    }

    /**
     * If the log goes on in the middle of a damaged segment, gives that part a file of its own. The old one is then a
     * damaged segment that the snapshot covers. Returns whether it did, in which case the contents are out of date.
     */
    static boolean splitDamagedSegment(Layout layout, DirectoryContents contents) {
        if (contents.segments().isEmpty() || contents.segments().first().startPosition == 0) {
            return false;
        }
        Segment segment = contents.segments().first();
        Path target = layout.segment(segment.baseOffset);
        Path draft = Layout.withSuffix(target, ".part");
        try (DiskFile file = layout.disk.open(draft, Disk.Access.OVERWRITE)) {
            copy(segment.file, segment.startPosition, segment.file.size(), file, 0);
            file.sync();
        }
        layout.publish(draft, target);
        return true;
    }

    /**
     * Only after {@link StateFiles#recover}, which stores the repair marker. This sets the damage aside and lowers the
     * mark, so without the marker the next start would find a sound, short log and vote with it.
     */
    static MetadataLog recover(Layout layout, DirectoryContents contents, LogOptions options) {
        LogPosition end = contents.end();
        long committed = contents.committed();
        Recovery recovery = new Recovery(layout, contents);
        recovery.mendFiles(end);
        DurableMark mark = new DurableMark(layout, end, committed);
        try {
            recovery.removeKafkaIndexes();
            return new MetadataLog(
                    layout, options, contents, new LogWriter(layout, contents.segments(), mark, options));
        } catch (StorageException e) {
            mark.close();
            throw e;
        }
    }

    private void mendFiles(LogPosition end) {
        Damage loss = contents.loss();
        if (loss != null) {
            LOG.warn(
                    "{}; keeping the log up to offset {} and setting the rest aside", loss.describe(), end.endOffset());
        }
        // Newest first, so that a crash leaves no gap between the segments that remain.
        for (int i = scan.unreachable.size() - 1; i >= 0; i--) {
            layout.setAside(scan.unreachable.get(i));
        }
        if (contents.continuesSnapshot()) {
            keepLog(loss != null);
        } else {
            dropLog(loss != null);
            scan.segments.epochs.restart(end);
            scan.segments.start(layout, end.endOffset());
        }
        dropCoveredDamage();
    }

    private void keepLog(boolean corrupt) {
        Segment last = scan.segments.last();
        long excess = last.file.size() - last.size();
        if (excess > 0 && corrupt) {
            try (DiskFile aside = layout.disk.open(layout.asideName(last.file.path()), Disk.Access.OVERWRITE)) {
                copy(last.file, last.size(), last.file.size(), aside, 0);
                aside.sync();
            }
            layout.disk.syncDirectory(layout.folder);
        } else if (excess > 0) {
            LOG.info("{}: dropping {} bytes of padding or of an unfinished write", last.file.path(), excess);
        }
        last.file.truncate(last.size());
        LogPosition mark = contents.mark();
        if (mark != null && !contents.kafkaHasRun() && mark.endOffset() < last.endOffset() && last.size() > 0) {
            // After a failed sync Linux keeps the pages readable but never writes them, unless they are dirtied again.
            long unproven = last.positionAtOrBefore(Math.max(mark.endOffset(), last.baseOffset));
            copy(last.file, unproven, last.size(), last.file, unproven);
        }
        // A killed process leaves bytes that can be read but are not yet durable. The new mark and Raft will count all
        // of the log as durable, and a power cut would then take acknowledged records.
        for (Segment segment : scan.segments.all()) {
            if (segment == last || contents.kafkaHasRun()) {
                segment.file.sync();
            }
        }
    }

    private static void copy(DiskFile from, long start, long end, DiskFile to, long target) {
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(end - start, BatchScanner.LARGE_READ));
        for (long position = start; position < end; position += buffer.capacity()) {
            from.read(buffer.clear().limit((int) Math.min(buffer.capacity(), end - position)), position);
            to.write(buffer.flip(), target + position - start);
        }
    }

    private void dropLog(boolean corrupt) {
        while (!scan.segments.isEmpty()) {
            DiskFile file = scan.segments.removeLast().file;
            file.close();
            if (corrupt) {
                layout.setAside(file.path());
            } else {
                layout.disk.delete(file.path());
                layout.disk.syncDirectory(layout.folder);
            }
        }
        scan.membership.clear();
    }

    private void dropCoveredDamage() {
        List<Damage> covered = new ArrayList<>(scan.coveredDamage);
        covered.addAll(contents.damagedSnapshots());
        for (Damage damage : covered) {
            if (!damage.equals(contents.loss())) {
                LOG.warn("{}; setting the file aside, and using the other segments and snapshots", damage.describe());
            }
            layout.setAside(damage.file());
        }
        for (Path file : scan.superseded) {
            layout.disk.delete(file);
        }
    }

    /**
     * They would go stale, and stock Kafka would later believe them. They go after the mark is set: their absence says
     * that the mark is current, and an old one would misjudge what Kafka has written or truncated since.
     */
    private void removeKafkaIndexes() {
        if (contents.kafkaHasRun()) {
            for (String name : layout.disk.list(layout.folder)) {
                if (Layout.isKafkaIndex(name)) {
                    layout.disk.delete(layout.folder.resolve(name));
                }
            }
            layout.disk.syncDirectory(layout.folder);
        }
    }
}
