package dev.quorate.image.record;

import java.util.UUID;

/** The log directory ids that have a fixed meaning. */
public final class Directories {
    /** The replica was placed before the log recorded directories. */
    public static final UUID MIGRATING = new UUID(0, 0);
    /** The broker has not yet said where it put the replica. */
    public static final UUID UNASSIGNED = new UUID(0, 1);
    /** The replica is in some offline directory. */
    public static final UUID LOST = new UUID(0, 2);

    private static final long FIRST_ORDINARY_ID = 100;

    private Directories() {}

    public static boolean isReserved(UUID id) {
        return id.getMostSignificantBits() == 0 && id.getLeastSignificantBits() < FIRST_ORDINARY_ID;
    }
}
