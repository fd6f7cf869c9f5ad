package dev.quorate.tools.storage;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.quorate.controller.ZkMigration;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.SettingsAudit;
import dev.quorate.node.foundation.settings.SettingsException;
import dev.quorate.node.role.HeapReport;
import dev.quorate.node.role.HeapRule;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VoterSet;
import dev.quorate.server.NodeDirectories;
import dev.quorate.server.Preflight;
import dev.quorate.storage.Damage;
import dev.quorate.storage.Disk;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.storage.Verification;
import dev.quorate.tools.cli.ConfigOption;
import dev.quorate.tools.cli.Runner;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.DirectorySource;
import dev.quorate.tools.source.LogPoint;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes the checks that a start would make, and some that would show only later, with nothing written or bound. */
final class TakeoverCheck {
    private final NodeSettings settings;
    private final Terminal terminal;
    private final Disk disk = Disk.real();
    private final List<String> facts = new ArrayList<>();
    private final List<String> obstacles = new ArrayList<>();

    /**
     * @param facts what was found, for the operator to recognise
     * @param obstacles each with its remedy; none if Quorate can start here
     */
    record Verdict(List<String> facts, List<String> obstacles, List<SettingsAudit.Ignored> ignored) {}

    private TakeoverCheck(NodeSettings settings, Terminal terminal) {
        this.settings = settings;
        this.terminal = terminal;
    }

    static Verdict check(ConfigOption config, Terminal terminal) {
        NodeSettings settings;
        try {
            settings = config.load();
        } catch (SettingsException e) {
            return new Verdict(List.of(), List.of(Runner.explain(e)), List.of());
        }
        TakeoverCheck takeover = new TakeoverCheck(settings, terminal);
        takeover.attempt(takeover::checkDirectories);
        Preflight.loadingSteps(settings).forEach(takeover::attempt);
        return new Verdict(takeover.facts, takeover.obstacles, SettingsAudit.ignored(settings.raw()));
    }

    /** One failure does not hide the next. */
    private void attempt(Runnable check) {
        try {
            check.run();
        } catch (RuntimeException e) {
            obstacles.add(Runner.explain(e));
        }
    }

    private void checkDirectories() {
        NodeDirectories directories = NodeDirectories.inspect(disk, settings);
        obstacles.addAll(directories.problems());
        for (Path directory : directories.found()) {
            if (!Files.isWritable(directory)) {
                obstacles.add(directory + " is not writable. Run this check, and the node, as the directory's owner.");
            }
        }
        attempt(() -> Preflight.refuseStoredMessages(disk, settings, directories.found()));
        if (directories.problems().isEmpty()) {
            try (ReadOnlyDirectory directory =
                    ReadOnlyDirectory.open(disk, settings.directories().metadataDir())) {
                facts.add("Node " + directory.meta().nodeId() + " of cluster "
                        + directory.meta().clusterId() + ", in " + directory.path() + ".");
                checkLog(directory);
                checkQuorum(directory);
                checkMetadata(directory);
            }
        }
    }

    private void checkLog(ReadOnlyDirectory directory) {
        Verification verification = directory.verify();
        facts.add("The log runs from offset " + directory.startOffset() + " to "
                + directory.end().endOffset() + ", in epoch " + directory.end().epoch() + ".");
        for (Damage damage : verification.damage()) {
            facts.add(damage.describe() + ".");
        }
        if (verification.needsRepair() && settings.roles().isController()) {
            obstacles.add("The directory needs repair, so this node would count as down until it had caught up with a"
                    + " leader. Make sure that the other voters are healthy, then start Quorate here to repair it.");
        }
    }

    private void checkQuorum(ReadOnlyDirectory directory) {
        VoterSet voters = new DirectorySource(directory).voters();
        if (!voters.isEmpty()) {
            boolean isVoter = voters.contains(
                    new ReplicaKey(settings.nodeId(), directory.meta().directoryId()));
            facts.add("The quorum is dynamic, with voters " + voters.ids() + ". This node is "
                    + (isVoter ? "one." : "not one."));
        } else if (!settings.quorum().voters().isEmpty()) {
            facts.add("The quorum is static, with voters "
                    + settings.quorum().voters().keySet() + ".");
        } else if (settings.roles().isController() && directory.end().endOffset() > 0) {
            obstacles.add(
                    "The log is that of a static quorum, and the settings name no voters. Set controller.quorum.voters.");
        }
    }

    private void checkMetadata(ReadOnlyDirectory directory) {
        MetadataImage image =
                new DirectorySource(directory).stateAt(LogPoint.END, terminal).image();
        if (!image.features().hasMetadataVersion()) {
            image = MetadataImage.EMPTY.apply(
                    directory.bootstrapRecords().stream().map(RecordCodec::read).toList());
        }
        if (image.features().hasMetadataVersion()) {
            facts.add("Every record replays: metadata.version " + image.metadataVersion() + ", "
                    + image.topics().count() + " topics, " + image.topics().partitionCount() + " partitions.");
            checkHeap(image);
        }
        if (ZkMigration.isUnderWay(image)) {
            obstacles.add(ZkMigration.REFUSAL);
        }
    }

    /** A server that is started with the same {@code JAVA_OPTS} gets the heap that this command has. */
    private void checkHeap(MetadataImage image) {
        // The collector that commands run with reports less than -Xmx as its maximum.
        String maximum = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("MaxHeapSize")
                .getValue();
        var report = HeapReport.of(image, settings.nodeId(), new HeapRule(Long.parseLong(maximum)), List.of());
        if (report.isOverLimit()) {
            obstacles.add(report.describe() + " Run this check, and the node, with "
                    + HeapRule.optionFor(report.metadataBytes()) + " in JAVA_OPTS.");
        } else {
            facts.add(report.describe() + (report.isNearlyFull() ? " " + report.remedy() : ""));
        }
    }
}
