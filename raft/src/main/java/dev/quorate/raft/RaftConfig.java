package dev.quorate.raft;

import java.util.List;

/**
 * What one replica is told at start.
 *
 * @param self {@link ReplicaKey#ANONYMOUS} for an observer that the leader should not list
 * @param listener the name of the listener on which peers are reached
 * @param endpoints this node's advertised controller listeners; empty for an observer
 * @param staticVoters {@code controller.quorum.voters}, in force until the log holds a voter set
 * @param bootstrapServers where to ask for the leader, besides the known voters
 * @param fetchMaxBytes asked for in each Fetch and FetchSnapshot
 */
public record RaftConfig(
        ReplicaKey self,
        Participation participation,
        String listener,
        List<Endpoint> endpoints,
        VoterSet staticVoters,
        List<Endpoint> bootstrapServers,
        Timeouts timeouts,
        int fetchMaxBytes) {
    public static final int DEFAULT_FETCH_MAX_BYTES = 1 << 20;

    /** How far a replica may go in the quorum. */
    public enum Participation {
        /** Never votes, so it need not wait for its disk: a broker. */
        OBSERVER,
        /** Votes whenever the voter set lists it. */
        CONTROLLER,
        /** A controller that asks to be made a voter. */
        AUTO_JOINING_CONTROLLER
    }
}
