package dev.quorate.storage;

import dev.quorate.raft.History;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One line: the history id, whether it is settled, and a checksum of both. */
final class HistoryFile {
    private static final int ID_LENGTH = 22;

    private HistoryFile() {}

    static byte[] format(History history) {
        String line = Uuids.text(history.id()) + (history.settled() ? " settled" : " founding");
        int checksum = Checksums.of(line.getBytes(StandardCharsets.US_ASCII), 0, line.length());
        return (line + " " + Integer.toHexString(checksum) + "\n").getBytes(StandardCharsets.US_ASCII);
    }

    /** Null if it is damaged. */
    static @Nullable History parse(byte[] content) {
        String line = new String(content, StandardCharsets.US_ASCII);
        try {
            UUID id = Uuids.parse(line.substring(0, Math.min(ID_LENGTH, line.length())));
            History history = new History(id, line.startsWith(" settled", ID_LENGTH));
            return Arrays.equals(format(history), content) ? history : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
