package dev.quorate.benchmarks;

import dev.quorate.harness.Checkout;
import dev.quorate.harness.Processes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** One client, on a disk like a cloud's block device. It needs a C compiler, for the library that delays the syncs. */
final class SlowDiskScenario implements Scenario {
    private static final Row MEDIAN = Row.millis("One client, write latency, median, syncs 1 ms slower", 2);

    @Override
    public String name() {
        return "slow-disk";
    }

    @Override
    public List<Row> rows() {
        return List.of(MEDIAN);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        String library = compileLibrary();
        try (var stage = new Stage(contender.quorum().eachNode(node -> node.environment("LD_PRELOAD", library)))) {
            stage.warmUp();
            double millis = stage.writeOneByOne(Duration.ofSeconds(5)).getValueAtPercentile(50) / 1e6;
            Stage.require(millis > 1, "A write was acknowledged sooner than a sync can end");
            figures.record(MEDIAN, millis);
        }
    }

    private static String compileLibrary() {
        Path source = Checkout.home().resolve("benchmarks/src/main/c/slow-sync.c");
        String library =
                Checkout.home().resolve("benchmarks/target/slow-sync.so").toString();
        Processes.run(new ProcessBuilder("cc", "-O2", "-shared", "-fPIC", "-o", library, source.toString()))
                .successfulOutput();
        return library;
    }
}
