package dev.quorate.benchmarks.felt;

import dev.quorate.benchmarks.Contender;
import dev.quorate.benchmarks.Results;
import dev.quorate.benchmarks.Row;
import dev.quorate.benchmarks.Scenario;
import dev.quorate.benchmarks.Stage;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Hosts;
import dev.quorate.harness.Processes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The host of each of three stock brokers in turn stops passing packets. Every node has a network namespace of its own. */
public final class VanishedHostScenario implements Scenario {
    private static final Row FENCED = Row.millis("A broker's host vanishes, until it is fenced", 3);

    @Override
    public String name() {
        return "vanished-host";
    }

    @Override
    public Group group() {
        return Group.FELT;
    }

    @Override
    public List<Row> rows() {
        return List.of(FENCED);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        if (!Hosts.areAvailable()) {
            System.err.println("Skipping " + name() + ", which needs " + Hosts.NEEDS + ".");
            return;
        }
        Process run = Processes.start(
                Hosts.commandFor(getClass(), contender.toString()).redirectError(Redirect.INHERIT));
        try (var output = run.getInputStream()) {
            String figure = new String(output.readAllBytes(), StandardCharsets.UTF_8);
            Stage.require(run.onExit().join().exitValue() == 0, "The run in namespaces failed");
            figures.record(FENCED, Double.parseDouble(figure));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs in the namespaces. Its argument is a contender, and it prints the median milliseconds. */
    public static void main(String[] arguments) {
        var millis = new ArrayList<Double>();
        try (var stock =
                new StockCluster(Hosts.spread(Contender.labelled(arguments[0]).quorum()))) {
            for (ClusterNode broker : stock.cluster.brokers()) {
                millis.add(Stage.millisOf(() -> {
                    Hosts.vanish(broker);
                    stock.watch.awaitFenced(broker.id());
                }));
                // A host that has lost its power comes back without its processes.
                broker.kill();
                Hosts.heal(broker);
                stock.watch.relaunch(broker);
                stock.settle();
            }
        }
        System.out.println(Results.median(millis));
    }
}
