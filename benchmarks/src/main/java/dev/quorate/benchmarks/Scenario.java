package dev.quorate.benchmarks;

import java.util.List;

/** Some rows that are measured on one cluster. It throws if the work that it timed was not really done. */
interface Scenario {
    String name();

    List<Row> rows();

    void run(Contender contender, Figures figures);

    /** Where a run puts what it measured. */
    @FunctionalInterface
    interface Figures {
        void record(Row row, double figure);
    }
}
