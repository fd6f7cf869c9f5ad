package dev.quorate.benchmarks;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.Processes;
import java.util.ArrayList;
import java.util.List;

/** Cold processes: a new quorum, and the tool that asks after it. */
final class StartScenario implements Scenario {
    private static final int TOOL_RUNS = 5;
    private static final Row LAUNCH = Row.millis("Three empty nodes launched, until a leader", 2.5);
    private static final Row DESCRIBE = Row.millis("`metadata-quorum describe --status`, whole process", 2.5);

    @Override
    public String name() {
        return "start";
    }

    @Override
    public List<Row> rows() {
        return List.of(LAUNCH, DESCRIBE);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (Cluster cluster = contender.quorum().build().format()) {
            figures.record(LAUNCH, Stage.millisOf(() -> cluster.start().awaitLeader()));
            Await.pause(Stage.SETTLING);
            var arguments = List.of("--bootstrap-controller", cluster.bootstrapControllers(), "describe", "--status");
            List<Double> times = new ArrayList<>();
            for (int i = 0; i < TOOL_RUNS; i++) {
                times.add(Stage.millisOf(() -> {
                    String status = Processes.run(contender.kind().command(List.of(), "metadata-quorum", arguments))
                            .successfulOutput();
                    Stage.require(status.contains(cluster.id()), "The tool did not describe the quorum: " + status);
                }));
            }
            figures.record(DESCRIBE, Results.median(times));
        }
    }
}
