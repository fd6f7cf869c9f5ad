package dev.quorate.monitor.health;

import java.util.Locale;

/** How far the quorum can count on one voter. */
public enum VoterCondition {
    LEADER,
    IN_SYNC,
    /** It fetches, but lacks what it should have by now. */
    LAGGING,
    IN_REPAIR,
    /** It fetches, but by its own reply it cannot store or cannot take over. */
    UNFIT,
    DOWN;

    public boolean counts() {
        return this == LEADER || this == IN_SYNC;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
