package dev.quorate.tools.zookeeper;

import dev.quorate.tools.cli.Subcommand;
import picocli.CommandLine.Command;

/** The commands for leaving ZooKeeper. */
@Command(
        name = "zookeeper",
        description = "Import a ZooKeeper-mode cluster, and check the result.",
        subcommands = {ImportCommand.class, VerifyCommand.class, LabelLogsCommand.class},
        footer = "%nExample:%n  quorate zookeeper import --connect zk1:2181/kafka --dry-run")
public final class ZooKeeperCommand extends Subcommand {}
