package dev.quorate.tools.storage;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.catalog.feature.InitialFeatures;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.replica.NodeRuntime;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ConfigOption;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
        name = "format",
        description = "Prepare a node's directories. Stock Kafka 3.9 to 4.4 can start on them too.",
        footer = "%nExample:%n  quorate storage format -t MkU3OEVBNTcwNTJENDM2Qg -c controller.properties --standalone")
final class FormatCommand extends Subcommand {
    @Mixin
    private ConfigOption config = new ConfigOption();

    @Mixin
    private QuorumOptions quorum = new QuorumOptions();

    @Option(
            names = {"-t", "--cluster-id"},
            required = true,
            paramLabel = "ID",
            parameterConsumer = AnyWord.class,
            description = "The same on every node; random-uuid makes one.")
    private String clusterId = "";

    @Option(
            names = {"-g", "--ignore-formatted"},
            description = "Skip directories that are formatted for this node already.")
    private boolean ignoreFormatted;

    @Option(
            names = {"-r", "--release-version"},
            paramLabel = "VERSION",
            description = "Start with the features of this release, such as 3.9. Default: the latest.")
    private @Nullable String releaseName;

    @Option(
            names = {"-f", "--feature"},
            paramLabel = "NAME=LEVEL",
            description = "Start one feature at this level. May be repeated.")
    private List<String> features = new ArrayList<>();

    @Option(
            names = {"-S", "--add-scram"},
            paramLabel = "CREDENTIAL",
            description = "Start with this login, as in 'SCRAM-SHA-256=[name=alice,password=secret]'. May be repeated.")
    private List<String> credentials = new ArrayList<>();

    /** A cluster id may begin with a dash, and so look like a flag. */
    static final class AnyWord implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
            option.setValue(words.isEmpty() ? "" : words.pop());
        }
    }

    @Override
    protected int run(Terminal terminal) throws GeneralSecurityException {
        if (clusterId.isBlank() || !clusterId.equals(clusterId.strip())) {
            throw usageError("The cluster id is empty, or has space around it. Take one from random-uuid.");
        }
        NodeSettings settings = config.load();
        Map<String, Short> levels = chosenLevels();
        MetadataVersion release = release(levels);
        List<ByteBuffer> bootstrap = bootstrapRecords(release, levels);
        SecureRandom random = new SecureRandom();
        VoterSet voters = quorum.initialVoters(settings, Uuids.random(random));
        Voter self = settings.roles().isController() ? voters.find(settings.nodeId()) : null;

        Disk disk = Disk.real();
        NodeRuntime.requireLogInPlace(disk, settings);
        List<Runnable> steps = new ArrayList<>();
        for (Path directory : unformatted(disk, settings)) {
            boolean holdsLog = directory.equals(settings.directories().metadataDir());
            UUID directoryId = holdsLog && self != null ? self.key().directory() : Uuids.random(random);
            DirectoryFormatter formatter = new DirectoryFormatter(
                    disk, directory, new MetaProperties(clusterId, settings.nodeId(), directoryId));
            formatter.requireUnformatted();
            String kind = !holdsLog
                    ? "data"
                    : self != null ? "dynamic metadata voter" : voters.isEmpty() ? "metadata" : "dynamic metadata";
            steps.add(() -> {
                terminal.println(
                        "Formatting " + kind + " directory " + directory + " with metadata.version " + release + ".");
                if (holdsLog && settings.roles().isController()) {
                    formatter.formatController(bootstrap, voters, System.currentTimeMillis());
                } else {
                    formatter.formatPlain();
                }
            });
        }
        if (steps.isEmpty()) {
            terminal.println("All of the log directories are already formatted.");
        }
        steps.forEach(Runnable::run);
        return ExitCode.OK;
    }

    private List<Path> unformatted(Disk disk, NodeSettings settings) {
        List<Path> unformatted = new ArrayList<>();
        for (Path directory : settings.directories().all()) {
            MetaProperties existing = MetaProperties.read(disk, directory);
            if (existing == null) {
                unformatted.add(directory);
                continue;
            }
            existing.requireCluster(clusterId, directory);
            existing.requireNode(settings.nodeId(), directory);
            if (!ignoreFormatted) {
                throw new CommandException(
                        directory + " is already formatted. Add --ignore-formatted to leave it as it is.");
            }
        }
        return unformatted;
    }

    private Map<String, Short> chosenLevels() {
        Map<String, Short> levels = new HashMap<>();
        for (String argument : features) {
            FeatureArguments.Level chosen = FeatureArguments.level(argument);
            if (levels.put(chosen.feature().featureName(), chosen.level()) != null) {
                throw usageError("--feature gives " + chosen.feature().featureName() + " twice.");
            }
            if (chosen.feature() == Feature.KRAFT && (chosen.level() > 0) != quorum.isDynamic()) {
                throw usageError(
                        "kraft.version is 1 with --standalone, --initial-controllers or --no-initial-controllers, and 0 without.");
            }
        }
        return levels;
    }

    private MetadataVersion release(Map<String, Short> levels) {
        Short level = levels.get(MetadataVersion.FEATURE_NAME);
        if (releaseName == null) {
            return level == null
                    ? MetadataVersion.LATEST
                    : MetadataVersion.ofLevel(level).orElseThrow();
        }
        if (level != null) {
            throw usageError("--release-version and --feature both set metadata.version. Give only one.");
        }
        return FeatureArguments.release(releaseName);
    }

    private List<ByteBuffer> bootstrapRecords(MetadataVersion release, Map<String, Short> levels)
            throws GeneralSecurityException {
        List<MetadataRecord> records = new ArrayList<>();
        try {
            records.addAll(InitialFeatures.records(release, levels));
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()), e);
        }
        if (!credentials.isEmpty() && !release.hasScram()) {
            throw new CommandException(
                    "metadata.version " + release + " cannot hold SCRAM credentials. Choose release 3.5 or later.");
        }
        for (String credential : credentials) {
            records.add(ScramArgument.parse(credential));
        }
        return records.stream()
                .map(record -> ByteBuffer.wrap(RecordCodec.toBytes(record, release)))
                .toList();
    }
}
