package dev.quorate.raft;

import java.util.List;

/** The stored {@link KnownVoters}. A change is durable before any message shows it. */
final class VoterMemory {
    private final RaftStore store;
    private KnownVoters known;

    VoterMemory(RaftStore store) {
        this.store = store;
        known = store.knownVoters();
    }

    KnownVoters known() {
        return known;
    }

    void saveAgreedLists(List<List<Integer>> lists) {
        if (!lists.equals(known.agreedLists())) {
            save(new KnownVoters(List.copyOf(lists), known.neverMet()));
        }
    }

    void saveNeverMet(List<Integer> ids) {
        if (!ids.equals(known.neverMet())) {
            save(new KnownVoters(known.agreedLists(), List.copyOf(ids)));
        }
    }

    private void save(KnownVoters changed) {
        store.saveKnownVoters(changed);
        known = changed;
    }
}
