package dev.quorate.tools.recover.plan;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Text;
import dev.quorate.tools.recover.copy.BackupCopy;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.GivenCopies;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which history a recovery continues, and what the copies prove about it.
 *
 * @param rivals the other histories that no recovery has taken over. Their changes are dropped
 */
public record HistoryChoice(GivenCopies given, HistoryCopies chosen, List<HistoryCopies> rivals) {
    /**
     * Chooses the history that the brokers have followed, since their messages match its leaders and in-sync lists. If
     * they followed different ones, any choice can lose messages, so only the operator may make it.
     *
     * @param preferred a copy of the history that the operator has chosen, or null
     */
    static HistoryChoice among(GivenCopies given, List<HistoryCopies> histories, @Nullable Path preferred) {
        List<HistoryCopies> open = new ArrayList<>(histories);
        open.removeIf(
                history -> histories.stream().anyMatch(other -> other != history && other.covers(history.newest())));
        List<Copy> brokers = given.brokers().stream()
                .filter(copy -> histories.stream().anyMatch(history -> history.covers(copy)))
                .toList();
        List<HistoryCopies> fitting = open.stream()
                .filter(history -> preferred == null
                        ? open.size() == 1 || brokers.stream().allMatch(history::covers)
                        : history.copies().stream().anyMatch(copy -> isAt(copy, preferred)))
                .toList();
        if (fitting.size() != 1) {
            throw new CommandException((preferred == null
                            ? "The copies come from " + open.size() + " histories that have gone separate ways, and the"
                                    + " brokers' copies do not all follow one of them."
                            : "--prefer " + preferred + " names no copy of a history that can be continued.")
                    + " Choose the history to keep with --prefer and one of: "
                    + open.stream()
                            .map(history -> history.newest().path() + " (" + Text.sizeOf(history.image()) + ")")
                            .collect(Collectors.joining(", "))
                    + ". With --dry-run, the plan shows what that choice loses.");
        }
        open.remove(fitting.get(0));
        return new HistoryChoice(given, fitting.get(0), open);
    }

    private static boolean isAt(Copy copy, Path path) {
        return copy.path()
                .toAbsolutePath()
                .normalize()
                .equals(path.toAbsolutePath().normalize());
    }

    /**
     * Metadata puts messages at risk only once a broker has acted on it. So the state is safe if it has every committed
     * record, or else everything that any live broker has seen. With no broker's copy at all, nothing shows that the
     * list of live brokers is itself current.
     */
    public RecoveryPlan.Risk risk() {
        if (given.includeAMajority(chosen.copies()) && rivals.isEmpty()) {
            return RecoveryPlan.Risk.NONE;
        }
        boolean isAnyBrokerShown =
                chosen.image().brokers().all().stream().anyMatch(broker -> isShown(broker.brokerId()));
        return isAnyBrokerShown && unseenBrokers().isEmpty()
                ? RecoveryPlan.Risk.UNSEEN_CHANGES
                : RecoveryPlan.Risk.STALE_STATE;
    }

    /**
     * The brokers that may have acted on a newer state than any copy shows. One that was fenced while others ran led no
     * partition, so it is not waited for. If all were fenced, any of them may have been the first to return.
     */
    public List<Integer> unseenBrokers() {
        List<RegisterBrokerRecord> registered = chosen.image().brokers().all();
        boolean allWereDown = registered.stream().allMatch(RegisterBrokerRecord::fenced);
        NavigableSet<Integer> live = new TreeSet<>();
        registered.stream()
                .filter(broker -> allWereDown || !broker.fenced())
                .forEach(each -> live.add(each.brokerId()));
        for (HistoryCopies rival : rivals) {
            rival.image().brokers().all().stream()
                    .filter(broker -> !broker.fenced()
                            && broker.brokerEpoch() >= rival.start().endOffset())
                    .forEach(broker -> live.add(broker.brokerId()));
        }
        return live.stream().filter(id -> !isShown(id)).toList();
    }

    /** Whether no registered broker, live or not, can be ahead. */
    boolean sawEveryBroker() {
        return chosen.image().brokers().all().stream().allMatch(broker -> isShown(broker.brokerId()));
    }

    /** A copy taken before the broker's last start, or before a recovery, says nothing of what it holds today. */
    private boolean isShown(int id) {
        return given.brokers().stream()
                .anyMatch(copy -> copy.nodeId() == id
                        && copy.damage() == null
                        && open().anyMatch(history -> history.copies().contains(copy) || hasYetToJoin(copy, history))
                        && open().noneMatch(history -> hasRunSince(copy, history.image())));
    }

    /** Whether the broker had still not joined this history after its last record, and so cannot be ahead of it. */
    private static boolean hasYetToJoin(Copy copy, HistoryCopies history) {
        return history.covers(copy)
                && copy instanceof BackupCopy file
                && file.backup().takenAtMs() > history.state().timestampMs();
    }

    /** A broker's epoch is the offset of its registration, so a copy that ends before it is from an earlier run. */
    private static boolean hasRunSince(Copy copy, MetadataImage image) {
        RegisterBrokerRecord broker = image.brokers().get(copy.nodeId());
        return broker != null
                && !broker.fenced()
                && broker.brokerEpoch() >= copy.end().endOffset();
    }

    private Stream<HistoryCopies> open() {
        return Stream.concat(Stream.of(chosen), rivals.stream());
    }

    /** The rivals that some broker has followed. Only those can have had an effect on messages. */
    List<HistoryCopies> followedRivals() {
        return rivals.stream()
                .filter(rival -> given.brokers().stream().anyMatch(copy -> rival.covers(copy) && !chosen.covers(copy)))
                .toList();
    }

    /** Those of the rival's brokers that are not known to have stayed clear of it. */
    NavigableSet<Integer> followersOf(HistoryCopies rival) {
        NavigableSet<Integer> followers = new TreeSet<>();
        rival.image().brokers().all().forEach(broker -> followers.add(broker.brokerId()));
        // A copy may be old. It clears its broker only if a recovery's record shows that it cannot reach the rival.
        if (chosen.recoveryHistory() != null || rival.recoveryHistory() != null) {
            given.brokers().stream()
                    .filter(copy -> chosen.copies().contains(copy) && !rival.covers(copy))
                    .forEach(copy -> followers.remove(copy.nodeId()));
        }
        given.brokers().stream()
                .filter(copy -> rival.covers(copy) && !chosen.covers(copy))
                .forEach(copy -> followers.add(copy.nodeId()));
        return followers;
    }
}
