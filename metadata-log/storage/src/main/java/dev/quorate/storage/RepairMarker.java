package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Why a node is in repair, and then, if it is known, a checksummed line with the ceiling.
 *
 * @param ceiling as {@link dev.quorate.raft.RaftStore#repairCeiling}
 */
record RepairMarker(String reason, @Nullable LogPosition ceiling) {
    private static final String CEILING = "\nceiling ";

    /** Leaves room in a slot of {@link StateSlots}, whatever the characters. */
    private static final int LONGEST_REASON = 600;

    /** The marker after further damage. A ceiling that was too low would let the node vote for too short a log. */
    RepairMarker after(@Nullable RepairMarker earlier) {
        if (earlier == null || ceiling == null) {
            return this;
        }
        return earlier.ceiling == null || earlier.ceiling.compareTo(ceiling) > 0
                ? new RepairMarker(reason, earlier.ceiling)
                : this;
    }

    byte[] format() {
        String text = reason.length() <= LONGEST_REASON
                ? reason
                : "..." + reason.substring(reason.length() - LONGEST_REASON + 3);
        return (text + (ceiling == null ? "\n" : line(ceiling))).getBytes(StandardCharsets.UTF_8);
    }

    private static String line(LogPosition ceiling) {
        String line = CEILING + ceiling.endOffset() + " " + ceiling.epoch();
        int checksum = Checksums.of(line.getBytes(StandardCharsets.US_ASCII), 0, line.length());
        return line + " " + Integer.toHexString(checksum) + "\n";
    }

    /** Any content is a marker. Damage costs only the ceiling. */
    static RepairMarker parse(byte[] content) {
        String text = new String(content, StandardCharsets.UTF_8);
        int at = text.lastIndexOf(CEILING);
        return at < 0
                ? new RepairMarker(text.strip(), null)
                : new RepairMarker(text.substring(0, at), parseCeiling(text.substring(at)));
    }

    private static @Nullable LogPosition parseCeiling(String line) {
        String[] words = line.split(" ", -1);
        try {
            LogPosition ceiling =
                    words.length == 4 ? new LogPosition(Long.parseLong(words[1]), Integer.parseInt(words[2])) : null;
            return ceiling != null && line(ceiling).equals(line) ? ceiling : null;
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
