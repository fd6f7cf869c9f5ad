package dev.quorate.tools.recover;

import dev.quorate.image.Change;
import dev.quorate.image.ImageChanges;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.cli.Text;
import dev.quorate.tools.recover.BrokerVerdict.Verdict;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.source.LogPoint;
import dev.quorate.tools.source.MetadataSource;
import dev.quorate.tools.source.Timeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares brokers' copies with the controllers' state at each copy's own offset, so that lag is no difference. */
final class CopyComparison {
    private static final int MAX_TOPICS_NAMED = 20;

    private final MetadataSource controllers;
    private final Terminal terminal;
    private final Committed latest;
    private final @Nullable RecoveryHistory recoveryHistory;
    private @Nullable Timeline timeline;

    CopyComparison(MetadataSource controllers, Terminal terminal) {
        this.controllers = controllers;
        this.terminal = terminal;
        latest = controllers.stateAt(LogPoint.END, terminal);
        recoveryHistory = RecoveryHistory.of(latest.image());
    }

    /** One verdict for each copy, and one for each registered broker that has none, in order of id. */
    List<BrokerVerdict> of(List<Copy> copies) {
        List<BrokerVerdict> verdicts = new ArrayList<>();
        // In order of offset, one pass over the controllers' log serves them all.
        copies.stream()
                .sorted(Comparator.comparingLong(copy -> copy.end().endOffset()))
                .forEach(copy -> verdicts.add(judge(copy)));
        for (RegisterBrokerRecord broker : latest.image().brokers().all()) {
            if (copies.stream().noneMatch(copy -> copy.nodeId() == broker.brokerId())) {
                verdicts.add(new BrokerVerdict(
                        broker.brokerId(), Verdict.NOT_COMPARED, "No copy was shown. Add it with --broker-copy."));
            }
        }
        verdicts.sort(Comparator.comparingInt(BrokerVerdict::brokerId));
        return verdicts;
    }

    private BrokerVerdict judge(Copy copy) {
        int id = copy.nodeId();
        if (!copy.clusterId().equals(controllers.clusterId())) {
            throw new CommandException(copy.path() + " belongs to cluster " + copy.clusterId() + ", but the controllers"
                    + " to " + controllers.clusterId() + ". Check the address.");
        }
        if (copy.damage() != null) {
            return new BrokerVerdict(id, Verdict.NOT_COMPARED, "Its copy is damaged: " + copy.damage());
        }
        Committed held = copy.state(terminal);
        if (!held.image().features().hasMetadataVersion()) {
            return new BrokerVerdict(
                    id, Verdict.NOT_COMPARED, copy.path() + " holds no metadata. Name its metadata.log.dir.");
        }
        if (recoveryHistory != null && isBefore(copy.end(), recoveryHistory.start())) {
            return beforeRecovery(id, copy.end(), recoveryHistory);
        }
        if (held.endOffset() > latest.endOffset()) {
            return new BrokerVerdict(
                    id,
                    RecoveryHistory.startOf(held.image()).equals(RecoveryHistory.startOf(latest.image()))
                                    && held.epoch() == latest.epoch()
                            ? Verdict.NOT_COMPARED
                            : Verdict.DIFFERENT,
                    "Its copy ends at offset " + (held.endOffset() - 1) + ", beyond what the controllers have"
                            + " committed. Try again. If it stays so, the copy is of another history: run 'quorate"
                            + " storage recover' with every broker's copy.");
        }
        return compare(id, held);
    }

    private static boolean isBefore(LogPosition position, LogPosition start) {
        return position.endOffset() < start.endOffset() || position.epoch() < start.epoch();
    }

    private BrokerVerdict beforeRecovery(int id, LogPosition end, RecoveryHistory known) {
        if (!known.keeps(end)) {
            return new BrokerVerdict(
                    id,
                    Verdict.HELD_BACK,
                    "Its copy is ahead of what the recovery kept, so it is held back. Stop the controllers, and run"
                            + " 'quorate storage recover' with every broker's copy.");
        }
        return known.awaitsRestartOf(id, latest.image())
                ? new BrokerVerdict(id, Verdict.HELD_BACK, "It is held back until it has restarted.")
                : new BrokerVerdict(
                        id,
                        Verdict.NOT_COMPARED,
                        "Its copy is from before the recovery. Start the broker if it is down, and take a new copy.");
    }

    private BrokerVerdict compare(int id, Committed held) {
        LogPoint point = LogPoint.ofOffset(held.endOffset() - 1);
        if (timeline == null) {
            timeline = controllers.rewind(point);
        }
        if (!point.covers(timeline.state())) {
            return new BrokerVerdict(
                    id,
                    Verdict.NOT_COMPARED,
                    "The controllers' log does not reach back to its offset, " + point.offset()
                            + ". Let the broker catch up, and take a new copy.");
        }
        timeline.advanceTo(point, terminal);
        Committed expected = timeline.state();
        List<String> differences = differences(expected.image(), held.image());
        // Inside an open transaction the controllers' state stands at an earlier offset, and maybe an earlier epoch.
        if (expected.endOffset() == held.endOffset() && expected.epoch() != held.epoch()) {
            differences.add("the epoch (" + held.epoch() + " for " + expected.epoch() + ")");
        }
        if (differences.isEmpty()) {
            return new BrokerVerdict(
                    id,
                    Verdict.SAME,
                    "The same at offset " + point.offset() + ", "
                            + Text.count(latest.endOffset() - held.endOffset(), "record") + " behind.");
        }
        return new BrokerVerdict(
                id,
                Verdict.DIFFERENT,
                "At offset " + point.offset() + " it differs in " + String.join(", ", differences) + ". Keep a backup"
                        + " of its copy, and see the difference with 'quorate diff' before you restart it.");
    }

    private static List<String> differences(MetadataImage expected, MetadataImage held) {
        var changes = ImageChanges.between(expected, held);
        List<String> parts = new ArrayList<>();
        SortedSet<String> topics = new TreeSet<>();
        changes.topics().forEach(change -> topics.add(change.latest().name()));
        if (!topics.isEmpty()) {
            parts.add(Text.count(topics.size(), "topic") + " "
                    + topics.stream().limit(MAX_TOPICS_NAMED).toList());
        }
        count(
                parts,
                changes.configs().stream().filter(change -> !isObsolete(change)).toList(),
                "config");
        count(parts, unlike(changes.brokers(), CopyComparison::contentOf), "broker registration");
        count(parts, unlike(changes.controllers(), CopyComparison::contentOf), "controller registration");
        count(parts, changes.features(), "feature");
        count(parts, changes.acls(), "ACL");
        count(parts, changes.quotas(), "quota");
        count(parts, changes.scram(), "SCRAM credential");
        count(parts, changes.tokens(), "token");
        if (expected.nextProducerId() != held.nextProducerId()) {
            parts.add("the next producer id");
        }
        if (expected.zkMigrationState() != held.zkMigrationState()) {
            parts.add("the state of the ZooKeeper migration");
        }
        return parts;
    }

    /** Kafka leaves the topic configs of older releases out of the snapshots that it writes. */
    private static boolean isObsolete(Change<ConfigRecord> change) {
        ConfigRecord config = change.latest();
        return change.after() == null
                && config.resourceType() == ConfigRecord.TOPIC
                && ConfigKeys.topic().find(config.name()) == null;
    }

    /** Kafka's snapshots also give the lists within a registration an order of their own. */
    private static <V> List<Change<V>> unlike(List<Change<V>> changes, Function<V, List<Object>> content) {
        return changes.stream()
                .filter(change -> change.before() == null
                        || change.after() == null
                        || !content.apply(change.before()).equals(content.apply(change.after())))
                .toList();
    }

    private static List<Object> contentOf(RegisterBrokerRecord broker) {
        return List.of(
                broker.brokerEpoch(),
                broker.incarnationId(),
                Set.copyOf(broker.endpoints()),
                Set.copyOf(broker.features()),
                Optional.ofNullable(broker.rack()),
                broker.fenced(),
                broker.inControlledShutdown(),
                broker.migratingZkBroker(),
                Set.copyOf(broker.logDirs()),
                Set.copyOf(Objects.requireNonNullElse(broker.cordonedLogDirs(), List.of())));
    }

    private static List<Object> contentOf(RegisterControllerRecord controller) {
        return List.of(
                controller.incarnationId(),
                controller.zkMigrationReady(),
                Set.copyOf(controller.endpoints()),
                Set.copyOf(controller.features()));
    }

    private static void count(List<String> parts, List<? extends Change<?>> changes, String noun) {
        if (!changes.isEmpty()) {
            parts.add(Text.count(changes.size(), noun));
        }
    }
}
