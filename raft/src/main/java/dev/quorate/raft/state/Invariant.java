package dev.quorate.raft.state;

/** Checks that stay on in production: stopping is better than going on from a state that was thought impossible. */
public final class Invariant {
    private Invariant() {}

    public static void check(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalStateException("Raft invariant broken: " + rule);
        }
    }
}
