package dev.quorate.tools.recover.seed;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordEncoder;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.backup.StateCodec;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.DirectoryCopy;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The directories of one controller that is to start from a seed. No node can start on them while this is open. */
public final class SeedTarget implements AutoCloseable {
    private final Disk disk = Disk.real();
    private final NodeSettings settings;
    private final Path root;
    private final DirectorySwap swap;
    private final Disk.@Nullable Lock lock;
    private final @Nullable MetaProperties meta;

    /** Completes an installation that a crash cut short, since that had been confirmed. */
    public SeedTarget(NodeSettings settings) throws IOException {
        if (!settings.roles().isController()) {
            throw new CommandException("These are not a controller's settings. Brokers need nothing done to their"
                    + " directories: name the settings of a controller of the new quorum.");
        }
        this.settings = settings;
        root = settings.directories().metadataDir();
        swap = new DirectorySwap(root);
        lock = swap.wasInterrupted() || MetaProperties.read(disk, root) != null ? lock() : null;
        try {
            if (swap.wasInterrupted()) {
                Path kept = swap.finish();
                throw new CommandException("An earlier run was cut short, and has now been completed in place of this"
                        + " one. Start the node. Its old metadata is in " + kept + ".");
            }
            meta = MetaProperties.read(disk, root);
            if (meta != null) {
                meta.requireNode(settings.nodeId(), root);
            }
        } catch (IOException | RuntimeException e) {
            if (lock != null) {
                lock.close();
            }
            throw e;
        }
    }

    private Disk.Lock lock() {
        Disk.Lock taken = disk.tryLock(root.resolve(".lock"));
        if (taken == null) {
            throw new CommandException("A node is running on " + root + ". Stop every controller first.");
        }
        return taken;
    }

    public NodeSettings settings() {
        return settings;
    }

    public Path root() {
        return root;
    }

    public boolean isFormatted() {
        return meta != null;
    }

    /** Whether the directory has any records of a metadata log. */
    public boolean holdsMetadata() {
        return meta != null && inspect(copy -> copy.end().endOffset() > 0);
    }

    /** The id that the directory has, or {@link ReplicaKey#NO_DIRECTORY}. */
    UUID directoryId() {
        return meta == null ? ReplicaKey.NO_DIRECTORY : meta.directoryId();
    }

    /** Throws what {@link #install} would throw because of the settings or the directories. Changes nothing. */
    public void requireFit(SeedSnapshot seed) {
        if (seed.voters().find(settings.nodeId()) == null) {
            throw new CommandException("Node " + settings.nodeId() + " is not among the new quorum's voters "
                    + seed.voters().ids() + ". Use the settings of one of those; others join later.");
        }
        var listed = new TreeSet<>(settings.quorum().voters().keySet());
        // Static voters with different lists could each count a different majority, and elect two leaders.
        if (!seed.membership().isDynamic()
                && !List.copyOf(listed).equals(seed.voters().ids())) {
            throw new CommandException(
                    "The seed is for the static voters " + seed.voters().ids() + ", but controller.quorum.voters lists "
                            + listed + ". Give every node the same list.");
        }
        for (Path directory : settings.directories().all()) {
            MetaProperties found = MetaProperties.read(disk, directory);
            if (found == null) {
                formatter(directory, seed, ReplicaKey.NO_DIRECTORY).requireUnformatted();
            } else {
                found.requireCluster(seed.clusterId(), directory);
                found.requireNode(settings.nodeId(), directory);
            }
        }
        // The node may have voted and acknowledged records since. Seeded again, it would have forgotten both and not
        // know it, so it could help elect a leader that lacks committed records.
        if (meta != null && inspect(copy -> seed.historyId().equals(copy.historyId()))) {
            throw new CommandException(root + " already holds this seed or something newer, and going back could lose"
                    + " acknowledged writes. Start the node as it is.");
        }
        // The seed's counters were not moved past that history's, so it would hand out epochs and offsets again.
        if (meta != null && inspect(copy -> copy.end().epoch() >= seed.state().epoch())) {
            throw new CommandException(root + " holds another history that is in a later epoch than this seed, such as"
                    + " that of a recovery which the seed's maker was not shown. If the seed is an old one, start the"
                    + " node as it is. If not, do the recovery again with this directory as a --survivor.");
        }
    }

    /** Returns where the directory's old metadata was moved to, or null if it was not formatted. */
    public @Nullable Path install(SeedSnapshot seed, Terminal terminal) throws IOException {
        requireFit(seed);
        var random = new SecureRandom();
        for (Path directory : settings.directories().all()) {
            if (!directory.equals(root) && MetaProperties.read(disk, directory) == null) {
                formatter(directory, seed, Uuids.random(random)).formatPlain();
            }
        }
        UUID named = Objects.requireNonNull(seed.voters().find(settings.nodeId()))
                .key()
                .directory();
        UUID directoryId = named.equals(ReplicaKey.NO_DIRECTORY) ? directoryId() : named;
        formatter(
                        meta == null ? root : swap.begin(),
                        seed,
                        directoryId.equals(ReplicaKey.NO_DIRECTORY) ? Uuids.random(random) : directoryId)
                .formatSeeded(content(seed, terminal));
        return meta == null ? null : swap.finish();
    }

    private static DirectoryFormatter.Seed content(SeedSnapshot seed, Terminal terminal) {
        Committed state = seed.state();
        MetadataVersion version = state.image().metadataVersion();
        var encoder = new RecordEncoder();
        return new DirectoryFormatter.Seed(
                new LogPosition(state.endOffset(), state.epoch()),
                seed.membership(),
                state.timestampMs(),
                seed.historyId(),
                writer -> StateCodec.forEachRecord(
                        state.image(),
                        terminal,
                        "Writing the snapshot",
                        record -> encoder.write(record, version, writer::add)));
    }

    private DirectoryFormatter formatter(Path directory, SeedSnapshot seed, UUID directoryId) {
        return new DirectoryFormatter(
                disk, directory, new MetaProperties(seed.clusterId(), settings.nodeId(), directoryId));
    }

    private boolean inspect(Predicate<Copy> question) {
        try (var copy = new DirectoryCopy(ReadOnlyDirectory.open(disk, root))) {
            return question.test(copy);
        }
    }

    @Override
    public void close() {
        if (lock != null) {
            lock.close();
        }
    }
}
