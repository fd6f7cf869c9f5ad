package dev.quorate.simulation;

import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftStatus;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What has really happened to one machine: what it promised, and what was done to its disk. The checks go by this, and
 * not by what the node believes of itself.
 */
final class MachineHistory {
    enum Health {
        /** Has neither voted nor seen a commit, and has lost nothing. */
        NEW,
        INTACT,
        /** Was intact until bits flipped in its segments. Its other files say how far the log reached. */
        BITS_FLIPPED,
        /** May have lost anything. */
        DOUBTFUL
    }

    /** The durable mark is promised within 20 ms of a sync. The rest is for the simulated threads to wake. */
    private static final long MARK_MICROS = 40 * World.MS;

    /** Observers sync twice a second: once for the records, and once for the mark. */
    private static final long OBSERVER_MARK_MICROS = 1200 * World.MS;

    private record Sample(long micros, long durableOffset, long committedOffset, LogPosition logEnd) {}

    private final Machine machine;
    private final World world;

    /** The controllers from which a message has ever reached this machine. */
    private final Set<Integer> heardFrom = new HashSet<>();

    private Health health = Health.NEW;
    private boolean startedSinceDamage = true;
    private boolean damagedInPart;
    private int damages;
    private int lossesOfFiles;
    private int starts;
    private boolean votedInFounding;
    private boolean holdsHistory;
    private boolean behindItsPast;
    private int highestEpoch;
    private LogPosition longestLog = LogPosition.ZERO;
    private @Nullable RaftStatus status;
    private @Nullable Sample recent;
    private @Nullable Sample marked;

    MachineHistory(Machine machine, World world) {
        this.machine = machine;
        this.world = world;
    }

    void onStart(RaftStatus first) {
        starts++;
        startedSinceDamage = true;
        status = first;
        recent = null;
    }

    void onStatus(RaftStatus now) {
        status = now;
        int epoch = now.leadership().epoch();
        if (behindItsPast && now.durableOffset() == now.logEnd().endOffset()) {
            behindItsPast = now.logEnd().compareTo(longestLog) < 0
                    || epoch < highestEpoch
                    || (epoch == highestEpoch && !now.leadership().hasLeader());
        }
        onEpoch(epoch);
        longestLog = now.logEnd().compareTo(longestLog) > 0 ? now.logEnd() : longestLog;
        holdsHistory |= now.durableOffset() > 0;
        if (health != Health.INTACT && startedSinceDamage && !behindItsPast && takesPart(now)) {
            health = Health.INTACT;
            votedInFounding = starts == 1 && now.logEnd().endOffset() == 0;
        }
        sample(now);
    }

    private boolean takesPart(RaftStatus now) {
        return now.repair() == null
                && (now.highWatermark() > 0 || (health == Health.NEW && now.votedFor() != null))
                && !machine.disk.exists(MachineFiles.REPAIR_MARKER);
    }

    void onEpoch(int epoch) {
        highestEpoch = Math.max(highestEpoch, epoch);
    }

    private void sample(RaftStatus now) {
        long lag = machine.isController() ? MARK_MICROS : OBSERVER_MARK_MICROS;
        if (machine.isHindered()) {
            recent = null;
        } else if (recent == null || world.micros() - recent.micros() > lag) {
            marked = recent == null ? marked : recent;
            long committed = Math.min(now.highWatermark(), now.durableOffset());
            recent = new Sample(world.micros(), now.durableOffset(), committed, now.logEnd());
        }
    }

    /** Time in which the node could not work does not count against it. */
    void onHindrance() {
        recent = null;
    }

    void onDamage(Health left) {
        health = healthAfter(left);
        startedSinceDamage = false;
        damages++;
        damagedInPart = true;
    }

    Health healthAfter(Health damage) {
        return health == Health.INTACT || health == Health.BITS_FLIPPED ? damage : Health.DOUBTFUL;
    }

    void onFilesLost(boolean historyIsLeft) {
        onDamage(Health.DOUBTFUL);
        holdsHistory = historyIsLeft;
        lossesOfFiles++;
        onLogReplaced();
    }

    void onLogReplaced() {
        recent = null;
        marked = null;
    }

    void onOldCopy(boolean copyHoldsHistory) {
        onFilesLost(copyHoldsHistory);
        behindItsPast = machine.isController();
    }

    /** @param passesForNew whether some voter will take the empty disk for this machine's first */
    void onWipe(boolean passesForNew) {
        boolean earlier = damagedInPart;
        onFilesLost(false);
        behindItsPast = passesForNew;
        damagedInPart = earlier;
    }

    /** Whether a disk of its was ever damaged short of a wipe, which peers may have taken for a sign of history. */
    boolean wasDamagedInPart() {
        return damagedInPart;
    }

    /** Changes whenever something was done to its disk. */
    int lossesOfMemory() {
        return damages;
    }

    int lossesOfFiles() {
        return lossesOfFiles;
    }

    void onMessageFrom(int id) {
        heardFrom.add(id);
    }

    boolean hasHeardFrom(Machine other) {
        return heardFrom.contains(other.id);
    }

    /** Whether it voted for the first leader, and so knows who was absent then. */
    boolean isAFounder() {
        return votedInFounding && !wasEverDamaged();
    }

    Health health() {
        return health;
    }

    boolean wasEverDamaged() {
        return damages > 0;
    }

    /** Whether it has synced a record, and some trace of that is left. */
    boolean holdsHistory() {
        return holdsHistory;
    }

    /** Whether it was put back from an old copy, and has yet to regain the epoch and the log that it once had. */
    boolean isBehindItsPast() {
        return behindItsPast;
    }

    int highestEpoch() {
        return highestEpoch;
    }

    LogPosition longestLog() {
        return longestLog;
    }

    /** The last that it published, in this process or an earlier one. */
    @Nullable
    RaftStatus status() {
        return status;
    }

    /** The offset below which the node has had the time to mark its records as synced. */
    long markedOffset() {
        return marked == null ? 0 : marked.durableOffset();
    }

    boolean hasMarkedACommit() {
        return marked != null && marked.committedOffset() > 0;
    }

    boolean hasLostFilesSinceItsStart() {
        return lossesOfFiles > 0 && !startedSinceDamage;
    }

    /** What it has known to be committed for long enough to remember it after a power cut. */
    LogPosition markedCommit(EpochTree epochs) {
        return marked == null || marked.committedOffset() <= 0
                ? LogPosition.ZERO
                : epochs.prefix(marked.logEnd(), marked.committedOffset());
    }
}
