package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftStore.RepairCause;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Why a node is in repair, in words for the operator. A line may follow: the ceiling with a checksum, if it is known, or
 * the code for a blank directory.
 *
 * @param ceiling as {@link dev.quorate.raft.RaftStore#repairCeiling}
 */
record RepairMarker(
        RepairCause cause, String reason, @Nullable LogPosition ceiling) {
    private static final String CEILING = "\nceiling ";
    private static final String BLANK_DIRECTORY = "\ncause blank-directory\n";

    /** The whole marker of a blank directory, as release 0.1.0 writes it. */
    private static final String BLANK_DIRECTORY_WITHOUT_CODE = "its directory is blank, and the quorum has history\n";

    /** Leaves room in a slot of {@link StateSlots}, whatever the characters. */
    private static final int LONGEST_REASON = 600;

    RepairMarker(String reason, @Nullable LogPosition ceiling) {
        this(RepairCause.DATA_LOSS, reason, ceiling);
    }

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
        String end = cause == RepairCause.BLANK_DIRECTORY ? BLANK_DIRECTORY : ceiling == null ? "\n" : line(ceiling);
        return (text + end).getBytes(StandardCharsets.UTF_8);
    }

    private static String line(LogPosition ceiling) {
        String line = CEILING + ceiling.endOffset() + " " + ceiling.epoch();
        int checksum = Checksums.of(line.getBytes(StandardCharsets.US_ASCII), 0, line.length());
        return line + " " + Integer.toHexString(checksum) + "\n";
    }

    /** Any content is a marker. Damage costs only the ceiling or the code. */
    static RepairMarker parse(byte[] content) {
        String text = new String(content, StandardCharsets.UTF_8);
        if (text.endsWith(BLANK_DIRECTORY) || text.equals(BLANK_DIRECTORY_WITHOUT_CODE)) {
            return new RepairMarker(
                    RepairCause.BLANK_DIRECTORY,
                    text.replace(BLANK_DIRECTORY, "").strip(),
                    null);
        }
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
