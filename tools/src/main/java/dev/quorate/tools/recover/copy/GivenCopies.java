package dev.quorate.tools.recover.copy;

import dev.quorate.raft.LogPosition;
import dev.quorate.raft.VoterSet;
import dev.quorate.tools.cli.CommandException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The copies that a recovery was shown. Closing it closes them. */
public final class GivenCopies implements AutoCloseable {
    private final List<Copy> survivors = new ArrayList<>();
    private final List<Copy> brokers = new ArrayList<>();

    /** A controller's directory, or a backup. */
    public void addSurvivor(Copy copy) {
        add(survivors, copy);
    }

    public void addBroker(Copy copy) {
        add(brokers, copy);
        if (copy.nodeId() < 0) {
            throw new CommandException(copy.path() + " was taken from the quorum, so it is no broker's copy. Run"
                    + " 'quorate backup --directory' on a broker's metadata directory.");
        }
    }

    private void add(List<Copy> list, Copy copy) {
        list.add(copy);
        for (Copy other : all()) {
            if (!copy.clusterId().equals(other.clusterId())) {
                throw new CommandException(copy.path() + " belongs to cluster " + copy.clusterId() + ", but "
                        + other.path() + " to " + other.clusterId() + ". Show only copies of one cluster.");
            }
        }
    }

    public List<Copy> survivors() {
        return survivors;
    }

    public List<Copy> brokers() {
        return brokers;
    }

    public List<Copy> all() {
        List<Copy> all = new ArrayList<>(survivors);
        all.addAll(brokers);
        return all;
    }

    /**
     * The highest offset and the highest epoch, which may come from different copies. Records lost to damage count too:
     * a broker may hold them, and would take new records at the same positions for its own.
     */
    public LogPosition furthest() {
        return new LogPosition(
                all().stream()
                        .mapToLong(copy ->
                                Math.max(copy.end().endOffset(), copy.ceiling().endOffset()))
                        .max()
                        .orElseThrow(),
                all().stream().mapToInt(Copy::highestEpoch).max().orElseThrow());
    }

    /** The newest voter set that one of these directories records, or none. */
    public static VoterSet votersIn(List<Copy> copies) {
        return directories(copies).stream()
                .max(Comparator.comparing(Copy::end))
                .map(DirectoryCopy::voters)
                .orElse(VoterSet.EMPTY);
    }

    /**
     * Whether a majority of a history's voters are sound survivors, so that no committed record is missing. Half would
     * not do: the other half could have added a voter, and gone on committing with its help.
     *
     * @param history its copies, newest first
     */
    public boolean includeAMajority(List<Copy> history) {
        VoterSet voters = votersIn(history);
        long sound = directories(history).stream()
                .filter(copy -> survivors.contains(copy) && copy.damage() == null && voters.contains(copy.key()))
                .map(DirectoryCopy::nodeId)
                .distinct()
                .count();
        // A backup that is newer than every directory may come from a time of other voters.
        return sound >= voters.majority() && history.get(0) instanceof DirectoryCopy;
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
