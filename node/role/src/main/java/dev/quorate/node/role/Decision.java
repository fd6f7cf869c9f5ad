package dev.quorate.node.role;

import dev.quorate.image.record.MetadataRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to append, and what to answer once it has committed.
 *
 * @param outcome the reply, or null if there is a rest
 * @param validated what a validate-only request would have written
 * @param rest the work that is left, if the records are only one step of it
 */
public record Decision<R>(
        List<? extends MetadataRecord> records,
        @Nullable R outcome,
        Visibility visibility,
        List<? extends MetadataRecord> validated,
        @Nullable Rest<R> rest) {
    /** What others may see of a decision that needs several batches. */
    public enum Visibility {
        ALL_OR_NOTHING,
        /** Every prefix of the records is a sound state, and a new leader can finish the work. */
        STEP_BY_STEP
    }

    /** What is left of work that grows with the cluster. Other decisions come between its steps. */
    @FunctionalInterface
    public interface Rest<R> {
        /** Takes the next step. It must keep no image, or that would stay in memory until the work ends. */
        Decision<R> decide(Head head);

        /** Urgent jobs take turns. The others wait for them, and then run one at a time. */
        default boolean isUrgent() {
            return true;
        }

        /** No further step will be taken, because one failed or the leadership ended. */
        default void abandon() {}
    }

    public static <R> Decision<R> of(List<? extends MetadataRecord> records, R reply) {
        return new Decision<>(records, reply, Visibility.ALL_OR_NOTHING, List.of(), null);
    }

    public static <R> Decision<R> inSteps(List<? extends MetadataRecord> records, R reply) {
        return new Decision<>(records, reply, Visibility.STEP_BY_STEP, List.of(), null);
    }

    /** Writes nothing. The reply still waits until the state that it rests on is known to be current. */
    public static <R> Decision<R> answer(R reply) {
        return of(List.of(), reply);
    }

    /** As {@link #of}. But a request that only validates writes nothing, and is refused if the heap would not admit the records. */
    public static <R> Decision<R> unlessValidateOnly(
            boolean validateOnly, List<? extends MetadataRecord> records, R reply) {
        return validateOnly
                ? new Decision<>(List.of(), reply, Visibility.ALL_OR_NOTHING, records, null)
                : of(records, reply);
    }

    /** One step, which may have no records. The reply is that of the last step. */
    public static <R> Decision<R> unfinished(List<? extends MetadataRecord> records, Rest<R> rest) {
        return new Decision<>(records, null, Visibility.STEP_BY_STEP, List.of(), rest);
    }

    /** Only of a decision that has no rest. */
    public R reply() {
        return Objects.requireNonNull(outcome);
    }

    /** The same decision, with these records before its own. */
    public Decision<R> precededBy(List<? extends MetadataRecord> earlier) {
        if (earlier.isEmpty()) {
            return this;
        }
        List<MetadataRecord> all = new ArrayList<>(earlier);
        all.addAll(records);
        return new Decision<>(all, outcome, visibility, validated, rest);
    }
}
