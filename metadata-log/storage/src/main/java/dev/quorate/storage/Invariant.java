package dev.quorate.storage;

/** Checks that stay on in production: stopping is better than writing from a state that was thought impossible. */
final class Invariant {
    private Invariant() {}

    public static void check(boolean holds, String claim) {
        if (!holds) {
            throw new IllegalStateException("Log invariant broken: " + claim);
        }
    }
}
