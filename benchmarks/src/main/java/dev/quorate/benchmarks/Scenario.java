package dev.quorate.benchmarks;

import java.util.List;

/** Some rows that are measured together. It throws if the work that it timed was not really done. */
public interface Scenario {
    /** The table that a scenario's rows go in. */
    enum Group {
        FELT,
        MAIN,
        WIDE,
        LARGE
    }

    String name();

    default Group group() {
        return Group.MAIN;
    }

    List<Row> rows();

    void run(Contender contender, Figures figures);

    /** A scenario with no row to compare runs on Quorate alone. */
    default boolean runsOn(Contender contender) {
        return contender == Contender.QUORATE
                || rows().stream().anyMatch(row -> row.target() instanceof Row.BeatsKafka);
    }

    /** Where a run puts what it measured. */
    @FunctionalInterface
    interface Figures {
        void record(Row row, double figure);
    }
}
