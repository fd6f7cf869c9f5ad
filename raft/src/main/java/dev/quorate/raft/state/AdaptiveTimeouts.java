package dev.quorate.raft.state;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.Timeouts;

/**
 * How much longer than its {@link Timeouts} this node waits for steps that need a disk. A vote, a victory and a new
 * leader are each stored before they are spoken of. Were the deadlines fixed, a quorum on slow disks would give up every
 * election just before it ends, and begin the next.
 *
 * <p>The slack is zero on healthy disks. It grows with the time that this node's own disk takes, and with each epoch
 * that was waited out in vain, since the slow disk may be another's. It shrinks while a leader works.
 */
public final class AdaptiveTimeouts {
    /** The candidate stores its vote, a voter the epoch and then its vote, and the winner its victory. */
    private static final int SAVES_IN_AN_ELECTION = 4;
    /** One slow save or a few lost epochs may come from a pause or a partition, after which waiting only hurts. */
    private static final int MAX_GUESS_MS = 8000;

    private static final int MAX_SLACK_MS = 120_000;
    private static final int HALF_LIFE_MS = 5000;

    private final Clock clock;
    private final Timeouts timeouts;
    private long slackMs;
    private long savingSince = -1;
    private long savedAt;
    private long shrinkAt;
    private int epoch;
    private long epochBeganAt;
    private boolean epochHasWorked = true;
    private int epochsWithoutCommit;

    public AdaptiveTimeouts(Clock clock, Timeouts timeouts) {
        this.clock = clock;
        this.timeouts = timeouts;
    }

    public long slackMs() {
        return slackMs;
    }

    public long requestMs() {
        return timeouts.requestMs() + slackMs;
    }

    public long checkQuorumMs() {
        return timeouts.checkQuorumMs() + slackMs;
    }

    /** Raft has no clock, so it reads how long the save took from the time of the next poll. */
    public void onSave() {
        if (savingSince < 0) {
            savingSince = clock.now();
        }
    }

    /** Whether to poll again at once, so that the measurement includes no idle time. */
    public boolean isMeasuring() {
        return savingSince >= 0;
    }

    /**
     * Whether the candidate that this node voted for may still be storing its victory. A pre-vote that was granted
     * meanwhile would depose it before it has spoken, and the next winner would fare the same.
     */
    public boolean awaitsOutcomeOfVote(ElectionState election) {
        return slackMs > 0
                && election.votedFor() != null
                && !election.hasLeader()
                && (isMeasuring() || clock.now() < savedAt + slackMs);
    }

    /** The leader of this epoch has committed a record. */
    public void onLeaderWorks() {
        epochHasWorked = true;
        epochsWithoutCommit = 0;
        if (slackMs < (SAVES_IN_AN_ELECTION - 1L) * timeouts.fetchMs()) {
            // No save is so slow that a working leader would seem silent, and the next election will measure afresh.
            slackMs = 0;
        } else if (clock.now() >= shrinkAt) {
            setSlack(slackMs / 2);
        }
    }

    /** Comes before any deadline is judged. */
    public void poll(int epochNow) {
        if (savingSince >= 0) {
            long neededMs = SAVES_IN_AN_ELECTION * (clock.now() - savingSince);
            savingSince = -1;
            savedAt = clock.now();
            if (neededMs > 2L * timeouts.electionMs()) {
                growTo(Math.min(neededMs, Math.max(MAX_GUESS_MS, 2 * slackMs)));
            }
        }
        if (epoch != epochNow) {
            // A split vote ends at once, and says nothing about disks.
            boolean waitedOut = clock.now() - epochBeganAt >= timeouts.electionMs();
            if (!epochHasWorked && waitedOut && ++epochsWithoutCommit > 1) {
                growTo(Math.min(MAX_GUESS_MS, Math.max(timeouts.electionMs(), 2 * slackMs)));
            }
            epoch = epochNow;
            epochBeganAt = clock.now();
            epochHasWorked = false;
        }
    }

    private void growTo(long ms) {
        setSlack(Math.max(slackMs, Math.min(ms, MAX_SLACK_MS)));
    }

    private void setSlack(long ms) {
        slackMs = ms;
        shrinkAt = clock.now() + Math.max(HALF_LIFE_MS, ms);
    }
}
