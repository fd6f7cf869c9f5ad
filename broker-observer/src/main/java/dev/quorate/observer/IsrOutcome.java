package dev.quorate.observer;

/** The controller's verdict on a reported ISR. */
public enum IsrOutcome {
    /** The new ISR is committed. */
    ACCEPTED,
    /** The partition has changed, perhaps by this very report if a reply was lost. Decide again on its new state. */
    OUTDATED,
    /** A member is fenced, is stopping, or has restarted since it was found in sync. */
    INELIGIBLE_MEMBER,
    /** This broker does not lead the partition any more, perhaps because this report completed a reassignment. */
    NOT_LEADER
}
