package dev.quorate.raft.election;

import dev.quorate.raft.Leadership;
import dev.quorate.raft.Voter;
import dev.quorate.raft.replication.Fetcher;
import java.util.List;

/** Makes the roles and their parts, so that {@link Roles} need not know what each of them works with. */
public interface RoleFactory {
    Fetcher fetcher(Leadership leadership);

    Follower follower(Fetcher fetcher);

    VoteRound voteRound(boolean preVote);

    Leader leader(List<Integer> grantingVoters);

    Resigned resigned(List<Voter> successors);
}
