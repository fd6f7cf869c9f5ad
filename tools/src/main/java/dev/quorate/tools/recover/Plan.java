package dev.quorate.tools.recover;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.recovery.LogSpan;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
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
final class Plan {
    /** How sure it is that the newest copy holds the last state on which brokers acted. */
    enum Risk {
        /** The survivors are a majority of the voters. */
        NONE,
        /** A change is lost only if no live broker had received it. */
        UNSEEN_CHANGES,
        /** Brokers may have acted on a newer state, so an in-sync list may name a replica that lags. */
        STALE_STATE
    }

    private final Goal goal;
    private final List<Branch> branches;
    private final Succession succession;
    private final Copy base;
    private final Committed baseState;
    private final MetadataImage image;
    private final List<Loss> losses = new ArrayList<>();
    private final NavigableSet<String> returning = new TreeSet<>();
    private final NavigableSet<Integer> mustRestart = new TreeSet<>();

    /** @param preferred a copy of the history to continue if there are several, or null */
    Plan(Evidence evidence, Goal goal, @Nullable Path preferred, Terminal terminal) {
        this.goal = goal;
        branches = Branch.among(evidence.all(), terminal);
        requireMetadata(evidence);
        Copy backup = goal.backup();
        List<Branch> candidates = new ArrayList<>(branches);
        if (backup != null && branches.size() > 1) {
            // It was named for its old state, and is no contender for the newest.
            candidates.removeIf(branch -> branch.copies().equals(List.of(backup)));
        }
        succession = Succession.among(evidence, candidates, preferred);
        Branch chosen = succession.chosen();
        base = Objects.requireNonNullElse(backup, chosen.newest());
        baseState = backup == null ? chosen.state() : backup.state(terminal);
        if (!baseState.image().features().hasMetadataVersion()) {
            throw new CommandException(base.path() + " holds no metadata. Name another backup.");
        }
        image = goal.blend().apply(baseState.image(), chosen.image());
        weigh(chosen);
    }

    private void requireMetadata(Evidence evidence) {
        if (branches.isEmpty()) {
            throw new CommandException("No copy holds any metadata"
                    + evidence.all().stream()
                            .map(Copy::damage)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .map(damage -> " before its damage (" + damage + ")")
                            .orElse("")
                    + ". Show another survivor, a backup or a broker's copy.");
        }
    }

    private void weigh(Branch chosen) {
        if (goal.backup() != null) {
            losses.addAll(Loss.between(chosen.image(), image));
            mustRestart.addAll(displacedFrom(chosen.image()));
            findReturning(chosen.image());
        }
        RecoveryHistory earlier = chosen.ancestry();
        if (earlier != null) {
            earlier.mustRestart().stream()
                    .filter(id -> earlier.awaitsRestartOf(id, chosen.image()))
                    .forEach(mustRestart::add);
        }
        for (Branch rival : succession.followedRivals()) {
            NavigableSet<Integer> followers = succession.followersOf(rival);
            losses.addAll(Loss.ofRival(rival.image(), followers));
            mustRestart.addAll(followers);
        }
        losses.sort(Comparator.comparing(Loss::topic).thenComparing(Loss::cause));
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

    /** The brokers that lose a replica or their registration. Kafka's never register again while they run. */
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

    /** The state to seed, with the ancestry by which the new quorum holds back every broker that the plan missed. */
    Committed found(Margins margins, long nowMs, Terminal terminal) {
        Branch chosen = succession.chosen();
        LogPosition start = margins.start(succession.evidence().furthest(), nowMs);
        Set<LogSpan> kept = new LinkedHashSet<>(spansOf(chosen));
        succession.followedRivals().forEach(rival -> kept.addAll(spansOf(rival)));
        var ancestry = new RecoveryHistory(start, List.copyOf(kept), mustRestart, succession.sawEveryBroker());
        MetadataImage advanced =
                margins.advance(image, branches.stream().map(Branch::image).toList(), nowMs, terminal);
        return new Committed(
                advanced.apply(ancestry.records()),
                start.endOffset(),
                start.epoch(),
                nowMs,
                // A broker that has seen a dynamic quorum cannot go back to a static one.
                Math.max(baseState.kraftVersion(), chosen.state().kraftVersion()));
    }

    private static List<LogSpan> spansOf(Branch branch) {
        RecoveryHistory earlier = branch.ancestry();
        List<LogSpan> spans = new ArrayList<>(earlier == null ? List.of() : earlier.kept());
        spans.addAll(branch.spans());
        return spans;
    }

    boolean mayLoseMessages() {
        return succession.risk() == Risk.STALE_STATE || !losses.isEmpty();
    }

    Goal goal() {
        return goal;
    }

    List<Branch> branches() {
        return branches;
    }

    Succession succession() {
        return succession;
    }

    /** The backup that the goal names, or else the newest copy. */
    Copy base() {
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
    List<Loss> losses() {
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
