package dev.quorate.controller.partition;

import dev.quorate.image.record.PartitionRecord;
import java.util.HashMap;
import java.util.Map;

/**
 * The brokers that were fenced early, until their sessions would have expired. For the state loop.
 *
 * <p>An unclean election loses the messages that only the absent replicas hold. A topic that allows one accepts that
 * after a session's silence. Without the hold it would also lose them to a mistaken fencing, or to a quick restart.
 */
public final class UncleanElectionHolds {
    private final Map<Integer, Long> untilMs = new HashMap<>();
    private boolean anyReleased;

    public void hold(int broker, long sessionEndMs) {
        untilMs.put(broker, sessionEndMs);
    }

    public void release(int broker) {
        anyReleased |= untilMs.remove(broker) != null;
    }

    /** Returns whether any hold has ended since the last call, so that the elections which waited for it are due. */
    public boolean releaseExpired(long nowMs) {
        boolean ended = untilMs.values().removeIf(endMs -> endMs < nowMs) || anyReleased;
        anyReleased = false;
        return ended;
    }

    public void clear() {
        untilMs.clear();
    }

    /** Lets the edit choose an unclean leader if its topic allows that, and it waits for none of these brokers. */
    PartitionEdit uncleanIfAllowed(PartitionEdit edit) {
        return waitsForAny(edit.before()) ? edit : edit.acceptUncleanLeaderIfTopicDoes();
    }

    /** Any replica counts. One that the fencing took out of the ISR would otherwise still be there to lead cleanly. */
    boolean waitsForAny(PartitionRecord partition) {
        for (int broker : partition.replicas()) {
            if (untilMs.containsKey(broker)) {
                return true;
            }
        }
        return false;
    }
}
