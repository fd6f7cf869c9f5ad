package dev.quorate.node.role.health;

import dev.quorate.raft.QuorumProblem;

/**
 * Something that a node knows to be wrong with itself.
 *
 * @param text completes "This node ...", with the remedy. It holds ids and numbers only, because the HTTP port gives it
 *     to anyone.
 * @param detail further sentences, which may name hosts; possibly none
 */
public record HealthProblem(Kind kind, String text, String detail) {
    public HealthProblem(Kind kind, String text) {
        this(kind, text, "");
    }

    static HealthProblem of(QuorumProblem problem) {
        String detail = problem.explanation();
        return switch (problem.kind()) {
            case AWAITING_PEERS ->
                new HealthProblem(Kind.AWAITING_PEERS, "waits for its peers before it founds a quorum.", detail);
            case RIVAL_HISTORY ->
                new HealthProblem(Kind.RIVAL_HISTORY, "has met a rival history, and serves nothing.", detail);
            case VOTER_LIST_CHANGING ->
                new HealthProblem(Kind.VOTER_LIST_CHANGING, "is in an unfinished change of the voter list.", detail);
        };
    }

    public String fullText() {
        return detail.isEmpty() ? text : text + " " + detail;
    }

    /** The names travel in a {@link NodeHealth}. */
    public enum Kind {
        DISK_FULL(true),
        STUCK(true),
        AWAITING_PEERS(true),
        RIVAL_HISTORY(true),
        VOTER_LIST_CHANGING(false),
        HEAP_NEARLY_FULL(false),
        HEAP_FULL(false),
        BROKER_AHEAD(false),
        BROKER_MUST_RESTART(false),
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
