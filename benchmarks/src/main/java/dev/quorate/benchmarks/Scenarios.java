package dev.quorate.benchmarks;

import dev.quorate.benchmarks.felt.BrokerDeathScenario;
import dev.quorate.benchmarks.felt.ManyDeathsScenario;
import dev.quorate.benchmarks.felt.RollingRestartScenario;
import dev.quorate.benchmarks.felt.VanishedHostScenario;
import dev.quorate.benchmarks.replicas.ReplicaScenario;
import dev.quorate.benchmarks.wide.ApiScenario;
import java.util.Iterator;
import java.util.List;

/** Every scenario, in the order of the tables. Iterating gives their names, for the command's help. */
final class Scenarios implements Iterable<String> {
    static final List<Scenario> ALL = List.of(
            new BrokerDeathScenario(),
            new VanishedHostScenario(),
            new RollingRestartScenario(),
            new ManyDeathsScenario(),
            new WritesScenario(),
            new SlowDiskScenario(),
            new FailoverScenario(),
            new StartScenario(),
            PartitionsScenario.MILLION,
            new TopicsScenario(),
            ApiScenario.PLAINTEXT,
            ApiScenario.TLS,
            ReplicaScenario.small(),
            ReplicaScenario.large(),
            PartitionsScenario.TEN_MILLION,
            new ObserversScenario(),
            new FloodsScenario(),
            new StabilityScenario());

    static List<Row> rowsOf(Scenario.Group group) {
        return ALL.stream()
                .filter(scenario -> scenario.group() == group)
                .flatMap(scenario -> scenario.rows().stream())
                .toList();
    }

    @Override
    public Iterator<String> iterator() {
        return ALL.stream().map(Scenario::name).iterator();
    }
}
