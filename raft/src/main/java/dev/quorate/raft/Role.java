package dev.quorate.raft;

import org.jspecify.annotations.Nullable;

/**
 * What a replica is doing in its epoch.
 *
 * <pre>
 * Unattached, Follower, Resigned --timer--&gt; Prospective --pre-votes--&gt; Candidate --votes--&gt; Leader --&gt; Resigned
 * any role --hears of a leader--&gt; Follower          any role --hears of a later epoch--&gt; Unattached
 * </pre>
 */
sealed interface Role permits Unattached, Prospective, Candidate, Leader, Resigned, Follower {
    RaftStatus.State state();

    /** Acts on the time and on what has arrived, perhaps by taking another role. Returns the next deadline. */
    long poll();

    /** The link to this epoch's leader, if that is another node. */
    default @Nullable Fetcher fetcher() {
        return null;
    }
}
