package dev.quorate.controller.decision;

import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** What decisions may know of the voters, and the one thing that they may ask of them. Any thread may call. */
public interface Voters {
    Set<Integer> ids();

    /** Raises {@code kraft.version} to 1. The callback gets {@code NONE} once that has committed, or the refusal. */
    void upgradeKraftVersion(boolean validateOnly, BiConsumer<Errors, @Nullable String> whenDone);
}
