package dev.quorate.tools.zookeeper;

import dev.quorate.tools.cli.Subcommand;
import java.util.List;
import picocli.CommandLine.Command;

/** The commands for leaving ZooKeeper. */
@Command(
        name = "zookeeper",
        description = "Import a ZooKeeper-mode cluster, and check the result.",
        footer = "%nExample:%n  quorate zookeeper import --connect zk1:2181/kafka --dry-run")
public final class ZooKeeperCommand extends Subcommand {

    @Override
    protected List<Class<? extends Subcommand>> members() {
        return List.of(ImportCommand.class, VerifyCommand.class, LabelLogsCommand.class);
    }
}
