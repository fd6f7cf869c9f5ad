package dev.quorate.simulation;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.node.catalog.feature.InitialFeatures;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.DiskFile;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.SimulatedDisk;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** A machine's files, as somebody with a shell and the format command sees them. */
final class MachineFiles {
    static final Path LOG_FOLDER = ClusterShape.DIRECTORY.resolve("__cluster_metadata-0");
    static final Path QUORUM_STATE = LOG_FOLDER.resolve("quorum-state");
    static final Path DURABLE_MARK = LOG_FOLDER.resolve("quorate-durable-mark");
    static final Path REPAIR_MARKER = LOG_FOLDER.resolve("quorate-repair-unfinished.log");
    static final Path FOUNDING_WAIT = ClusterShape.DIRECTORY.resolve("quorate-founding-wait");
    static final Path FOUNDING_CONSENT = ClusterShape.DIRECTORY.resolve("quorate-founding-consent");

    private static final int BATCH_PREFIX_BYTES = Long.BYTES + Integer.BYTES;
    private static final List<ByteBuffer> BOOTSTRAP = InitialFeatures.records(MetadataVersion.LATEST, Map.of()).stream()
            .map(record -> ByteBuffer.wrap(RecordCodec.toBytes(record, MetadataVersion.LATEST)))
            .toList();

    private final SimulatedDisk disk;
    private final ClusterShape shape;
    private final int id;
    private UUID directoryId;

    MachineFiles(SimulatedDisk disk, ClusterShape shape, int id) {
        this.disk = disk;
        this.shape = shape;
        this.id = id;
        directoryId = firstDirectoryOf(id);
        format(ClusterShape.DIRECTORY);
    }

    private static UUID firstDirectoryOf(int id) {
        return new UUID(1, id);
    }

    ReplicaKey key() {
        return new ReplicaKey(id, directoryId);
    }

    boolean hasNewDirectoryId() {
        return !directoryId.equals(firstDirectoryOf(id));
    }

    /** Swaps in an empty disk, and formats it. */
    void replace(UUID newDirectoryId) {
        disk.wipe();
        directoryId = newDirectoryId;
        format(ClusterShape.DIRECTORY);
    }

    /** With the node's usual flags and {@code --ignore-formatted}, as an entry point does. */
    void format(Path directory) {
        if (disk.exists(directory.resolve("meta.properties"))) {
            return;
        }
        var formatter =
                new DirectoryFormatter(disk, directory, new MetaProperties(Machine.CLUSTER_ID, id, directoryId));
        if (id >= ClusterShape.BROKER) {
            formatter.formatPlain();
            return;
        }
        List<Voter> voters = new ArrayList<>();
        if (shape.isStandalone(id)) {
            voters.add(voter(key()));
        } else if (shape.listsInitialControllers() && id <= shape.voters() && !hasNewDirectoryId()) {
            for (int each = 1; each <= shape.voters(); each++) {
                voters.add(voter(new ReplicaKey(each, firstDirectoryOf(each))));
            }
        }
        formatter.formatController(BOOTSTRAP, new VoterSet(voters), 0);
    }

    private static Voter voter(ReplicaKey key) {
        return new Voter(key, List.of(Machine.endpointOf(key.id())), VersionRange.SUPPORTED);
    }

    /** Every file that the node may read. */
    List<Path> list() {
        List<Path> files = new ArrayList<>(disk.files());
        files.removeIf(file ->
                !file.startsWith(ClusterShape.DIRECTORY) || file.toString().endsWith(".damaged"));
        return files;
    }

    static boolean isFirstEpoch(Path file, long position) {
        return file.endsWith("00000000000000000000.log") && position >= 12 && position < 16;
    }

    static boolean isSegment(Path file) {
        return file.toString().endsWith(".log") && !file.equals(REPAIR_MARKER);
    }

    /** Whether a file is left that holds records, or says that there were some. */
    boolean showsHistory() {
        return holdsRecords() || (disk.exists(DURABLE_MARK) && disk.size(DURABLE_MARK) > 0);
    }

    boolean holdsRecords() {
        return list().stream()
                .filter(file -> file.startsWith(LOG_FOLDER) && disk.size(file) > 0)
                .anyMatch(file -> isSegment(file)
                        || (file.toString().endsWith(".checkpoint")
                                && !file.toString().endsWith("-0000000000.checkpoint")));
    }

    /** The base offset of the batch that holds this byte, or the highest offset if it lies past the batches that can be followed. */
    static long offsetAt(byte[] segment, long position) {
        ByteBuffer bytes = ByteBuffer.wrap(segment);
        for (long at = 0; at + BATCH_PREFIX_BYTES <= bytes.limit(); ) {
            long end = at + BATCH_PREFIX_BYTES + Integer.toUnsignedLong(bytes.getInt((int) at + Long.BYTES));
            if (end > bytes.limit()) {
                break;
            } else if (position < end) {
                return bytes.getLong((int) at);
            }
            at = end;
        }
        return Long.MAX_VALUE;
    }

    /** All files at one instant, as a volume snapshot takes them. */
    Map<Path, byte[]> copy() {
        Map<Path, byte[]> copy = new TreeMap<>();
        list().forEach(file -> copy.put(file, read(file)));
        return copy;
    }

    byte[] read(Path file) {
        try (DiskFile opened = disk.open(file, Disk.Access.READ)) {
            ByteBuffer bytes = ByteBuffer.allocate((int) opened.size());
            opened.read(bytes, 0);
            return bytes.array();
        }
    }

    void write(Path file, byte[] content) {
        disk.createDirectories(file.getParent());
        try (DiskFile opened = disk.open(file, Disk.Access.OVERWRITE)) {
            opened.write(ByteBuffer.wrap(content), 0);
            opened.sync();
        }
        disk.syncDirectory(file.getParent());
    }

    void delete(Path file) {
        disk.delete(file);
        disk.syncDirectory(file.getParent());
    }

    void sync(Path file) {
        if (disk.exists(file)) {
            try (DiskFile opened = disk.open(file, Disk.Access.WRITE)) {
                opened.sync();
            }
        }
    }
}
