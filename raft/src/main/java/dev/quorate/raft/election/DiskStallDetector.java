package dev.quorate.raft.election;

/**
 * Tells a leader's stalled disk from one that is only as slow as the others'. Where every sync takes seconds, the leader
 * trails a majority by that much now and then, and handing over would just pass the problem round.
 */
final class DiskStallDetector {
    private long replicatedMark;
    private int checksBehind;
    private long appendedMark;
    private int checksUnreplicated;
    /** How many checks the last sampled record had to wait for a majority's disks. */
    private int othersNeeded;

    /**
     * One check. They come seconds apart.
     *
     * @param appended the end of the leader's log
     * @param replicated how much of it a majority has synced
     * @param durable how much of it the leader has synced
     */
    boolean hasStalled(long appended, long replicated, long durable) {
        if (replicated >= appendedMark) {
            othersNeeded = checksUnreplicated;
            checksUnreplicated = 0;
            appendedMark = appended;
        } else {
            checksUnreplicated++;
        }
        if (durable >= replicatedMark) {
            replicatedMark = replicated;
            checksBehind = 0;
            return false;
        }
        return ++checksBehind > 2 * Math.max(othersNeeded, checksUnreplicated);
    }
}
