package dev.quorate.tools.zookeeper;

import dev.quorate.image.MetadataVersion;
import dev.quorate.tools.cli.ConfigOption;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.DirectorySource;
import dev.quorate.tools.source.LogPoint;
import dev.quorate.tools.source.MetadataSource;
import dev.quorate.tools.source.SourceOptions;
import dev.quorate.zookeeper.RecordCollector;
import dev.quorate.zookeeper.ZooKeeperCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Compares ZooKeeper with an imported directory or a running quorum. */
@Command(
        name = "verify",
        description = "Compare ZooKeeper with a controller's directory or the running quorum, item by item.",
        footer = "%nExample:%n  quorate zookeeper verify --connect zk1:2181/kafka -c controller.properties"
                + "%n%nExit codes: 0 the same, 1 failed, 2 bad arguments, 3 different or not all compared.")
public final class VerifyCommand extends Subcommand {
    @Mixin
    private ZooKeeperOptions zooKeeper = new ZooKeeperOptions();

    @Mixin
    private SourceOptions sources = new SourceOptions();

    @Mixin
    private ConfigOption config = new ConfigOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    protected int run(Terminal terminal) throws IOException, InterruptedException {
        try (MetadataSource source = config.isGiven()
                ? DirectorySource.open(config.load().directories().metadataDir())
                : sources.open(terminal)) {
            var collector = new RecordCollector(MetadataVersion.LATEST, Set.of());
            ZooKeeperCluster old = zooKeeper.read(collector, terminal);
            var comparison = new ClusterComparison(
                    old,
                    source.clusterId(),
                    source.stateAt(LogPoint.END, terminal).image());
            List<String> uncompared = new ArrayList<>(collector.obstacles());
            source.damage().ifPresent(damage -> uncompared.add("The log, from its damage on: " + damage + "."));
            print(comparison, uncompared, collector.notes(), terminal);
            return comparison.differences().isEmpty() && uncompared.isEmpty() ? ExitCode.OK : ExitCode.DEGRADED;
        }
    }

    private void print(ClusterComparison comparison, List<String> uncompared, List<String> notes, Terminal terminal) {
        if (json.isWanted()) {
            terminal.printJson(new Fields()
                    .with("items", comparison.items())
                    .with("movedOn", comparison.movedOn())
                    .with("differences", comparison.differences())
                    .with("notCompared", uncompared)
                    .with("notes", notes));
            return;
        }
        notes.forEach(note -> terminal.println("Note: " + note));
        uncompared.forEach(item -> terminal.println("Not compared: " + item));
        comparison.differences().forEach(difference -> terminal.println("Differs: " + difference));
        if (comparison.movedOn() > 0) {
            terminal.println(comparison.movedOn() + " partitions have the same replicas, and a newer leader or ISR.");
        }
        terminal.println("Compared " + comparison.items() + " items: "
                + comparison.differences().size() + " differ.");
    }
}
