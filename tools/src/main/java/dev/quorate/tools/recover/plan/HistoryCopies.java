package dev.quorate.tools.recover.plan;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.catalog.recovery.LogSpan;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.History;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.recover.copy.Copy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The copies of one history: one line of the metadata log, from a founding or a recovery onwards.
 *
 * <p>Every recovery begins another history, whose offsets and epochs are above the older ones' however stale the state
 * that it was made from. Comparing positions across histories would thus prefer stale metadata to newer, so "newest" has
 * a meaning only within one.
 */
final class HistoryCopies {
    private static final CounterMargins USUAL = CounterMargins.times(1);
    private static final int ELECTIONS_A_BROKER_MAY_MISS = 1_000;

    private final List<Copy> copies = new ArrayList<>();
    private final Committed state;
    private final @Nullable RecoveryHistory recoveryHistory;

    private HistoryCopies(Committed state) {
        this.state = state;
        recoveryHistory = RecoveryHistory.of(state.image());
    }

    /** Groups the copies that hold any metadata. Only the newest state of each history stays in memory. */
    static List<HistoryCopies> among(List<Copy> copies, Terminal terminal) {
        List<HistoryCopies> histories = new ArrayList<>();
        for (Copy copy : copies.stream()
                .sorted(Comparator.comparing(Copy::end).reversed())
                .toList()) {
            Committed state = copy.state(terminal);
            if (state.image().features().hasMetadataVersion()) {
                HistoryCopies match = histories.stream()
                        .filter(history -> history.continues(copy, state.image()))
                        .findFirst()
                        .orElse(null);
                if (match == null) {
                    match = new HistoryCopies(state);
                    histories.add(match);
                }
                match.add(copy);
            }
        }
        return histories;
    }

    private boolean continues(Copy older, MetadataImage image) {
        // A recovery by the first release left no RecoveryHistory, only its margins.
        return RecoveryHistory.startOf(image).equals(start())
                && !USUAL.lieBetween(older.end(), newest().end())
                && !wasFoundedApartFrom(older, image);
    }

    /**
     * Blank controllers that found the cluster anew may draw a higher epoch than the real history has reached. Taking
     * their log for its continuation would drop every topic. Only a directory says when it was founded, so other
     * copies are told apart by having nothing in common.
     */
    private boolean wasFoundedApartFrom(Copy older, MetadataImage image) {
        int epoch = older.end().epoch();
        if (recoveryHistory != null || epoch == newest().end().epoch()) {
            return false;
        }
        boolean sharesNoTopic = image.topics().count() > 0
                && image.topics().all().stream()
                        .allMatch(topic -> image().topics().byId(topic.id()) == null);
        boolean forgetsEveryBroker =
                image().brokers().all().isEmpty() && !image.brokers().all().isEmpty();
        return epoch < firstEpoch() || sharesNoTopic || forgetsEveryBroker;
    }

    private int firstEpoch() {
        return copies.stream()
                .mapToInt(copy -> History.firstEpochOf(copy.historyId()))
                .max()
                .orElseThrow();
    }

    private void add(Copy copy) {
        UUID id = copy.historyId();
        for (Copy other : copies) {
            if (id != null && other.historyId() != null && !id.equals(other.historyId())) {
                throw new CommandException(copy.path() + " and " + other.path() + " hold different histories: one"
                        + " comes from a quorum that was founded anew, so their offsets cannot be compared. Show only"
                        + " the copies of the history that you want to keep.");
            }
        }
        copies.add(copy);
    }

    /** By Raft's own rule, under which it holds every committed record that any of the others holds. */
    Copy newest() {
        return copies.get(0);
    }

    List<Copy> copies() {
        return copies;
    }

    Committed state() {
        return state;
    }

    MetadataImage image() {
        return state.image();
    }

    @Nullable
    RecoveryHistory recoveryHistory() {
        return recoveryHistory;
    }

    LogPosition start() {
        return recoveryHistory == null ? LogPosition.ZERO : recoveryHistory.start();
    }

    /** Whether the copy is of this history, or of the part of an earlier one that this one has taken over. */
    boolean covers(Copy copy) {
        return copies.contains(copy) || (recoveryHistory != null && recoveryHistory.keeps(copy.end()));
    }

    /**
     * The positions at which a node holds nothing that the newest copy lacks, other than records which never committed.
     *
     * <p>They end where the copies do, even if those are a majority of the voters. A directory that was put back from a
     * disk image looks as sound as the real one, and only a broker that is further on shows the difference. Each epoch
     * has its own end, or a deposed leader's long tail would vouch for its successor's records at the same offsets.
     */
    List<LogSpan> spans() {
        LogPosition first = recoveryHistory == null ? earliestOfThisHistory() : recoveryHistory.start();
        List<LogSpan> spans = new ArrayList<>();
        long reached = -1;
        for (Copy copy : copies) {
            if (copy.end().endOffset() > reached) {
                reached = copy.end().endOffset();
                spans.add(new LogSpan(first, copy.end()));
            }
        }
        return spans;
    }

    /** With no record of where it began, this stops well short of any other founding or recovery. */
    private LogPosition earliestOfThisHistory() {
        long offset =
                copies.stream().mapToLong(copy -> copy.end().endOffset()).min().orElseThrow();
        int epoch = copies.get(copies.size() - 1).end().epoch();
        return new LogPosition(
                Math.max(0, offset - USUAL.offsets() / 2), Math.max(firstEpoch(), epoch - ELECTIONS_A_BROKER_MAY_MISS));
    }
}
