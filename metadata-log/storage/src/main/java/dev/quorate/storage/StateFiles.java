package dev.quorate.storage;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftStore;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The election state, the repair marker and the history id, each in a small file that is replaced whole. */
final class StateFiles implements RaftStore {
    private static final Logger LOG = LoggerFactory.getLogger(StateFiles.class);

    private final Layout layout;
    private final List<Damage> unreadable = new ArrayList<>();
    private @Nullable ElectionState election;
    private @Nullable String repairReason;
    private @Nullable History history;

    /** Only reads. */
    StateFiles(Layout layout) {
        this.layout = layout;
        byte[] content = layout.readSmall(layout.quorumState());
        election = content == null ? null : noteIfUnreadable(layout.quorumState(), QuorumStateFile.parse(content));
        content = layout.readSmall(layout.history());
        history = content == null ? null : noteIfUnreadable(layout.history(), HistoryFile.parse(content));
        content = layout.readSmall(layout.repairMarker());
        repairReason = content == null ? null : new String(content, StandardCharsets.UTF_8).strip();
    }

    private <T> @Nullable T noteIfUnreadable(Path file, @Nullable T parsed) {
        if (parsed == null) {
            unreadable.add(new Damage(file, 0, -1, "it does not parse, or fails its checksum"));
        }
        return parsed;
    }

    List<Damage> unreadable() {
        return unreadable;
    }

    /**
     * Sets aside what cannot be trusted: unreadable files, and an election state that is older than the log, as when
     * it was copied back from a backup. Raft then treats the election state as lost.
     */
    void setAsideUntrusted(int lastLogEpoch) {
        List<Damage> untrusted = new ArrayList<>(unreadable);
        if (election != null && election.epoch() < lastLogEpoch) {
            untrusted.add(
                    new Damage(layout.quorumState(), 0, -1, "its epoch is older than the log's, " + lastLogEpoch));
            election = null;
        }
        for (Damage damage : untrusted) {
            LOG.warn("{}; setting it aside", damage.describe());
            if (damage.file().equals(layout.quorumState())) {
                // With an empty log the node would otherwise pass for one that has never voted.
                beginRepair(damage.describe());
            }
            layout.setAside(damage.file());
        }
    }

    @Override
    public @Nullable ElectionState election() {
        return election;
    }

    @Override
    public void saveElection(ElectionState election, Membership membership) {
        layout.replace(layout.quorumState(), QuorumStateFile.format(election, membership));
        this.election = election;
    }

    @Override
    public @Nullable String repairReason() {
        return repairReason;
    }

    @Override
    public void beginRepair(String reason) {
        layout.replace(layout.repairMarker(), (reason + "\n").getBytes(StandardCharsets.UTF_8));
        repairReason = reason;
    }

    @Override
    public @Nullable LogPosition repairCeiling() {
        return null;
    }

    @Override
    public void endRepair() {
        remove(layout.repairMarker());
        repairReason = null;
    }

    @Override
    public @Nullable History history() {
        return history;
    }

    @Override
    public void saveHistory(@Nullable History history) {
        if (history == null) {
            remove(layout.history());
        } else {
            layout.replace(layout.history(), HistoryFile.format(history));
        }
        this.history = history;
    }

    private void remove(Path file) {
        layout.disk.delete(file);
        layout.disk.syncDirectory(layout.folder);
    }
}
