package dev.quorate.raft;

import java.util.List;

/** The records that Raft itself writes into the log. */
public sealed interface ControlRecord {
    /** Opens an epoch. */
    record LeaderChange(int leaderId, List<Integer> voters, List<Integer> grantingVoters) implements ControlRecord {}

    record KRaftVersion(int version) implements ControlRecord {}

    /** A complete voter set, in force from the moment that it is appended. */
    record Voters(VoterSet voters) implements ControlRecord {}
}
