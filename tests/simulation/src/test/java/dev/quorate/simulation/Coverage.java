package dev.quorate.simulation;

import java.util.EnumMap;
import java.util.Map;

/** How often runs reached what they are meant to test. */
final class Coverage {
    enum Event {
        ACKNOWLEDGED_WRITE,
        CONFIRMED_READ,
        FORWARDED_WRITE,
        ELECTION,
        TRUNCATION,
        SNAPSHOT_INSTALLED,
        REPAIR,
        REOPENED_FOR_REPAIR,
        VOTER_ADDED,
        VOTER_REMOVED,
        LEADERSHIP_TRANSFERRED,
        POWER_CUT,
        FLIPPED_BIT,
        WIPE,
        FATAL_DISK_ERROR,
        CLEAN_STOP,
        DAMAGED_MAJORITY,
        FILES_LOST,
        QUORUM_STATE_DELETED,
        STANDALONE_AGAIN,
        OLD_COPY,
        OLD_COPY_NOTICED,
        LIST_EDITED,
        DIRECTORIES_EDITED,
        REFUSED_START,
        WRONG_NODE_REACHED,
        CONNECTION_REJECTED,
        LATE_FIRST_START,
        CONSENT,
        LEFT_DOWN,
        DAMAGED_SURVIVOR_SERVED,
        ELECTION_ON_SLOW_DISKS,
        TOO_FEW_SURVIVORS,
        FORKED_BY_OLD_COPY,
        FOUNDED_AGAIN,
        COPY_KEPT_IN_FORK,
        FENCED_AS_DEAD,
        FENCED_AS_UNREACHABLE,
        FENCED_TOGETHER,
        FENCED_BY_NEW_LEADER,
        BACK_AT_ONCE,
        LIVING_BROKER_SPARED,
        UNCLEAN_ELECTION
    }

    private final Map<Event, Long> counts = new EnumMap<>(Event.class);

    void note(Event event) {
        counts.merge(event, 1L, Long::sum);
    }

    void add(Coverage other) {
        other.counts.forEach((event, count) -> counts.merge(event, count, Long::sum));
    }

    long count(Event event) {
        return counts.getOrDefault(event, 0L);
    }

    @Override
    public String toString() {
        return counts.toString();
    }
}
