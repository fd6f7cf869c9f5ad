package dev.quorate.raft;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The replicas whose majority elects and commits, in order of id. No id appears twice. */
public record VoterSet(List<Voter> voters) {
    public static final VoterSet EMPTY = new VoterSet(List.of());

    public VoterSet {
        TreeMap<Integer, Voter> byId = new TreeMap<>();
        for (Voter voter : voters) {
            if (byId.put(voter.id(), voter) != null) {
                throw new IllegalArgumentException("Voter " + voter.id() + " is listed twice");
            }
        }
        voters = List.copyOf(byId.values());
    }

    public int size() {
        return voters.size();
    }

    public boolean isEmpty() {
        return voters.isEmpty();
    }

    public int majority() {
        return voters.size() / 2 + 1;
    }

    public @Nullable Voter find(int id) {
        for (int i = 0; i < voters.size(); i++) {
            if (voters.get(i).id() == id) {
                return voters.get(i);
            }
        }
        return null;
    }

    /** A replica with a voter's id and another directory is not that voter. */
    public boolean contains(ReplicaKey replica) {
        Voter voter = find(replica.id());
        return voter != null && voter.key().names(replica);
    }

    public List<Integer> ids() {
        List<Integer> ids = new ArrayList<>(voters.size());
        for (Voter voter : voters) {
            ids.add(voter.id());
        }
        return ids;
    }

    /** Adds the voter, or replaces the one with its id. */
    public VoterSet with(Voter voter) {
        List<Voter> changed = new ArrayList<>(without(voter.id()).voters);
        changed.add(voter);
        return new VoterSet(changed);
    }

    public VoterSet without(int id) {
        List<Voter> changed = new ArrayList<>(voters);
        changed.removeIf(voter -> voter.id() == id);
        return new VoterSet(changed);
    }
}
