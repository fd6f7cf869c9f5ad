package dev.quorate.tools.recover.plan;

import dev.quorate.image.MetadataImage;
import dev.quorate.tools.recover.copy.Copy;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How much of its state a recovery takes from a named backup, and how much from the newest copy.
 *
 * @param backup what is taken although it may be older, or null to take the newest state as it is
 * @param merge makes the state from the backup's and the newest
 * @param summary says so in the plan
 */
public record RestoreMode(@Nullable Copy backup, BinaryOperator<MetadataImage> merge, String summary) {
    public static final RestoreMode NEWEST = new RestoreMode(null, (older, newest) -> newest, "");

    public static RestoreMode rollBack(Copy backup) {
        return new RestoreMode(
                backup,
                RollBack::keepingMessages,
                "Rolls back to the backup, but keeps the newest retention settings, in-sync lists, placements, broker"
                        + " registrations and feature levels");
    }

    public static RestoreMode rollBackExactly(Copy backup) {
        return new RestoreMode(backup, (older, newest) -> older, "Rolls everything back to the backup");
    }

    public static RestoreMode topics(Copy backup, List<String> names) {
        return new RestoreMode(
                backup,
                (older, newest) -> RollBack.ofTopics(names, older, newest),
                "Takes the topics " + names + " from the backup, and all else from the newest state");
    }
}
