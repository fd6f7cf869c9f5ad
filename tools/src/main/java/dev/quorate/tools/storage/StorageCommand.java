package dev.quorate.tools.storage;

import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.recover.RecoverCommand;
import picocli.CommandLine.Command;

/** The group of commands on a node's directories. */
@Command(
        name = "storage",
        description = "Format and inspect a node's directories.",
        footer = "%nExample:%n  quorate storage format -t \"$(quorate storage random-uuid)\" -c controller.properties",
        subcommands = {
            RandomUuidCommand.class,
            FormatCommand.class,
            InfoCommand.class,
            VerifyCommand.class,
            CheckCommand.class,
            RecoverCommand.class,
            VersionMappingCommand.class,
            FeatureDependenciesCommand.class
        })
public final class StorageCommand extends Subcommand {}
