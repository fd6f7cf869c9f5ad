package dev.quorate.tools.recover.copy;

import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.backup.Backup;
import dev.quorate.tools.cli.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A backup, as a copy to recover from. It is no record, because comparing two would compare all their metadata. */
public final class BackupCopy implements Copy {
    private final Path path;
    private final Backup backup;

    public BackupCopy(Path path, Backup backup) {
        this.path = path;
        this.backup = backup;
    }

    public Backup backup() {
        return backup;
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public String clusterId() {
        return backup.clusterId();
    }

    @Override
    public int nodeId() {
        return backup.nodeId();
    }

    @Override
    public LogPosition end() {
        return new LogPosition(backup.state().endOffset(), backup.state().epoch());
    }

    @Override
    public int highestEpoch() {
        return backup.state().epoch();
    }

    @Override
    public @Nullable UUID historyId() {
        return null;
    }

    @Override
    public @Nullable String damage() {
        return backup.damage();
    }

    @Override
    public Committed state(Terminal terminal) {
        return backup.state();
    }

    @Override
    public List<HeldPartition> partitions() {
        List<HeldPartition> held = new ArrayList<>();
        if (backup.state().image().brokers().get(nodeId()) != null) {
            backup.state()
                    .image()
                    .topics()
                    .forEachOnBroker(
                            nodeId(),
                            (topic, partition) ->
                                    held.add(new HeldPartition(nodeId(), topic.name(), topic.id(), partition)));
        }
        return held;
    }

    @Override
    public void close() {}
}
