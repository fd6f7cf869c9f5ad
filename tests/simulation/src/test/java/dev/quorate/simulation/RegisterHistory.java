package dev.quorate.simulation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Records what clients asked of some registers and what they were told, and checks that it is linearizable. Any thread
 * may record. Time is the order of the calls to this class, so no clock is involved.
 *
 * <p>Each value is written to a register at most once, so every read names the write that it saw, and no search is
 * needed (Gibbons and Korach, "Testing Shared Memories"). A write and its reads must lie side by side in any legal
 * order. If one of them ended before another began, the value held for all the time between: its <i>tenure</i>.
 * Otherwise it needs only one instant, in the <i>window</i> during which all of them were in progress. A history is
 * linearizable exactly when no read ended before its write began, no two tenures overlap, and no window lies inside a
 * tenure.
 */
public final class RegisterHistory {
    /** What a register holds before the first write. */
    public static final String UNSET = "";

    private static final long BEGINNING = 0;
    private static final long NEVER = Long.MAX_VALUE;

    private final Map<String, Map<String, Write>> registers = new TreeMap<>();
    private final List<String> violations = new ArrayList<>();
    private long now = BEGINNING;

    /** A write that has been sent. Unless it is acknowledged, it may take effect at any later time, or never. */
    public final class Write {
        private final String value;
        private long firstEnd = NEVER;
        private long lastStart;

        private Write(String value, long start) {
            this.value = value;
            lastStart = start;
        }

        public void acknowledged() {
            observed(BEGINNING);
        }

        private void observed(long start) {
            synchronized (RegisterHistory.this) {
                firstEnd = Math.min(firstEnd, ++now);
                lastStart = Math.max(lastStart, start);
            }
        }

        private boolean hasTenure() {
            return firstEnd < lastStart;
        }
    }

    /** A read that has been sent. One that gets no answer can be dropped. */
    public final class Read {
        private final String register;
        private final long start;

        private Read(String register, long start) {
            this.register = register;
            this.start = start;
        }

        public void returned(String value) {
            saw(value, start);
        }

        /** For an answer that may be stale, as a standby's may. The write that it shows has still taken effect. */
        public void returnedFromCache(String value) {
            saw(value, BEGINNING);
        }

        private void saw(String value, long since) {
            synchronized (RegisterHistory.this) {
                Write write = writesTo(register).get(value);
                if (write == null) {
                    violations.add(register + " returned '" + value + "', which nobody had written");
                } else {
                    write.observed(since);
                }
            }
        }
    }

    /** Call before the request is sent. A retry is a new write, and needs a new value. */
    public synchronized Write beginWrite(String register, String value) {
        Write write = new Write(value, ++now);
        if (writesTo(register).putIfAbsent(value, write) != null) {
            throw new IllegalArgumentException("'" + value + "' is written to " + register + " twice");
        }
        return write;
    }

    /** Call before the request is sent. */
    public synchronized Read beginRead(String register) {
        return new Read(register, ++now);
    }

    /** Empty if the history so far is linearizable. */
    public synchronized List<String> violations() {
        List<String> found = new ArrayList<>(violations);
        registers.forEach((register, writes) -> check(register, writes.values(), found));
        return found;
    }

    private static void check(String register, Collection<Write> writes, List<String> found) {
        TreeMap<Long, Write> tenures = new TreeMap<>();
        writes.stream().filter(Write::hasTenure).forEach(write -> tenures.put(write.firstEnd, write));
        for (Write write : writes) {
            // Both an overlap and an enclosed window show in the last tenure to begin before this write's span.
            var earlier = tenures.lowerEntry(Math.min(write.firstEnd, write.lastStart));
            if (earlier != null && earlier.getValue().lastStart > write.firstEnd) {
                found.add(register + " returned '" + earlier.getValue().value + "' after '" + write.value
                        + "' had replaced it");
            }
        }
    }

    private Map<String, Write> writesTo(String register) {
        return registers.computeIfAbsent(register, unused -> {
            Write initial = new Write(UNSET, BEGINNING);
            initial.firstEnd = BEGINNING - 1;
            return new LinkedHashMap<>(Map.of(UNSET, initial));
        });
    }
}
