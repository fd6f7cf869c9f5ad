package dev.quorate.raft;

import java.util.Objects;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this node to one {@link History}.
 *
 * <p>A founder's id binds nobody until a record commits under it, because the founder may die unheard and another
 * found the log afresh. A follower stores its leader's id before it stores a record, so every later leader, which holds
 * that first committed record, holds the same id.
 */
final class Lineage {
    private static final Logger LOG = LoggerFactory.getLogger(Lineage.class);

    /** The first half of every id that was given to a log after its founding. */
    private static final long NAMED_LATER = 0x6e616d65645f6c61L;

    private final RaftStore store;
    private @Nullable History history;
    private @Nullable UUID lastReported;

    Lineage(RaftStore store) {
        this.store = store;
        history = store.history();
    }

    @Nullable
    UUID id() {
        return history == null ? null : history.id();
    }

    @Nullable
    UUID settledId() {
        return history != null && history.settled() ? history.id() : null;
    }

    void found(int epoch, RandomGenerator random) {
        if (settledId() == null) {
            save(History.founded(epoch, random.nextLong()));
        }
    }

    /** Takes the id of the leader in force, which may be this node, or a stock one that has none. */
    void adopt(@Nullable UUID leaders, boolean hasCommitted) {
        if (settledId() == null && (!Objects.equals(leaders, id()) || (leaders != null && hasCommitted))) {
            save(leaders == null ? null : new History(leaders, hasCommitted));
        }
    }

    void nameExistingLog(RandomGenerator random) {
        switchTo(new UUID(NAMED_LATER, random.nextLong()));
    }

    /** Such an id may be a new name for the log that an observer already follows. */
    static boolean wasNamedLater(@Nullable UUID id) {
        return id != null && id.getMostSignificantBits() == NAMED_LATER;
    }

    /** The caller vouches that the local log belongs to that history. */
    void switchTo(UUID id) {
        save(new History(id, true));
    }

    static boolean differ(@Nullable UUID ours, @Nullable UUID theirs) {
        return ours != null && theirs != null && !ours.equals(theirs);
    }

    void reportForeign(@Nullable UUID theirs) {
        if (theirs != null && !theirs.equals(lastReported)) {
            lastReported = theirs;
            LOG.error(
                    "A peer holds another history of this cluster (ours is {}, its is {}), so the two refuse each other"
                            + " and this node's data stays as it is. Either blank nodes founded a new quorum while"
                            + " the old one was out of reach, or the quorum was recovered or restored. Stop the nodes"
                            + " whose data you do not want, and empty and format their directories. If that leaves no"
                            + " majority, run 'quorate storage recover' on a node that you keep.",
                    id(),
                    theirs);
        }
    }

    private void save(@Nullable History changed) {
        store.saveHistory(changed);
        history = changed;
    }
}
