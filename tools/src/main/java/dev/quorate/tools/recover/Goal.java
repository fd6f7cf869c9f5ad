package dev.quorate.tools.recover;

import dev.quorate.image.MetadataImage;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Which state a recovery is to found its quorum on.
 *
 * @param backup what is taken although it may be older, or null to take the newest state as it is
 * @param blend makes the state from the backup's and the newest
 * @param summary says so in the plan
 */
record Goal(@Nullable Copy backup, BinaryOperator<MetadataImage> blend, String summary) {
    static final Goal NEWEST = new Goal(null, (older, newest) -> newest, "");

    static Goal rollBack(Copy backup) {
        return new Goal(
                backup,
                RollBack::keepingMessages,
                "Rolls back to the backup, but keeps the newest retention settings, in-sync lists, placements, broker"
                        + " registrations and feature levels");
    }

    static Goal rollBackExactly(Copy backup) {
        return new Goal(backup, (older, newest) -> older, "Rolls everything back to the backup");
    }

    static Goal topics(Copy backup, List<String> names) {
        return new Goal(
                backup,
                (older, newest) -> RollBack.ofTopics(names, older, newest),
                "Takes the topics " + names + " from the backup, and all else from the newest state");
    }
}
