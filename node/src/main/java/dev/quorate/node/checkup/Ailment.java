package dev.quorate.node.checkup;

/**
 * Something that a node knows to be wrong with itself.
 *
 * @param text completes "This node ...", with the remedy. It holds ids and numbers only, because the HTTP port gives it
 *     to anyone.
 */
public record Ailment(Kind kind, String text) {
    /** The names travel in a {@link Checkup}. */
    public enum Kind {
        DISK_FULL(true),
        STUCK(true),
        /** One that only a later release knows. */
        OTHER(true);

        private final boolean disables;

        Kind(boolean disables) {
            this.disables = disables;
        }

        /** Whether the node is of no use to the quorum meanwhile. */
        public boolean disables() {
            return disables;
        }

        static Kind named(String name) {
            for (Kind kind : values()) {
                if (kind.name().equals(name)) {
                    return kind;
                }
            }
            return OTHER;
        }
    }
}
