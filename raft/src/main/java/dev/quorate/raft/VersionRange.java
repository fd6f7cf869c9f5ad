package dev.quorate.raft;

/** The levels of {@code kraft.version} that a node supports, both ends included. */
public record VersionRange(int min, int max) {
    public static final VersionRange STATIC_ONLY = new VersionRange(0, 0);
    /** What this implementation supports. */
    public static final VersionRange SUPPORTED = new VersionRange(0, 1);

    public boolean contains(int version) {
        return min <= version && version <= max;
    }
}
