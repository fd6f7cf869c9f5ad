package dev.quorate.tools.recover.copy;

import dev.quorate.node.role.Committed;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.DirectorySource;
import dev.quorate.tools.source.LogPoint;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A node's directory, as a copy to recover from. */
public record DirectoryCopy(ReadOnlyDirectory directory) implements Copy {

    @Override
    public Path path() {
        return directory.path();
    }

    @Override
    public String clusterId() {
        return directory.meta().clusterId();
    }

    @Override
    public int nodeId() {
        return directory.meta().nodeId();
    }

    @Override
    public LogPosition end() {
        return directory.end();
    }

    @Override
    public LogPosition ceiling() {
        LogPosition ceiling = directory.ceiling();
        return ceiling == null || ceiling.compareTo(end()) < 0 ? end() : ceiling;
    }

    @Override
    public int highestEpoch() {
        ElectionState election = directory.election();
        return Math.max(ceiling().epoch(), election == null ? 0 : election.epoch());
    }

    @Override
    public @Nullable UUID historyId() {
        History history = directory.history();
        return history != null && history.settled() ? history.id() : null;
    }

    @Override
    public @Nullable String damage() {
        return new DirectorySource(directory).damage().orElse(null);
    }

    @Override
    public Committed state(Terminal terminal) {
        return new DirectorySource(directory).stateAt(LogPoint.END, terminal);
    }

    @Override
    public List<HeldPartition> partitions() {
        return HeldPartition.in(path(), nodeId());
    }

    public VoterSet voters() {
        return new DirectorySource(directory).voters();
    }

    public ReplicaKey key() {
        return new ReplicaKey(nodeId(), directory.meta().directoryId());
    }

    @Override
    public void close() {
        directory.close();
    }
}
