package dev.quorate.benchmarks;

import java.util.List;

/** A thousand observers that long-poll the leader. */
final class ObserversScenario implements Scenario {
    private static final Row FAN_OUT = new Row(
            "From a write until 1,000 observers know that it committed",
            Row.Unit.MILLISECONDS,
            new Row.AtMostTimes(12, WritesScenario.FAN_OUT));

    @Override
    public String name() {
        return "observers";
    }

    @Override
    public Group group() {
        return Group.LARGE;
    }

    @Override
    public List<Row> rows() {
        return List.of(FAN_OUT);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum())) {
            stage.warmUp();
            figures.record(FAN_OUT, FanOut.medianMillis(stage, 1000));
        }
    }
}
