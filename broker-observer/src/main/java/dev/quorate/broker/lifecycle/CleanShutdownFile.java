package dev.quorate.broker.lifecycle;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.quorate.storage.Disk;
import dev.quorate.storage.DiskFile;
import dev.quorate.storage.StorageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The broker epoch that last ended in order, in Kafka's file. It is never removed: after a crash it names an epoch
 * older than the controller's, which says "unclean" just as well.
 */
final class CleanShutdownFile {
    private static final Logger LOG = LoggerFactory.getLogger(CleanShutdownFile.class);
    private static final String FIELD = "brokerEpoch";
    private static final int MAX_BYTES = 1024;

    private final Disk disk;
    private final Path directory;
    private final Path path;

    CleanShutdownFile(Disk disk, Path directory) {
        this.disk = disk;
        this.directory = directory;
        this.path = directory.resolve(".kafka_cleanshutdown");
    }

    long read() {
        if (!disk.exists(path)) {
            return Lifecycle.NO_EPOCH;
        }
        ByteBuffer content = ByteBuffer.allocate(MAX_BYTES);
        try (DiskFile file = disk.open(path, Disk.Access.READ)) {
            file.read(content, 0);
        }
        long epoch = Lifecycle.NO_EPOCH;
        try (JsonParser json = new JsonFactory().createParser(content.array(), 0, content.position())) {
            while (json.nextValue() != null) {
                if (FIELD.equals(json.currentName())) {
                    epoch = json.getLongValue();
                }
            }
            return epoch;
        } catch (IOException e) {
            LOG.info("{} is incomplete, so the last shutdown counts as unclean.", path);
            return Lifecycle.NO_EPOCH;
        }
    }

    void write(long brokerEpoch) {
        String json = "{\"version\":0,\"" + FIELD + "\":" + brokerEpoch + "}";
        try (DiskFile file = disk.open(path, Disk.Access.OVERWRITE)) {
            file.write(ByteBuffer.wrap(json.getBytes(StandardCharsets.UTF_8)), 0);
            file.sync();
            disk.syncDirectory(directory);
        } catch (StorageException e) {
            LOG.warn("The next start will count as unclean: {}", e.getMessage());
        }
    }
}
