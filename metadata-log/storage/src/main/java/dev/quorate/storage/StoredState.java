package dev.quorate.storage;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.KnownVoters;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The election state, history id and repair marker that a directory can be trusted to hold. Each is in {@link
 * StateSlots} and in a file of its own, and either may be lost or stale. This weighs the two, and changes nothing.
 */
final class StoredState {
    private static final String UNREADABLE = "it does not parse, or fails its checksum";

    final FolderListing listing;

    /** Damaged files, whether or not their content is known from elsewhere. */
    final List<Damage> unreadable = new ArrayList<>();

    final boolean hasSlots;
    final KnownVoters knownVoters;
    private final Layout layout;
    private final @Nullable Damage electionLoss;
    private final byte @Nullable [] election;
    private final byte @Nullable [] history;
    private final byte @Nullable [] repair;

    StoredState(Layout layout) {
        this.layout = layout;
        listing = new FolderListing(layout);
        StateSlots.Content parsed = StateSlots.parse(layout.readSmall(layout.stateSlots()));
        hasSlots = parsed != null;
        StateSlots.Content slots = parsed == null ? new StateSlots.Content(null, null, null, null) : parsed;

        byte[] quorumState = layout.readSmall(layout.quorumState());
        if (quorumState != null && QuorumStateFile.parse(quorumState) == null) {
            unreadable.add(new Damage(layout.quorumState(), 0, -1, UNREADABLE));
            quorumState = null;
        }
        byte[] historyFile = layout.readSmall(layout.history());
        if (historyFile != null && HistoryFile.parse(historyFile) == null) {
            unreadable.add(new Damage(layout.history(), 0, -1, UNREADABLE));
            historyFile = null;
        }
        byte[] marker = layout.readSmall(layout.repairMarker());
        if (listing.stateSlotsWereIgnored()) {
            electionLoss = quorumState == null && (slots.election != null || listing.hasAny(layout.quorumState()))
                    ? lost(layout.quorumState())
                    : null;
            history = historyFile != null ? historyFile : slots.history;
            repair = marker;
        } else {
            electionLoss = hasSlots ? null : lossWithoutSlots(parse(quorumState));
            history = slots.history != null ? slots.history : historyFile;
            repair = slots.repair != null ? slots.repair : marker;
        }
        election = electionLoss == null ? later(slots.election, quorumState) : null;
        // Voters may have come and gone since stale slots were written. One that they call never met could then vote
        // with an empty disk, though it had acknowledged records.
        boolean current = !listing.stateSlotsWereIgnored() && Arrays.equals(election, slots.election);
        knownVoters = (current && slots.knownVoters != null)
                ? KnownVoters.read(ByteBuffer.wrap(slots.knownVoters))
                : KnownVoters.NONE;
    }

    /**
     * {@code quorum-state} is synced only after a vote has been sent, so it cannot stand in for the slots. It suffices
     * where they have never been: in a directory that has only been formatted or seeded.
     */
    private @Nullable Damage lossWithoutSlots(@Nullable ElectionState copy) {
        if (listing.hasAny(layout.stateSlots(), layout.durableMark()) || (copy != null && promises(copy) > 0)) {
            return lost(layout.stateSlots());
        }
        return copy == null && listing.hasAny(layout.quorumState()) ? lost(layout.quorumState()) : null;
    }

    private Damage lost(Path file) {
        return new Damage(file, 0, -1, listing.hasAny(file) ? UNREADABLE : "it is missing");
    }

    /**
     * The later state holds every promise of the earlier. Going by the earlier, the node could vote twice in an epoch.
     */
    private static byte @Nullable [] later(byte @Nullable [] ours, byte @Nullable [] theirs) {
        ElectionState one = parse(ours);
        ElectionState other = parse(theirs);
        if (one == null || other == null) {
            return one == null ? theirs : ours;
        }
        boolean theirsIsLater =
                other.epoch() == one.epoch() ? promises(other) > promises(one) : other.epoch() > one.epoch();
        return theirsIsLater ? theirs : ours;
    }

    /** Within an epoch a node first votes, if at all, and then learns the leader, which rules out any vote. */
    private static int promises(ElectionState state) {
        return (state.hasLeader() ? 2 : 0) + (state.votedFor() == null ? 0 : 1);
    }

    private static @Nullable ElectionState parse(byte @Nullable [] content) {
        return content == null ? null : QuorumStateFile.parse(content);
    }

    @Nullable
    ElectionState election() {
        return parse(election);
    }

    /**
     * Why the node may have forgotten an epoch or a vote, or null. An epoch is stored before any record of it, so a state
     * that is older than the log has been copied back from somewhere.
     */
    @Nullable
    Damage electionLoss(int lastLogEpoch) {
        ElectionState state = election();
        return state != null && state.epoch() < lastLogEpoch
                ? new Damage(layout.quorumState(), 0, -1, "its epoch is older than the log's, " + lastLogEpoch)
                : electionLoss;
    }

    /** As it stands in {@code quorum-state}. */
    byte @Nullable [] electionFile() {
        return election;
    }

    @Nullable
    History history() {
        return history == null ? null : HistoryFile.parse(history);
    }

    @Nullable
    RepairMarker repair() {
        return repair == null ? null : RepairMarker.parse(repair);
    }
}
