package dev.quorate.raft;

/**
 * Something that holds a controller back until its peers or an operator act.
 *
 * @param explanation whole sentences that name the cause and the remedy
 */
public record QuorumProblem(Kind kind, String explanation) {
    /** What it is. */
    public enum Kind {
        /** The node is blank, and founds no quorum until its peers have answered. */
        AWAITING_PEERS,
        /** A peer holds another history, so the node has stopped serving. */
        RIVAL_HISTORY,
        /** The node serves, but needs a majority of an earlier static voter list too. */
        VOTER_LIST_CHANGING
    }
}
