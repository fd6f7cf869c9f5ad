package dev.quorate.tools.storage;

import dev.quorate.raft.ReplicaKey;
import dev.quorate.server.NodeDirectories;
import dev.quorate.storage.Disk;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.ConfigOption;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "info",
        description = "Show whose directories these are. Exits with 1 if the node could not start on them.",
        footer = "%nExample:%n  quorate storage info -c controller.properties")
final class InfoCommand extends Subcommand {
    @Mixin
    private ConfigOption config = new ConfigOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    protected int run(Terminal terminal) {
        NodeDirectories directories = NodeDirectories.inspect(Disk.real(), config.load());
        if (json.isWanted()) {
            terminal.printJson(toFields(directories));
        } else {
            print(terminal, directories);
        }
        return directories.problems().isEmpty() ? ExitCode.OK : ExitCode.FAILED;
    }

    private static void print(Terminal terminal, NodeDirectories directories) {
        printSection(
                terminal, directories.found().size() == 1 ? "log directory" : "log directories", directories.found());
        MetaProperties meta = directories.meta();
        if (meta != null) {
            String directoryId = meta.directoryId().equals(ReplicaKey.NO_DIRECTORY)
                    ? ""
                    : ", directory.id=" + Uuids.text(meta.directoryId());
            terminal.println("Found metadata: {cluster.id=" + meta.clusterId() + directoryId + ", node.id="
                    + meta.nodeId() + ", version=1}");
            terminal.println("");
        }
        printSection(terminal, directories.problems().size() == 1 ? "problem" : "problems", directories.problems());
    }

    private static void printSection(Terminal terminal, String title, List<?> items) {
        if (!items.isEmpty()) {
            terminal.println("Found " + title + ":");
            items.forEach(item -> terminal.println("  " + item));
            terminal.println("");
        }
    }

    private static Fields toFields(NodeDirectories directories) {
        var report = new Fields();
        MetaProperties meta = directories.meta();
        if (meta != null) {
            report.with("clusterId", meta.clusterId())
                    .with("nodeId", meta.nodeId())
                    .with("directoryId", Uuids.text(meta.directoryId()));
        }
        return report.with("directories", directories.found()).with("problems", directories.problems());
    }
}
