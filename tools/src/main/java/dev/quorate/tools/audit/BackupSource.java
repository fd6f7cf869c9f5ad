package dev.quorate.tools.audit;

import dev.quorate.storage.RecordBatch;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.recover.Backup;
import dev.quorate.tools.recover.BackupFile;
import dev.quorate.tools.source.LogFeed;
import dev.quorate.tools.source.MetadataSource;
import dev.quorate.tools.source.Moment;
import dev.quorate.tools.source.Timeline;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/** A backup: one state, and no log. */
record BackupSource(Backup backup) implements MetadataSource, LogFeed {
    static BackupSource read(Path file, Terminal terminal) {
        return new BackupSource(BackupFile.read(file, terminal));
    }

    @Override
    public String clusterId() {
        return backup.clusterId();
    }

    @Override
    public Timeline rewind(Moment moment) {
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
