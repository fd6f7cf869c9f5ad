package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The names of the files in a metadata directory, and the small steps that change them safely. */
final class Layout {
    static final String LOG_FOLDER = "__cluster_metadata-0";
    static final String META_PROPERTIES = "meta.properties";

    static final String KAFKA_EPOCHS = "leader-epoch-checkpoint";
    private static final String SEGMENT = ".log";
    private static final String SNAPSHOT = ".checkpoint";
    private static final String DELETED = ".deleted";
    private static final int OFFSET_DIGITS = 20;
    private static final int EPOCH_DIGITS = 10;
    private static final int LARGEST_SMALL_FILE = 1024 * 1024;

    final Disk disk;
    final Path root;
    final Path folder;

    Layout(Disk disk, Path root) {
        this.disk = disk;
        this.root = root.toAbsolutePath();
        this.folder = this.root.resolve(LOG_FOLDER);
    }

    Path metaProperties() {
        return root.resolve(META_PROPERTIES);
    }

    Path bootstrapCheckpoint() {
        return root.resolve("bootstrap.checkpoint");
    }

    Path quorumState() {
        return folder.resolve("quorum-state");
    }

    Path stateSlots() {
        return folder.resolve("quorate-state");
    }

    Path durableMark() {
        return folder.resolve("quorate-durable-mark");
    }

    Path history() {
        return folder.resolve("quorate-history");
    }

    /** Stock Kafka takes this for a misnamed segment and will not start, so it cannot vote with a damaged log. */
    Path repairMarker() {
        return folder.resolve("quorate-repair-unfinished" + SEGMENT);
    }

    Path segment(long baseOffset) {
        return folder.resolve(padded(baseOffset, OFFSET_DIGITS) + SEGMENT);
    }

    Path snapshot(LogPosition id) {
        return folder.resolve(snapshotStem(id) + SNAPSHOT);
    }

    /** A snapshot on its way from the leader, under a name that one being written here cannot have. */
    Path incomingSnapshot(LogPosition id) {
        return folder.resolve(snapshotStem(id) + ".incoming" + SNAPSHOT + ".part");
    }

    private static String snapshotStem(LogPosition id) {
        return padded(id.endOffset(), OFFSET_DIGITS) + "-" + padded(id.epoch(), EPOCH_DIGITS);
    }

    private static String padded(long number, int digits) {
        String text = Long.toString(number);
        return "0".repeat(digits - text.length()) + text;
    }

    /** The base offset in a segment's name, or -1 for any other name. */
    static long segmentOffset(String name) {
        boolean fits = name.length() == OFFSET_DIGITS + SEGMENT.length() && name.endsWith(SEGMENT);
        return fits ? digits(name, 0, OFFSET_DIGITS) : -1;
    }

    /** The id in a snapshot's name, or null for any other name. */
    static @Nullable LogPosition snapshotId(String name) {
        int stem = OFFSET_DIGITS + 1 + EPOCH_DIGITS;
        if (name.length() != stem + SNAPSHOT.length()
                || !name.endsWith(SNAPSHOT)
                || name.charAt(OFFSET_DIGITS) != '-') {
            return null;
        }
        long offset = digits(name, 0, OFFSET_DIGITS);
        long epoch = digits(name, OFFSET_DIGITS + 1, stem);
        return offset < 0 || epoch < 0 || epoch > Integer.MAX_VALUE ? null : new LogPosition(offset, (int) epoch);
    }

    /** Whether a crash left this behind, half written or half deleted. */
    static boolean isLeftover(String name) {
        return isNumbered(name) && (name.endsWith(".part") || name.endsWith(DELETED));
    }

    /** Whether stock Kafka derives this file from the log. It believes a stale one, and rebuilds a missing one. */
    static boolean isKafkaIndex(String name) {
        return name.equals(KAFKA_EPOCHS)
                || (isNumbered(name) && (name.endsWith("index") || name.endsWith(".snapshot")));
    }

    /** The base offset in the name of one of Kafka's offset indexes, or -1 for any other name. */
    static long indexOffset(String name) {
        return isNumbered(name) && name.endsWith(".index") ? digits(name, 0, OFFSET_DIGITS) : -1;
    }

    private static boolean isNumbered(String name) {
        return name.length() > OFFSET_DIGITS && digits(name, 0, OFFSET_DIGITS) >= 0;
    }

    private static long digits(String name, int from, int to) {
        try {
            return name.charAt(from) == '+' ? -1 : Long.parseLong(name, from, to, 10);
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    /** Whether there is a segment or a snapshot, beyond what formatting writes. */
    boolean holdsLog() {
        if (disk.exists(folder)) {
            for (String name : disk.list(folder)) {
                LogPosition snapshot = snapshotId(name);
                if (segmentOffset(name) >= 0 || (snapshot != null && snapshot.endOffset() > 0)) {
                    return true;
                }
            }
        }
        return false;
    }

    boolean isInUse() {
        try (Disk.Lock lock = tryLock()) {
            return lock == null;
        }
    }

    private Disk.@Nullable Lock tryLock() {
        return disk.tryLock(root.resolve(".lock"));
    }

    /** Two processes on one directory would write over each other's batches, and could each vote in one epoch. */
    Disk.Lock lock() {
        Disk.Lock lock = tryLock();
        if (lock == null) {
            throw StorageException.refused(
                    root, "another process is using this directory", "stop it, or use another directory");
        }
        return lock;
    }

    /** The content of a state file, or null if it is absent. */
    byte @Nullable [] readSmall(Path file) {
        if (!disk.exists(file)) {
            return null;
        }
        try (DiskFile open = disk.open(file, Disk.Access.READ)) {
            ByteBuffer content = ByteBuffer.allocate((int) Math.min(open.size(), LARGEST_SMALL_FILE));
            open.read(content, 0);
            return content.array();
        }
    }

    /**
     * Gives the file this content, atomically and durably. The draft is synced before the rename, since a power cut
     * could otherwise leave the new name on an empty file.
     */
    void replace(Path file, byte[] content) {
        Path draft = withSuffix(file, ".tmp");
        writeSynced(draft, content);
        publish(draft, file);
    }

    void writeSynced(Path file, byte[] content) {
        try (DiskFile open = disk.open(file, Disk.Access.OVERWRITE)) {
            open.write(ByteBuffer.wrap(content), 0);
            open.sync();
        }
    }

    /** Durably gives a synced file its real name. */
    void publish(Path draft, Path file) {
        disk.rename(draft, file);
        disk.syncDirectory(Objects.requireNonNull(file.getParent()));
    }

    /** Takes the file out of the log at once, and returns the name under which to delete it at leisure. */
    Path retire(Path file) {
        Path retired = withSuffix(file, DELETED);
        disk.rename(file, retired);
        return retired;
    }

    /** Keeps a damaged file for the operator, under a name that nothing reads. */
    void setAside(Path file) {
        publish(file, asideName(file));
    }

    Path asideName(Path file) {
        Path aside = withSuffix(file, ".damaged");
        for (int n = 2; disk.exists(aside); n++) {
            aside = withSuffix(file, "." + n + ".damaged");
        }
        return aside;
    }

    static Path withSuffix(Path file, String suffix) {
        return file.resolveSibling(file.getFileName() + suffix);
    }
}
