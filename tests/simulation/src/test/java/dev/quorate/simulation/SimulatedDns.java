package dev.quorate.simulation;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each machine's view of DNS. A name leads to its own machine, unless the answer is late or stale. */
final class SimulatedDns {
    private static final int NOWHERE = -1;

    private final Cluster cluster;
    private final Map<List<Integer>, Integer> wrong = new HashMap<>();

    SimulatedDns(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Null if the name does not resolve. */
    @Nullable
    Machine resolve(int asker, int name) {
        int id = wrong.isEmpty() ? name : wrong.getOrDefault(List.of(asker, name), name);
        return id == NOWHERE ? null : cluster.machine(id);
    }

    void withhold(Machine asker, Machine name) {
        asker.tell("cannot resolve node " + name.id);
        wrong.put(List.of(asker.id, name.id), NOWHERE);
    }

    void mislead(Machine asker, Machine name, Machine reached) {
        asker.tell("resolves node " + name.id + " to node " + reached.id);
        wrong.put(List.of(asker.id, name.id), reached.id);
    }

    void refresh(Machine asker, Machine name) {
        if (wrong.remove(List.of(asker.id, name.id)) != null) {
            asker.tell("resolves node " + name.id + " rightly");
        }
    }

    void refreshAll() {
        wrong.clear();
    }
}
