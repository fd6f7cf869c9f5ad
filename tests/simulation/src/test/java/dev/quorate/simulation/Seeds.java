package dev.quorate.simulation;

import java.time.Duration;

/** Runs a range of seeds. {@code tests/simulation/run} calls {@link #main}. */
public final class Seeds {
    private static final int SEEDS_PER_PROGRESS_LINE = 1000;

    private static final int SEEDS_PER_BROKER_SCENARIO = 10;

    private Seeds() {}

    /** With one argument, replays that seed and prints all that happens. With two, runs so many seeds from it on. */
    public static void main(String[] arguments) {
        long first = Long.parseLong(arguments[0]);
        if (arguments.length == 1) {
            System.out.println("Passed: " + play(first, /* printing= */ true).coverage);
            return;
        }
        long count = Long.parseLong(arguments[1]);
        long startNanos = System.nanoTime();
        var total = new Coverage();
        int failures = 0;
        for (long seed = first; seed < first + count; seed++) {
            try {
                total.add(run(seed).coverage);
            } catch (AssertionError e) {
                failures++;
                System.out.println(e.getMessage());
            }
            if ((seed - first + 1) % SEEDS_PER_PROGRESS_LINE == 0) {
                System.out.println("Ran up to seed " + seed);
            }
        }
        long seconds = Duration.ofNanos(System.nanoTime() - startNanos).toSeconds();
        System.out.println(failures + " of " + count + " seeds failed, in " + seconds + " s. Reached: " + total);
        System.exit(failures == 0 ? 0 : 1);
    }

    private static World play(long seed, boolean printing) {
        return seed % SEEDS_PER_BROKER_SCENARIO == SEEDS_PER_BROKER_SCENARIO - 1
                ? new BrokerScenario(seed, printing).run()
                : new Simulation(seed, printing).run();
    }

    static World run(long seed) {
        try {
            return play(seed, /* printing= */ false);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed " + seed + " failed (replay it with: tests/simulation/run " + seed + "). " + e.getMessage(),
                    e);
        }
    }
}
