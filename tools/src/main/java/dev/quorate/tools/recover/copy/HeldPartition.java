package dev.quorate.tools.recover.copy;

import dev.quorate.storage.Disk;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.CommandException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A partition whose messages a broker keeps.
 *
 * @param topicId null if the partition's folder does not say
 */
public record HeldPartition(
        int brokerId, String topic, @Nullable UUID topicId, int partition) {
    private static final Pattern FOLDER = Pattern.compile("(.+)-(\\d{1,9})");
    private static final Pattern TOPIC_ID = Pattern.compile("topic_id: ([\\w-]{22})");

    /** Lists one of a Kafka broker's log directories. */
    static List<HeldPartition> in(Path logDirectory, int brokerId) {
        List<HeldPartition> held = new ArrayList<>();
        for (String name : Disk.real().list(logDirectory)) {
            Matcher folder = FOLDER.matcher(name);
            Path path = logDirectory.resolve(name);
            if (folder.matches() && !name.equals(Copy.LOG_FOLDER) && Files.isDirectory(path)) {
                held.add(new HeldPartition(
                        brokerId,
                        folder.group(1),
                        topicId(path.resolve("partition.metadata")),
                        Integer.parseInt(folder.group(2))));
            }
        }
        return held;
    }

    private static @Nullable UUID topicId(Path file) {
        try {
            Matcher id =
                    TOPIC_ID.matcher(Files.exists(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "");
            return id.find() ? Uuids.parse(id.group(1)) : null;
        } catch (IOException e) {
            throw new CommandException("Cannot read " + file + " (" + e + "). Run as the broker's user.", e);
        }
    }
}
