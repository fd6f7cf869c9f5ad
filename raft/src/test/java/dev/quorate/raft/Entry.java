package dev.quorate.raft;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A batch of the test log. It points to the batch before it, so two logs hold the same prefix exactly when they hold
 * the same instance.
 */
final class Entry implements Batch {
    static final int SIZE = Integer.BYTES;

    final @Nullable Entry previous;
    /** Null for a control batch. */
    final @Nullable String value;

    final int number;
    private final long baseOffset;
    private final int epoch;
    private final List<ControlRecord> controlRecords;

    /** Enters itself in {@code table}, whose index is all that travels in a Fetch response. */
    Entry(List<Entry> table, @Nullable Entry previous, int epoch, @Nullable String value, List<ControlRecord> records) {
        this.previous = previous;
        this.epoch = epoch;
        this.value = value;
        controlRecords = records;
        baseOffset = previous == null ? 0 : previous.endOffset();
        number = table.size();
        table.add(this);
    }

    @Override
    public long baseOffset() {
        return baseOffset;
    }

    @Override
    public long endOffset() {
        return baseOffset + Math.max(1, controlRecords.size());
    }

    @Override
    public int epoch() {
        return epoch;
    }

    @Override
    public List<ControlRecord> controlRecords() {
        return controlRecords;
    }

    LogPosition end() {
        return new LogPosition(endOffset(), epoch);
    }

    /** The whole log up to and including {@code last}. */
    static List<Entry> chain(@Nullable Entry last) {
        List<Entry> chain = new ArrayList<>();
        for (Entry entry = last; entry != null; entry = entry.previous) {
            chain.add(entry);
        }
        Collections.reverse(chain);
        return chain;
    }

    /** The batch of that log which holds this offset, or null. */
    static @Nullable Entry find(@Nullable Entry last, long offset) {
        Entry entry = last;
        while (entry != null && entry.baseOffset > offset) {
            entry = entry.previous;
        }
        return entry != null && offset < entry.endOffset() ? entry : null;
    }

    static List<String> values(@Nullable Entry last) {
        return chain(last).stream()
                .map(entry -> entry.value)
                .filter(Objects::nonNull)
                .toList();
    }
}
