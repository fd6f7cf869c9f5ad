package dev.quorate.tools.source;

import dev.quorate.node.replica.state.LogReplay;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftResponse;
import dev.quorate.storage.Disk;
import dev.quorate.storage.SnapshotReader;
import dev.quorate.tools.cli.CommandException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Loads one of the leader's snapshots. */
final class SnapshotDownload {
    private SnapshotDownload() {}

    /** Null if the snapshot lies past the point, or if the leader has changed or does not have it. */
    static @Nullable Committed load(LeaderFetcher leader, LogPosition id, LogPoint point) {
        if (!point.covers(id.endOffset(), Long.MIN_VALUE)) {
            return null;
        }
        try (SnapshotReader snapshot = open(leader, id)) {
            Committed state = snapshot == null ? null : LogReplay.load(snapshot);
            return state != null && point.covers(state) ? state : null;
        } catch (IOException e) {
            throw new CommandException(
                    "Cannot keep a copy of the snapshot (" + e + "). Make room in "
                            + System.getProperty("java.io.tmpdir") + ".",
                    e);
        }
    }

    /** The copy holds credentials, so it lies in a private directory and loses its name as soon as it is open. */
    private static @Nullable SnapshotReader open(LeaderFetcher leader, LogPosition id) throws IOException {
        Path directory = Files.createTempDirectory("quorate-");
        Path file = directory.resolve(String.format(Locale.ROOT, "%020d-%010d.checkpoint", id.endOffset(), id.epoch()));
        try {
            return copy(leader, id, file) ? SnapshotReader.open(Disk.real(), file) : null;
        } finally {
            Files.deleteIfExists(file);
            Files.delete(directory);
        }
    }

    private static boolean copy(LeaderFetcher leader, LogPosition id, Path file) throws IOException {
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            RaftResponse.FetchSnapshot part;
            do {
                part = leader.fetchSnapshot(id, out.position());
                if (part == null || !part.bytes().hasRemaining()) {
                    return false;
                }
                while (part.bytes().hasRemaining()) {
                    out.write(part.bytes());
                }
            } while (out.position() < part.totalSize());
            return true;
        }
    }
}
