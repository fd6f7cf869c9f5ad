package dev.quorate.node.replica;

import dev.quorate.image.record.MetadataRecord;
import java.util.List;

/** What to append, and what to answer once it has committed. */
public record Decision<R>(List<? extends MetadataRecord> records, R reply, Visibility visibility) {
    /** What others may see of a decision that needs several batches. */
    public enum Visibility {
        ALL_OR_NOTHING,
        /** Every prefix of the records is a sound state, and a new leader can finish the work. */
        STEP_BY_STEP
    }

    public static <R> Decision<R> of(List<? extends MetadataRecord> records, R reply) {
        return new Decision<>(records, reply, Visibility.ALL_OR_NOTHING);
    }

    public static <R> Decision<R> inSteps(List<? extends MetadataRecord> records, R reply) {
        return new Decision<>(records, reply, Visibility.STEP_BY_STEP);
    }

    /** Writes nothing. The reply still waits until the state that it rests on is known to be current. */
    public static <R> Decision<R> answer(R reply) {
        return of(List.of(), reply);
    }
}
