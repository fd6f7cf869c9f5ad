package dev.quorate.storage;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.KnownVoters;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftStore;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores the election state, the repair marker and the history id. A change is durable once it is in {@link StateSlots}.
 * The files that Kafka and operators read are copies, which a full disk may hold back for a while.
 */
final class StateFiles implements RaftStore {
    private static final Logger LOG = LoggerFactory.getLogger(StateFiles.class);

    private final Layout layout;
    private final StateSlots slots;
    private final FoundingFiles founding;
    private byte @Nullable [] electionFile;
    private @Nullable ElectionState election;
    private @Nullable RepairMarker repair;
    private @Nullable History history;
    private KnownVoters knownVoters;
    private boolean quorumStateIsKafkas;
    private boolean quorumStateUnsynced;
    private boolean copiesAreStale;

    private StateFiles(
            Layout layout,
            byte @Nullable [] electionFile,
            @Nullable History history,
            @Nullable RepairMarker repair,
            KnownVoters knownVoters) {
        this.layout = layout;
        this.knownVoters = knownVoters;
        founding = new FoundingFiles(layout);
        founding.clear();
        this.electionFile = electionFile;
        this.election = electionFile == null ? null : QuorumStateFile.parse(electionFile);
        quorumStateIsKafkas = QuorumStateFile.isKafkas(electionFile);
        this.history = history;
        this.repair = repair;
        slots = new StateSlots(layout, content());
    }

    /** Makes the slots and every copy say this. */
    static StateFiles create(
            Layout layout, byte @Nullable [] electionFile, @Nullable History history, @Nullable RepairMarker repair) {
        return create(layout, electionFile, history, repair, KnownVoters.NONE);
    }

    private static StateFiles create(
            Layout layout,
            byte @Nullable [] electionFile,
            @Nullable History history,
            @Nullable RepairMarker repair,
            KnownVoters knownVoters) {
        StateFiles files = new StateFiles(layout, electionFile, history, repair, knownVoters);
        files.writeCopies();
        // A killed process may not have synced it.
        files.quorumStateUnsynced = electionFile != null;
        return files;
    }

    /**
     * Begins a repair if the contents call for one. It comes before any other step of recovery, because those remove
     * the evidence of the loss: a crash after them would leave a node that votes as if it had lost nothing.
     */
    static StateFiles recover(Layout layout, StoredState stored, DirectoryContents contents) {
        Damage electionLoss = stored.electionLoss(contents.end().epoch());
        Damage loss = contents.loss() != null ? contents.loss() : electionLoss;
        RepairMarker repair = stored.repair();
        if (loss != null) {
            repair = new RepairMarker(loss.describe(), contents.ceiling()).after(repair);
            layout.replace(layout.repairMarker(), repair.format());
        }
        if (electionLoss != null) {
            LOG.warn("{}; this node may have forgotten an epoch or a vote", electionLoss.describe());
            if (layout.disk.exists(layout.quorumState())) {
                // The next start would otherwise take it for the later of the two.
                layout.setAside(layout.quorumState());
            }
        }
        History history = stored.history();
        for (Damage damage : stored.unreadable) {
            if (history == null && damage.file().equals(layout.history())) {
                LOG.warn("{}; setting it aside", damage.describe());
                layout.setAside(damage.file());
            } else if (layout.disk.exists(damage.file())) {
                LOG.warn("{}; writing it again from {}", damage.describe(), layout.stateSlots());
            }
        }
        return create(layout, electionLoss == null ? stored.electionFile() : null, history, repair, stored.knownVoters);
    }

    private StateSlots.Content content() {
        return new StateSlots.Content(
                electionFile,
                history == null ? null : HistoryFile.format(history),
                repair == null ? null : repair.format(),
                knownVoters.toBytes());
    }

    @Override
    public @Nullable ElectionState election() {
        return election;
    }

    @Override
    public void saveElection(ElectionState next, Membership membership) {
        // Back in an earlier epoch, the node would have forgotten its vote there, and could cast a second one.
        Invariant.check(election == null || next.epoch() >= election.epoch(), "the stored epoch never goes back");
        byte[] file = QuorumStateFile.format(next, membership);
        election = next;
        electionFile = file;
        // Durable before Raft sends the vote. A restart that forgot it could vote again, and elect two leaders.
        slots.write(content());
        try {
            overwriteQuorumState(file);
        } catch (StorageException e) {
            copyLaterIfFull(e);
        }
    }

    @Override
    public void forgetElection() {
        remove(layout.quorumState());
        election = null;
        electionFile = null;
        save();
    }

    @Override
    public KnownVoters knownVoters() {
        return knownVoters;
    }

    @Override
    public void saveKnownVoters(KnownVoters next) {
        knownVoters = next;
        slots.write(content());
    }

    @Override
    public void awaitFounding(List<String> unanswered) {
        if (unanswered.isEmpty()) {
            founding.clear();
        } else {
            try {
                founding.announce(unanswered);
            } catch (StorageException e) {
                copyLaterIfFull(e);
            }
        }
    }

    @Override
    public boolean foundingConsented() {
        return founding.hasConsent();
    }

    /** In place and without a sync, so that an election waits for neither free space nor a second flush. */
    private void overwriteQuorumState(byte[] content) {
        // Kafka's file has no checksum, so a write that is torn over it could leave a state that nobody ever had.
        if (quorumStateIsKafkas || !layout.disk.exists(layout.quorumState())) {
            layout.replace(layout.quorumState(), content);
            quorumStateIsKafkas = false;
            return;
        }
        try (DiskFile file = layout.disk.open(layout.quorumState(), Disk.Access.WRITE)) {
            // Blanks cover the end of a longer text, so that the file is JSON between the two calls too.
            byte[] padded = Arrays.copyOf(content, (int) Math.max(content.length, file.size()));
            Arrays.fill(padded, content.length, padded.length, (byte) ' ');
            file.write(ByteBuffer.wrap(padded), 0);
            file.truncate(content.length);
        }
        quorumStateUnsynced = true;
    }

    @Override
    public @Nullable String repairReason() {
        return repair == null ? null : repair.reason();
    }

    @Override
    public @Nullable LogPosition repairCeiling() {
        return repair == null ? null : repair.ceiling();
    }

    @Override
    public @Nullable RepairCause repairCause() {
        return repair == null ? null : repair.cause();
    }

    @Override
    public void beginRepair(RepairCause cause, String reason) {
        repair = new RepairMarker(cause, reason, null);
        save();
    }

    @Override
    public void endRepair() {
        remove(layout.repairMarker());
        repair = null;
        save();
    }

    @Override
    public @Nullable History history() {
        return history;
    }

    @Override
    public void saveHistory(@Nullable History next) {
        if (next == null) {
            remove(layout.history());
        }
        history = next;
        save();
    }

    /** Comes before the slots forget it. A start believes a copy of what they lack, so a crash would bring it back. */
    private void remove(Path copy) {
        layout.disk.delete(copy);
        layout.disk.syncDirectory(layout.folder);
    }

    private void save() {
        slots.write(content());
        copiesAreStale = true;
        retryCopies();
    }

    private void writeCopies() {
        StateSlots.Content content = content();
        writeCopy(layout.repairMarker(), content.repair);
        writeCopy(layout.quorumState(), content.election);
        writeCopy(layout.history(), content.history);
        copiesAreStale = false;
    }

    private void writeCopy(Path file, byte @Nullable [] content) {
        if (content != null && !Arrays.equals(layout.readSmall(file), content)) {
            layout.replace(file, content);
        }
    }

    private void copyLaterIfFull(StorageException e) {
        if (e.kind() != StorageException.Kind.FULL) {
            throw e;
        }
        copiesAreStale = true;
    }

    /** Writes the copies that a full disk has held back. */
    void retryCopies() {
        if (copiesAreStale) {
            try {
                writeCopies();
            } catch (StorageException e) {
                copyLaterIfFull(e);
            }
        }
    }

    boolean hasUnsyncedCopy() {
        return quorumStateUnsynced;
    }

    /** Work for any thread, which leaves {@code quorum-state} as durable as stock Kafka expects it to be. */
    Runnable takeCopySync() {
        boolean due = quorumStateUnsynced;
        quorumStateUnsynced = false;
        return () -> {
            if (due && layout.disk.exists(layout.quorumState())) {
                try (DiskFile file = layout.disk.open(layout.quorumState(), Disk.Access.WRITE)) {
                    file.sync();
                }
            }
        };
    }
}
