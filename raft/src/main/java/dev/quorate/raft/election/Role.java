package dev.quorate.raft.election;

import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.replication.Fetcher;
import org.jspecify.annotations.Nullable;

/**
 * What a replica is doing in its epoch.
 *
 * <pre>
 * Unattached, Follower, Resigned --timer--&gt; Prospective --pre-votes--&gt; Candidate --votes--&gt; Leader --&gt; Resigned
 * any role --hears of a leader--&gt; Follower          any role --hears of a later epoch--&gt; Unattached
 * </pre>
 */
public sealed interface Role permits Unattached, Prospective, Candidate, Leader, Resigned, Follower {
    RaftStatus.State state();

    /**
     * Acts on the time and on what has arrived. Returns the next deadline, which is ignored if it took another role.
     */
    long poll();

    /** The link to this epoch's leader, if that is another node. */
    default @Nullable Fetcher fetcher() {
        return null;
    }
}
