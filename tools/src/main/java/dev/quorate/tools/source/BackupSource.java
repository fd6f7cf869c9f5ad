package dev.quorate.tools.source;

import dev.quorate.storage.RecordBatch;
import dev.quorate.tools.backup.Backup;
import dev.quorate.tools.backup.BackupFile;
import dev.quorate.tools.cli.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/** A backup: one state, and no log. */
public record BackupSource(Backup backup) implements MetadataSource, LogFeed {
    public static BackupSource read(Path file, Terminal terminal) {
        return new BackupSource(BackupFile.read(file, terminal));
    }

    @Override
    public String clusterId() {
        return backup.clusterId();
    }

    @Override
    public Timeline rewind(LogPoint point) {
        return new Timeline(backup.state(), this);
    }

    @Override
    public OptionalInt leaderIn(int epoch) {
        return OptionalInt.empty();
    }

    @Override
    public long endOffset() {
        return backup.state().endOffset();
    }

    @Override
    public List<RecordBatch> next() {
        return List.of();
    }

    @Override
    public void close() {}
}
