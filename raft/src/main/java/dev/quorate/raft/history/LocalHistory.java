package dev.quorate.raft.history;

import dev.quorate.raft.History;
import dev.quorate.raft.RaftStore;
import java.util.Objects;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The id of the one {@link History} that this node's log belongs to.
 *
 * <p>A founder's id binds nobody until a record commits under it, because the founder may die unheard and another
 * found the log afresh. A follower stores its leader's id before it stores a record, so every later leader, which holds
 * that first committed record, holds the same id.
 */
public final class LocalHistory {
    private static final Logger LOG = LoggerFactory.getLogger(LocalHistory.class);

    /** The first half of every id that was given to a log after its founding. */
    private static final long NAMED_LATER = 0x6e616d65645f6c61L;

    private final RaftStore store;
    private final RandomGenerator random;
    private @Nullable History history;
    private @Nullable UUID lastReported;

    public LocalHistory(RaftStore store, RandomGenerator random) {
        this.store = store;
        this.random = random;
        history = store.history();
    }

    public @Nullable UUID id() {
        return history == null ? null : history.id();
    }

    public @Nullable UUID settledId() {
        return history != null && history.settled() ? history.id() : null;
    }

    public void found(int epoch) {
        if (settledId() == null) {
            save(History.founded(epoch, random.nextLong()));
        }
    }

    /** Takes the id of the leader in force, which may be this node, or a stock one that has none. */
    public void adopt(@Nullable UUID leaders, boolean hasCommitted) {
        if (settledId() == null && (!Objects.equals(leaders, id()) || (leaders != null && hasCommitted))) {
            save(leaders == null ? null : new History(leaders, hasCommitted));
        }
    }

    void nameExistingLog() {
        switchTo(new UUID(NAMED_LATER, random.nextLong()));
    }

    /** Such an id may be a new name for the log that an observer already follows. */
    public static boolean wasNamedLater(@Nullable UUID id) {
        return id != null && id.getMostSignificantBits() == NAMED_LATER;
    }

    /** The caller must know that the local log belongs to that history. */
    public void switchTo(UUID id) {
        save(new History(id, true));
    }

    public static boolean differ(@Nullable UUID ours, @Nullable UUID theirs) {
        return ours != null && theirs != null && !ours.equals(theirs);
    }

    public void reportForeign(@Nullable UUID theirs) {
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
