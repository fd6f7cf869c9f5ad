package dev.quorate.tools.zookeeper;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.raft.VoterSet;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ConfigOption;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.recover.seed.SeedSnapshot;
import dev.quorate.tools.recover.seed.SeedTarget;
import dev.quorate.tools.storage.FeatureArguments;
import dev.quorate.tools.storage.QuorumOptions;
import dev.quorate.zookeeper.AclStore;
import dev.quorate.zookeeper.RecordCollector;
import dev.quorate.zookeeper.ZooKeeperCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Formats a controller's directories with the state of a stopped ZooKeeper-mode cluster. */
@Command(
        name = "import",
        description = {
            "Format this controller with the state of a stopped ZooKeeper-mode cluster.",
            "Run it on every first voter before starting any. ZooKeeper is only read."
        },
        footer = "%nExample:%n  quorate zookeeper import --connect zk1:2181/kafka -c controller.properties"
                + "%n%nExit codes: 0 done, 1 refused or failed, 2 bad arguments.")
public final class ImportCommand extends Subcommand {
    @Mixin
    private ZooKeeperOptions zooKeeper = new ZooKeeperOptions();

    @Mixin
    private ConfigOption config = new ConfigOption();

    @Mixin
    private QuorumOptions quorum = new QuorumOptions();

    @Mixin
    private JsonOption json = new JsonOption();

    @Option(names = "--dry-run", description = "Only report. The cluster may be running, and -c may be left out.")
    private boolean dryRun;

    @Option(
            names = {"-r", "--release-version"},
            paramLabel = "RELEASE",
            description = "The metadata.version to start at. Default: 3.9, which brokers from 3.9 to 4.4 can run.")
    private String release = "3.9";

    @Option(
            names = "--assign-topic-ids",
            description = "Give ids to topics that have none. Then run 'zookeeper label-logs' on every broker.")
    private boolean assignsTopicIds;

    @Option(
            names = "--leave-behind",
            paramLabel = "ITEM",
            description = "Go on without this item if it cannot be carried: a path or PATH#KEY as the report names it,"
                    + " or #KEY for that key everywhere. May be repeated.")
    private List<String> leftBehind = new ArrayList<>();

    @Override
    protected int run(Terminal terminal) throws IOException, InterruptedException {
        var collector = new RecordCollector(FeatureArguments.release(release), Set.copyOf(leftBehind));
        if (dryRun && !config.isGiven()) {
            return finish(review(zooKeeper.read(collector, terminal), collector), null, terminal);
        }
        try (var target = new SeedTarget(config.load())) {
            if (target.holdsMetadata()) {
                throw new CommandException(target.root() + " holds metadata already. Compare it with 'quorate"
                        + " zookeeper verify'. To import again, stop and empty every controller first.");
            }
            VoterSet voters = ImportSeed.voters(target.settings(), quorum, collector.version());
            ZooKeeperCluster cluster = zooKeeper.read(collector, terminal);
            noteMissingSettings(target.settings(), cluster.image(), collector);
            suspectAclsElsewhere(target.settings(), cluster.image(), collector);
            ImportReport report = review(cluster, collector);
            SeedSnapshot seed = ImportSeed.seed(cluster, collector.records(), voters);
            target.requireFit(seed);
            if (dryRun || !report.obstacles().isEmpty()) {
                return finish(report, null, terminal);
            }
            target.install(seed, terminal);
            return finish(report, seed, terminal);
        }
    }

    private ImportReport review(ZooKeeperCluster cluster, RecordCollector collector) {
        List<String> notes = new ArrayList<>(collector.notes());
        List<String> obstacles = new ArrayList<>(collector.obstacles());
        if (zooKeeper.brokerSettings().isEmpty()) {
            notes.add(
                    "Without --broker-config it is not checked whether " + AclStore.URL + " keeps the ACLs elsewhere.");
        }
        cluster.whyNotFinal().ifPresent((dryRun ? notes : obstacles)::add);
        if (cluster.wasMigrated()) {
            obstacles.add("/migration shows that KRaft controllers have taken over, so ZooKeeper may be out of date."
                    + " Finalize that migration and swap Quorate in, or revert it and delete that znode.");
        }
        if (!cluster.topicsWithoutId().isEmpty()) {
            (assignsTopicIds ? notes : obstacles)
                    .add("The topics " + cluster.topicsWithoutId() + " have no id in"
                            + " ZooKeeper, and a KRaft broker sets aside a log without one. "
                            + (assignsTopicIds ? "Run" : "Add --assign-topic-ids, and run")
                            + " 'quorate zookeeper label-logs' on every broker before it starts.");
        }
        return new ImportReport(cluster, notes, obstacles);
    }

    /** A broker was the controller before, so these used to be brokers' settings alone. */
    private static void noteMissingSettings(NodeSettings settings, MetadataImage image, RecordCollector collector) {
        if (image.acls().count() > 0 && settings.authorizer().className().isEmpty()) {
            collector.addNote("There are ACLs, and this controller's settings have no authorizer.class.name. Set it, or"
                    + " the controller will check none of the requests that brokers forward.");
        }
        if (!image.tokens().all().isEmpty()
                && settings.raw().text("delegation.token.secret.key").isEmpty()) {
            collector.addNote("There are delegation tokens. Copy the brokers' delegation.token.secret.key into this"
                    + " controller's settings, or they cannot be renewed.");
        }
    }

    /** Only the brokers' settings say where the ACLs are, and a cluster with an authorizer seldom has none. */
    private void suspectAclsElsewhere(NodeSettings settings, MetadataImage image, RecordCollector collector) {
        boolean isSuspect = settings.raw().text(AclStore.URL).isPresent()
                || (image.acls().count() == 0 && settings.authorizer().isStandard());
        if (isSuspect && zooKeeper.brokerSettings().isEmpty()) {
            collector.addObstacle(
                    AclStore.URL,
                    "may name another ZooKeeper for the ACLs that this controller's authorizer is to enforce. Give an"
                            + " old broker's settings with --broker-config");
        }
    }

    private int finish(ImportReport report, @Nullable SeedSnapshot installed, Terminal terminal) {
        if (json.isWanted()) {
            terminal.printJson(report.toFields().with("historyId", installed == null ? null : installed.historyId()));
        } else {
            report.print(terminal);
            terminal.println(
                    installed == null
                            ? "Nothing was changed."
                            : "Imported as history " + installed.historyId() + ". Each of the voters "
                                    + installed.voters().ids() + " must report this id before any is started.");
        }
        if (!report.obstacles().isEmpty()) {
            terminal.flush();
            throw new CommandException("The cluster cannot be imported as it is. Remove each obstacle; an item that"
                    + " you can do without may be named with --leave-behind.");
        }
        return ExitCode.OK;
    }
}
