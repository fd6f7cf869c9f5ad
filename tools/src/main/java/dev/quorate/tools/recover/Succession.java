package dev.quorate.tools.recover;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.tools.cli.CommandException;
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
record Succession(Evidence evidence, Branch chosen, List<Branch> rivals) {
    /**
     * Follows the brokers, since the messages are where they are.
     *
     * @param preferred a copy of the history that the operator has chosen, or null
     */
    static Succession among(Evidence evidence, List<Branch> branches, @Nullable Path preferred) {
        List<Branch> open = new ArrayList<>(branches);
        open.removeIf(branch -> branches.stream().anyMatch(other -> other != branch && other.covers(branch.newest())));
        List<Copy> brokers = evidence.brokers().stream()
                .filter(copy -> branches.stream().anyMatch(branch -> branch.covers(copy)))
                .toList();
        List<Branch> fitting = open.stream()
                .filter(branch -> preferred == null
                        ? open.size() == 1 || brokers.stream().allMatch(branch::covers)
                        : branch.copies().stream().anyMatch(copy -> isAt(copy, preferred)))
                .toList();
        if (fitting.size() != 1) {
            throw new CommandException((preferred == null
                            ? "The copies come from " + open.size() + " histories that have gone separate ways, and the"
                                    + " brokers' copies do not all follow one of them."
                            : "--prefer " + preferred + " names no copy of a history that can be continued.")
                    + " Choose the history to keep with --prefer and one of: "
                    + open.stream()
                            .map(branch -> branch.newest().path() + " (" + Words.size(branch.image()) + ")")
                            .collect(Collectors.joining(", "))
                    + ". With --dry-run, the plan shows what that choice loses.");
        }
        open.remove(fitting.get(0));
        return new Succession(evidence, fitting.get(0), open);
    }

    private static boolean isAt(Copy copy, Path path) {
        return copy.path()
                .toAbsolutePath()
                .normalize()
                .equals(path.toAbsolutePath().normalize());
    }

    Plan.Risk risk() {
        if (evidence.isComplete(chosen) && rivals.isEmpty()) {
            return Plan.Risk.NONE;
        }
        boolean hasWitness = chosen.image().brokers().all().stream().anyMatch(broker -> isShown(broker.brokerId()));
        return hasWitness && unseenBrokers().isEmpty() ? Plan.Risk.UNSEEN_CHANGES : Plan.Risk.STALE_STATE;
    }

    /** Those that may have acted on a newer state than any copy shows. One that was down while others ran has not. */
    List<Integer> unseenBrokers() {
        List<RegisterBrokerRecord> registered = chosen.image().brokers().all();
        boolean allWereDown = registered.stream().allMatch(RegisterBrokerRecord::fenced);
        NavigableSet<Integer> live = new TreeSet<>();
        registered.stream()
                .filter(broker -> allWereDown || !broker.fenced())
                .forEach(each -> live.add(each.brokerId()));
        for (Branch rival : rivals) {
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
        return evidence.brokers().stream()
                .anyMatch(copy -> copy.nodeId() == id
                        && copy.damage() == null
                        && open().anyMatch(branch -> branch.copies().contains(copy) || hasYetToJoin(copy, branch))
                        && open().noneMatch(branch -> hasRunSince(copy, branch.image())));
    }

    /** Whether the broker was still on the history that the branch took over, when the branch had ended. */
    private static boolean hasYetToJoin(Copy copy, Branch branch) {
        return branch.covers(copy)
                && copy instanceof FileCopy file
                && file.backup().takenAtMs() > branch.state().timestampMs();
    }

    private static boolean hasRunSince(Copy copy, MetadataImage image) {
        RegisterBrokerRecord broker = image.brokers().get(copy.nodeId());
        return broker != null
                && !broker.fenced()
                && broker.brokerEpoch() >= copy.end().endOffset();
    }

    private Stream<Branch> open() {
        return Stream.concat(Stream.of(chosen), rivals.stream());
    }

    /** The rivals that some broker has followed. Only those can have had an effect on messages. */
    List<Branch> followedRivals() {
        return rivals.stream()
                .filter(rival ->
                        evidence.brokers().stream().anyMatch(copy -> rival.covers(copy) && !chosen.covers(copy)))
                .toList();
    }

    /** Those of the rival's brokers that are not known to have stayed clear of it. */
    NavigableSet<Integer> followersOf(Branch rival) {
        NavigableSet<Integer> followers = new TreeSet<>();
        rival.image().brokers().all().forEach(broker -> followers.add(broker.brokerId()));
        // A copy may be old. It clears its broker only if an ancestry shows that no way leads from it to the rival.
        if (chosen.ancestry() != null || rival.ancestry() != null) {
            evidence.brokers().stream()
                    .filter(copy -> chosen.copies().contains(copy) && !rival.covers(copy))
                    .forEach(copy -> followers.remove(copy.nodeId()));
        }
        evidence.brokers().stream()
                .filter(copy -> rival.covers(copy) && !chosen.covers(copy))
                .forEach(copy -> followers.add(copy.nodeId()));
        return followers;
    }
}
