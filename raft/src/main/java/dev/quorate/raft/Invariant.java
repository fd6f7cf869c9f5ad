package dev.quorate.raft;

/** Checks that stay on in production: stopping is better than going on from a state that was thought impossible. */
final class Invariant {
    private Invariant() {}

    static void check(boolean holds, String claim) {
        if (!holds) {
            throw new IllegalStateException("Raft invariant broken: " + claim);
        }
    }
}
