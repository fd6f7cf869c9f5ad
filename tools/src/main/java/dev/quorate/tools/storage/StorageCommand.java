package dev.quorate.tools.storage;

import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.recover.CompareCommand;
import dev.quorate.tools.recover.RecoverCommand;
import java.util.List;
import picocli.CommandLine.Command;

/** The group of commands on a node's directories. */
@Command(
        name = "storage",
        description = "Format and inspect a node's directories.",
        footer = "%nExample:%n  quorate storage format -t \"$(quorate storage random-uuid)\" -c controller.properties")
public final class StorageCommand extends Subcommand {

    @Override
    protected List<Class<? extends Subcommand>> members() {
        return List.of(
                RandomUuidCommand.class,
                FormatCommand.class,
                FoundCommand.class,
                InfoCommand.class,
                VerifyCommand.class,
                CheckCommand.class,
                RecoverCommand.class,
                CompareCommand.class,
                VersionMappingCommand.class,
                FeatureDependenciesCommand.class);
    }
}
