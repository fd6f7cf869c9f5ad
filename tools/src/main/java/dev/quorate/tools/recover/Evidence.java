package dev.quorate.tools.recover;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.VoterSet;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The copies that a recovery was shown, and what they prove. */
final class Evidence implements AutoCloseable {
    private final List<Copy> survivors = new ArrayList<>();
    private final List<Copy> brokers = new ArrayList<>();

    /** A controller's directory, or a backup. */
    void addSurvivor(Path path, Terminal terminal) {
        add(survivors, Copy.open(path, terminal));
    }

    void addBroker(Path path, Terminal terminal) {
        Copy copy = Copy.open(path, terminal);
        add(brokers, copy);
        if (copy.nodeId() < 0) {
            throw new CommandException(path + " was taken from the quorum, so it is no broker's copy. Run 'quorate"
                    + " backup --directory' on a broker's metadata directory.");
        }
    }

    private void add(List<Copy> list, Copy copy) {
        List<Copy> earlier = all();
        list.add(copy);
        for (Copy other : earlier) {
            if (!copy.clusterId().equals(other.clusterId())) {
                throw new CommandException(copy.path() + " belongs to cluster " + copy.clusterId() + ", but "
                        + other.path() + " to " + other.clusterId() + ". Show only copies of one cluster.");
            }
            if (copy.historyId() != null
                    && other.historyId() != null
                    && !copy.historyId().equals(other.historyId())) {
                throw new CommandException(copy.path() + " and " + other.path() + " hold different histories: one"
                        + " comes from a quorum that was recovered, restored or founded anew, so their offsets cannot"
                        + " be compared. Show only the copies of the history that you want to keep.");
            }
        }
    }

    /** A seeded copy is ahead of all older ones by its margins alone, however stale the state that it was made from. */
    void requireNoBrokerBeforeARecovery() {
        Copy newest = newest();
        for (Copy broker : brokers) {
            if (broker.end().endOffset() > 0 && Margins.times(1).lieBetween(broker.end(), newest.end())) {
                throw new CommandException(broker.path() + " dates from before the recovery or restore that "
                        + newest.path()
                        + " has been through, so the two cannot be compared. Leave the older one out. To do"
                        + " that recovery again, move its before-recovery folder elsewhere, empty the directory, and show"
                        + " the folder with --survivor.");
            }
        }
    }

    List<Copy> survivors() {
        return survivors;
    }

    List<Copy> brokers() {
        return brokers;
    }

    List<Copy> all() {
        List<Copy> all = new ArrayList<>(survivors);
        all.addAll(brokers);
        return all;
    }

    /** By Raft's own rule, under which it holds every committed record that any of the others holds. */
    Copy newest() {
        return Collections.max(all(), Comparator.comparing(Copy::end));
    }

    /** The highest offset and the highest epoch, which may come from different copies. */
    LogPosition furthest() {
        return new LogPosition(
                all().stream().mapToLong(copy -> copy.end().endOffset()).max().orElseThrow(),
                all().stream().mapToInt(Copy::highestEpoch).max().orElseThrow());
    }

    /** The newest voter set that a directory records, or none. */
    VoterSet oldVoters() {
        return directories(all()).stream()
                .max(Comparator.comparing(Copy::end))
                .map(DirectoryCopy::voters)
                .orElse(VoterSet.EMPTY);
    }

    /** Whether every majority of the old voters includes a sound survivor, so that no committed record is missing. */
    boolean isComplete() {
        VoterSet voters = oldVoters();
        long sound = directories(survivors).stream()
                .filter(copy -> isSound(copy) && voters.contains(copy.key()))
                .map(DirectoryCopy::nodeId)
                .distinct()
                .count();
        // A backup that is newer than every directory may come from a time of other voters.
        return sound > voters.size() - voters.majority() && sound > 0 && newest() instanceof DirectoryCopy;
    }

    /** The brokers whose sound copy was shown. One that was down while others ran says nothing of what they did. */
    List<Integer> brokersShown(MetadataImage newest) {
        List<RegisterBrokerRecord> registered = newest.brokers().all();
        boolean allWereDown = registered.stream().allMatch(RegisterBrokerRecord::fenced);
        return registered.stream()
                .filter(broker -> allWereDown || !broker.fenced())
                .map(RegisterBrokerRecord::brokerId)
                .filter(id -> brokers.stream().anyMatch(copy -> copy.nodeId() == id && isSound(copy)))
                .toList();
    }

    private static boolean isSound(Copy copy) {
        return copy.damage() == null && copy.end().endOffset() > 0;
    }

    private static List<DirectoryCopy> directories(List<Copy> copies) {
        return copies.stream()
                .filter(DirectoryCopy.class::isInstance)
                .map(DirectoryCopy.class::cast)
                .toList();
    }

    @Override
    public void close() {
        all().forEach(Copy::close);
    }
}
