package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The result of checking a whole directory.
 *
 * @param damage the first damaged place of each damaged file
 * @param needsRepair whether the node, when started, must catch up with a leader before it may vote
 * @param tornTail an unfinished write above the durable mark, which a start drops; not damage
 */
public record Verification(
        int files,
        long bytes,
        List<Damage> damage,
        boolean needsRepair,
        @Nullable Damage tornTail) {
    static Verification of(Layout layout, DirectoryContents contents, StoredState state) {
        Map<Path, Damage> found = new TreeMap<>();
        LogScan scan = contents.scan();
        note(found, contents.loss());
        scan.coveredDamage.forEach(damage -> note(found, damage));
        state.unreadable.forEach(damage -> note(found, damage));
        note(found, BootstrapRecords.check(layout));
        Damage electionLoss = state.electionLoss(contents.end().epoch());
        if (state.election() == null
                && electionLoss == null
                && contents.end().endOffset() > 0
                && state.repair() == null) {
            electionLoss = new Damage(layout.quorumState(), 0, -1, "it is missing");
        }
        note(found, electionLoss);
        int files = 0;
        long bytes = 0;
        for (String name : layout.disk.list(layout.folder)) {
            LogPosition snapshot = Layout.snapshotId(name);
            long baseOffset = Layout.segmentOffset(name);
            if (snapshot != null || baseOffset >= 0) {
                try (DiskFile file = layout.disk.open(layout.folder.resolve(name), Disk.Access.READ)) {
                    files++;
                    bytes += file.size();
                    if (snapshot != null) {
                        note(found, new SnapshotScanner(file, snapshot, BatchScanner.LARGE_READ).checkToEnd());
                    } else if (scan.unreachable.contains(file.path())) {
                        note(found, checkSegment(file, baseOffset));
                    }
                }
            }
        }
        boolean needsRepair = contents.loss() != null || electionLoss != null || state.repair() != null;
        boolean torn =
                contents.loss() == null && scan.damage != null && !isPadding(scan.segments.last().file, scan.damage);
        return new Verification(files, bytes, List.copyOf(found.values()), needsRepair, torn ? scan.damage : null);
    }

    private static void note(Map<Path, Damage> found, @Nullable Damage damage) {
        if (damage != null) {
            found.putIfAbsent(damage.file(), damage);
        }
    }

    private static @Nullable Damage checkSegment(DiskFile file, long baseOffset) {
        BatchScanner scanner = new BatchScanner(file, 0, baseOffset, file.size(), BatchScanner.LARGE_READ);
        boolean more = true;
        while (more) {
            more = scanner.next();
        }
        Damage damage = scanner.damage();
        return damage == null || isPadding(file, damage) ? null : damage;
    }

    private static boolean isPadding(DiskFile file, Damage end) {
        ByteBuffer first = ByteBuffer.allocate(1);
        file.read(first, end.position());
        return first.get(0) == SegmentAppender.PADDING;
    }
}
