package dev.quorate.tools.recover.seed;

import dev.quorate.node.role.Committed;
import dev.quorate.raft.Membership;
import dev.quorate.raft.VoterSet;
import java.util.UUID;

/**
 * The snapshot that every voter of a new quorum starts from. The commands call it the seed.
 *
 * @param state with an end offset above 0
 * @param voters with their directory ids if {@code state} makes the quorum dynamic
 */
public record SeedSnapshot(String clusterId, Committed state, UUID historyId, VoterSet voters) {
    Membership membership() {
        return new Membership(state.kraftVersion(), state.kraftVersion() > 0 ? voters : VoterSet.EMPTY);
    }
}
