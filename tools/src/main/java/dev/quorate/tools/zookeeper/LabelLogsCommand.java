package dev.quorate.tools.zookeeper;

import dev.quorate.image.MetadataVersion;
import dev.quorate.node.foundation.settings.SettingsFile;
import dev.quorate.node.foundation.settings.key.ValueType;
import dev.quorate.storage.Disk;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.zookeeper.ClusterReader;
import dev.quorate.zookeeper.RecordCollector;
import dev.quorate.zookeeper.ZnodeReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Writes topic ids into a stopped broker's logs. A KRaft broker takes a log without one for a stray. */
@Command(
        name = "label-logs",
        description = "Write its topic's id into each log of this stopped broker that lacks one, and check the others.",
        footer = "%nExample:%n  quorate zookeeper label-logs --connect zk1:2181/kafka --broker-config server.properties"
                + "%n%nExit codes: 0 done, 1 refused or failed, 2 bad arguments, 3 a log has another id.")
public final class LabelLogsCommand extends Subcommand {
    private static final String LABEL = "partition.metadata";
    private static final Pattern LOG_FOLDER = Pattern.compile("(.+)-\\d+(\\.\\w+-future)?");

    @Mixin
    private ZooKeeperOptions zooKeeper = new ZooKeeperOptions();

    @Option(names = "--dry-run", description = "Only report.")
    private boolean dryRun;

    private final Disk disk = Disk.real();
    private final Map<String, UUID> topicIds = new HashMap<>();
    private int labelled;
    private int conflicts;

    @Override
    protected int run(Terminal terminal) throws IOException, InterruptedException {
        List<Path> directories = logDirectories();
        String clusterId = readTopicIds(terminal);
        for (Path directory : directories) {
            String found =
                    SettingsFile.read(directory.resolve("meta.properties")).getOrDefault("cluster.id", clusterId);
            if (!found.equals(clusterId)) {
                throw new CommandException(directory + " belongs to cluster " + found + ", and ZooKeeper to "
                        + clusterId + ". Check --connect.");
            }
        }
        for (Path directory : directories) {
            Disk.Lock lock = dryRun ? () -> {} : disk.tryLock(directory.resolve(".lock"));
            if (lock == null) {
                throw new CommandException("A broker is running on " + directory + ". Stop it first.");
            }
            try (lock) {
                for (String name : disk.list(directory)) {
                    label(directory.resolve(name), terminal);
                }
            }
        }
        terminal.println(
                (dryRun ? "Would label " : "Labelled ") + labelled + " logs. " + conflicts + " have another id.");
        return conflicts == 0 ? ExitCode.OK : ExitCode.DEGRADED;
    }

    private List<Path> logDirectories() {
        List<Map<String, String>> files = zooKeeper.brokerSettings();
        String listed = files.size() == 1
                ? files.get(0).getOrDefault("log.dirs", files.get(0).get("log.dir"))
                : null;
        if (listed == null) {
            throw usageError("Give --broker-config once, with a file that sets this broker's log.dirs.");
        }
        return ValueType.items(listed).stream().map(Path::of).toList();
    }

    /** Returns the cluster's id. */
    private String readTopicIds(Terminal terminal) throws IOException, InterruptedException {
        try (ZnodeReader reader = zooKeeper.connect(terminal)) {
            reader.catchUp();
            String clusterId = ClusterReader.clusterId(reader);
            var collector = new RecordCollector(MetadataVersion.LATEST, Set.of());
            topicIds.putAll(ClusterReader.topicIds(reader, clusterId, collector));
            collector.obstacles().forEach(obstacle -> terminal.warn(obstacle + " Its logs are passed over."));
            return clusterId;
        }
    }

    private void label(Path folder, Terminal terminal) throws IOException {
        Matcher name = LOG_FOLDER.matcher(folder.getFileName().toString());
        UUID id = name.matches() && Files.isDirectory(folder) ? topicIds.get(name.group(1)) : null;
        if (id == null) {
            return;
        }
        Path file = folder.resolve(LABEL);
        String line = "topic_id: " + Uuids.text(id);
        if (!Files.exists(file) || Files.size(file) == 0) {
            labelled++;
            terminal.println(file + ": " + line);
            if (!dryRun) {
                Path draft = folder.resolve(LABEL + ".tmp");
                Files.writeString(
                        draft,
                        "version: 0\n" + line,
                        StandardOpenOption.CREATE,
                        StandardOpenOption.TRUNCATE_EXISTING,
                        StandardOpenOption.SYNC);
                disk.rename(draft, file);
                disk.syncDirectory(folder);
            }
        } else if (!Files.readAllLines(file).contains(line)) {
            conflicts++;
            terminal.println(file + " does not have ZooKeeper's " + line + ", so the broker will set this log aside."
                    + " It is left as it is.");
        }
    }
}
