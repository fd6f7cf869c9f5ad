package dev.quorate.raft;

/** Why a request was refused. But for {@link #OTHER}, each has the name of the Kafka error that carries it. */
public enum RaftError {
    NONE,
    NOT_LEADER_OR_FOLLOWER,
    FENCED_LEADER_EPOCH,
    UNKNOWN_LEADER_EPOCH,
    INVALID_REQUEST,
    INVALID_VOTER_KEY,
    SNAPSHOT_NOT_FOUND,
    POSITION_OUT_OF_RANGE,
    DUPLICATE_VOTER,
    VOTER_NOT_FOUND,
    UNSUPPORTED_VERSION,
    INVALID_UPDATE_VERSION,
    REQUEST_TIMED_OUT,
    /** Another cluster, or another history of this one. It travels as a top-level error. */
    INCONSISTENT_CLUSTER_ID,
    /** Anything else that a peer said. Raft backs off and tries again. */
    OTHER
}
