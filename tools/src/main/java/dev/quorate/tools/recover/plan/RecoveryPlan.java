package dev.quorate.tools.recover.plan;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.recovery.LogSpan;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.GivenCopies;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a recovery or a restore will start from, and what that may cost. Making it changes nothing. */
public final class RecoveryPlan {
    /** How sure it is that the newest copy holds the last state on which brokers acted. */
    public enum Risk {
        /** The survivors are a majority of the voters. */
        NONE,
        /** A change is lost only if no live broker had received it. */
        UNSEEN_CHANGES,
        /** Brokers may have acted on a newer state, so an in-sync list may name a replica that lags. */
        STALE_STATE
    }

    private final RestoreMode mode;
    private final List<HistoryCopies> histories;
    private final HistoryChoice choice;
    private final Copy base;
    private final Committed baseState;
    private final MetadataImage image;
    private final List<MessageLoss> losses = new ArrayList<>();
    private final NavigableSet<String> returning = new TreeSet<>();
    private final NavigableSet<Integer> mustRestart = new TreeSet<>();

    /** @param preferred a copy of the history to continue if there are several, or null */
    public RecoveryPlan(GivenCopies given, RestoreMode mode, @Nullable Path preferred, Terminal terminal) {
        this.mode = mode;
        histories = HistoryCopies.among(given.all(), terminal);
        requireMetadata(given);
        Copy backup = mode.backup();
        List<HistoryCopies> candidates = new ArrayList<>(histories);
        if (backup != null && histories.size() > 1) {
            // It was named for its old state, and is no contender for the newest.
            candidates.removeIf(history -> history.copies().equals(List.of(backup)));
        }
        choice = HistoryChoice.among(given, candidates, preferred);
        HistoryCopies chosen = choice.chosen();
        base = Objects.requireNonNullElse(backup, chosen.newest());
        baseState = backup == null ? chosen.state() : backup.state(terminal);
        if (!baseState.image().features().hasMetadataVersion()) {
            throw new CommandException(base.path() + " holds no metadata. Name another backup.");
        }
        image = mode.merge().apply(baseState.image(), chosen.image());
        assessLosses(chosen);
    }

    private void requireMetadata(GivenCopies given) {
        if (histories.isEmpty()) {
            throw new CommandException("No copy holds any metadata"
                    + given.all().stream()
                            .map(Copy::damage)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .map(damage -> " before its damage (" + damage + ")")
                            .orElse("")
                    + ". Show another survivor, a backup or a broker's copy.");
        }
    }

    private void assessLosses(HistoryCopies chosen) {
        if (mode.backup() != null) {
            losses.addAll(MessageLoss.between(chosen.image(), image));
            mustRestart.addAll(displacedFrom(chosen.image()));
            findReturning(chosen.image());
        }
        // A broker that an earlier recovery still holds back must stay so. Let in while it runs, it would delete the
        // partitions which that recovery took from it.
        RecoveryHistory earlier = chosen.recoveryHistory();
        if (earlier != null) {
            earlier.mustRestart().stream()
                    .filter(id -> earlier.awaitsRestartOf(id, chosen.image()))
                    .forEach(mustRestart::add);
        }
        for (HistoryCopies rival : choice.followedRivals()) {
            NavigableSet<Integer> followers = choice.followersOf(rival);
            losses.addAll(MessageLoss.ofRival(rival.image(), followers));
            mustRestart.addAll(followers);
        }
        losses.sort(Comparator.comparing(MessageLoss::topic).thenComparing(MessageLoss::cause));
    }

    /** A running broker would at once make empty folders for these topics, lead, and have the others drop their own. */
    private void findReturning(MetadataImage newest) {
        for (Topic topic : image.topics().all()) {
            Topic present = newest.topics().byId(topic.id());
            topic.forEachPartition(partition -> {
                if (present == null || !present.hasPartition(partition.partitionId())) {
                    returning.add(topic.name());
                    Arrays.stream(partition.replicas()).forEach(mustRestart::add);
                }
            });
        }
    }

    /**
     * The brokers that lose a replica or their registration, and so must restart. A running Kafka broker would delete
     * such a replica where a starting one sets it aside, and it never registers again while it runs.
     */
    private Set<Integer> displacedFrom(MetadataImage newest) {
        Set<Integer> displaced = new TreeSet<>();
        for (RegisterBrokerRecord broker : newest.brokers().all()) {
            RegisterBrokerRecord kept = image.brokers().get(broker.brokerId());
            if (kept == null || kept.brokerEpoch() != broker.brokerEpoch()) {
                displaced.add(broker.brokerId());
            }
        }
        for (Topic topic : newest.topics().all()) {
            Topic kept = image.topics().byId(topic.id());
            topic.forEachPartition(partition -> {
                int index = partition.partitionId();
                for (int replica : partition.replicas()) {
                    if (kept == null || !kept.hasPartition(index) || !kept.hasReplica(index, replica)) {
                        displaced.add(replica);
                    }
                }
            });
        }
        return displaced;
    }

    /**
     * The new quorum's first state. Its {@link RecoveryHistory} lets the quorum hold back every broker whose copy this
     * plan has missed, which would otherwise take the stale state and drop the messages that it does not know of.
     */
    public Committed initialState(CounterMargins margins, long nowMs, Terminal terminal) {
        HistoryCopies chosen = choice.chosen();
        LogPosition start = margins.start(choice.given().furthest(), nowMs);
        Set<LogSpan> kept = new LinkedHashSet<>(spansOf(chosen));
        choice.followedRivals().forEach(rival -> kept.addAll(spansOf(rival)));
        var recoveryHistory = new RecoveryHistory(start, List.copyOf(kept), mustRestart, choice.sawEveryBroker());
        MetadataImage advanced = margins.advance(
                image, histories.stream().map(HistoryCopies::image).toList(), nowMs, terminal);
        return new Committed(
                advanced.apply(recoveryHistory.records()),
                start.endOffset(),
                start.epoch(),
                nowMs,
                // A broker that has seen a dynamic quorum cannot go back to a static one.
                Math.max(baseState.kraftVersion(), chosen.state().kraftVersion()));
    }

    /** With what earlier recoveries kept, or a broker that was down through two of them would never be let in. */
    private static List<LogSpan> spansOf(HistoryCopies history) {
        RecoveryHistory earlier = history.recoveryHistory();
        List<LogSpan> spans = new ArrayList<>(earlier == null ? List.of() : earlier.kept());
        spans.addAll(history.spans());
        return spans;
    }

    public boolean mayLoseMessages() {
        return choice.risk() == Risk.STALE_STATE || !losses.isEmpty();
    }

    RestoreMode mode() {
        return mode;
    }

    List<HistoryCopies> histories() {
        return histories;
    }

    public HistoryChoice choice() {
        return choice;
    }

    /** The backup that the mode names, or else the newest copy. */
    public Copy base() {
        return base;
    }

    Committed baseState() {
        return baseState;
    }

    /** The new state, before the margins. */
    MetadataImage image() {
        return image;
    }

    /** In order of topic name. */
    List<MessageLoss> losses() {
        return losses;
    }

    /** The topics with partitions that the newest state lacks. Their messages, if any are left, are in stray folders. */
    NavigableSet<String> returning() {
        return returning;
    }

    NavigableSet<Integer> mustRestart() {
        return mustRestart;
    }
}
