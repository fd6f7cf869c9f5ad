package dev.quorate.node.replica;

import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.acl.Authorizers;
import dev.quorate.node.catalog.acl.NodeAuthorizer;
import dev.quorate.node.foundation.settings.DirectorySettings;
import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.foundation.settings.LogSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.leader.ActiveController;
import dev.quorate.node.protocol.leader.LeaderChannel;
import dev.quorate.node.replica.raft.RaftConfigs;
import dev.quorate.node.replica.raft.RaftLoop;
import dev.quorate.node.replica.state.HeapWatch;
import dev.quorate.node.replica.state.StateMachine;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.node.role.Replica;
import dev.quorate.node.role.Role;
import dev.quorate.node.transport.security.SecurityProtocols;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.storage.Disk;
import dev.quorate.storage.LogOptions;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.MetadataLocation;
import dev.quorate.storage.StorageDirectory;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Connects a metadata directory to the Raft loop and the state loop, and starts and stops the roles that it is given. It
 * starts no thread of its own, so it runs on a simulated platform as well as on a real one.
 */
public final class NodeRuntime {
    private final StorageDirectory directory;
    private final RaftLoop raftLoop;
    private final NodeAuthorizer authorizer;
    private final Node node;
    private final Deque<Role> running = new ArrayDeque<>();
    private final List<Role> started = new CopyOnWriteArrayList<>();
    private final AtomicBoolean stopping = new AtomicBoolean();
    private final CompletableFuture<Void> termination = new CompletableFuture<>();

    private NodeRuntime(NodeSettings settings, Platform platform, StorageDirectory directory, boolean anonymous) {
        this.directory = directory;
        MetaProperties meta = directory.meta();
        ReplicaKey self = anonymous ? ReplicaKey.ANONYMOUS : new ReplicaKey(settings.nodeId(), meta.directoryId());
        raftLoop = new RaftLoop(RaftConfigs.of(settings, self), settings, platform, directory, this::fail);
        StateMachine replica = raftLoop.stateMachine();
        List<MetadataRecord> bootstrapRecords = new ArrayList<>();
        for (ByteBuffer value : directory.bootstrapRecords()) {
            bootstrapRecords.add(RecordCodec.read(value));
        }
        if (controllerUsesSasl(settings)) {
            replica.trustUntilLoaded(StartupCredentials.read(directory.log(), bootstrapRecords, settings.authorizer()));
        }
        authorizer = Authorizers.open(settings, meta.clusterId(), platform.clock(), platform.raftLoop());
        replica.addListener(new Replica.Listener() {
            @Override
            public void onCommitted(Committed committed, boolean skippedHistory) {
                authorizer.onImage(committed.image());
            }
        });
        var leaderChannel = new LeaderChannel(platform.raftLoop(), platform.clock(), platform.network());
        raftLoop.addListener(leadership -> leaderChannel.follow(activeController(leadership)));
        node = new Node(
                settings,
                platform,
                meta.clusterId(),
                meta.directoryId(),
                replica,
                raftLoop,
                leaderChannel,
                authorizer,
                raftLoop.meters(),
                bootstrapRecords,
                this::fail);
        replica.addListener(new HeapWatch(node));
    }

    /** Locks and recovers the metadata directory. */
    public static NodeRuntime open(NodeSettings settings, Platform platform) {
        return open(settings, platform, false);
    }

    /** As {@link #open}, for an observer that fetches without an id, so that the leader does not list it. */
    public static NodeRuntime openAnonymous(NodeSettings settings, Platform platform) {
        return open(settings, platform, true);
    }

    private static NodeRuntime open(NodeSettings settings, Platform platform, boolean anonymous) {
        LogSettings log = settings.log();
        LogOptions options = LogOptions.DEFAULTS
                .withSegments(log.segmentBytes(), log.segmentMs())
                .withRetention(log.retentionBytes(), log.retentionMs())
                .withScrubIntervalMs(settings.raw()
                        .longValue("quorate.scrub.interval.ms", LogOptions.DEFAULTS.scrubIntervalMs(), 1));
        requireLogInPlace(platform.disk(), settings);
        StorageDirectory directory = StorageDirectory.open(
                platform.disk(), settings.directories().metadataDir(), settings.nodeId(), options, platform.random());
        try {
            return new NodeRuntime(settings, platform, directory, anonymous);
        } catch (RuntimeException e) {
            directory.abandon();
            throw e;
        }
    }

    /**
     * Refuses settings that look for the metadata log in one of the node's directories while it is in another. The node
     * would start with an empty log, having forgotten its vote and all that it had acknowledged.
     */
    public static void requireLogInPlace(Disk disk, NodeSettings settings) {
        DirectorySettings directories = settings.directories();
        MetadataLocation.requireOnlyIn(disk, directories.metadataDir(), directories.namedLogDirs(), settings.nodeId());
    }

    private static boolean controllerUsesSasl(NodeSettings settings) {
        for (Listener listener : settings.listeners().forController()) {
            if (SecurityProtocols.usesSasl(listener.protocol())) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable ActiveController activeController(Leadership leadership) {
        var endpoint = leadership.endpoint();
        return leadership.hasLeader() && endpoint != null
                ? new ActiveController(leadership.leaderId(), leadership.epoch(), endpoint.host(), endpoint.port())
                : null;
    }

    public Node node() {
        return node;
    }

    /** Starts the roles in order, and then the replica. A role that started after it would miss the first changes. */
    public void start(List<? extends Role> roles) {
        for (Role role : roles) {
            // A role that fails to start may already hold something to release.
            started.add(role);
            role.start();
            running.push(role);
        }
        raftLoop.start();
    }

    /** Stops the roles, hands over leadership and closes the directory. Returns {@link #termination}. */
    public CompletableFuture<Void> stop() {
        if (stopping.compareAndSet(false, true) && !termination.isDone()) {
            stopNextRole();
        }
        return termination;
    }

    private void stopNextRole() {
        Role role = running.poll();
        if (role != null) {
            role.stop().whenComplete((ignored, failure) -> stopNextRole());
            return;
        }
        node.leaderChannel().close();
        raftLoop.stop(() -> {
            directory.close();
            termination.complete(null);
        });
    }

    /** Halts the node, which is then terminated with this cause. */
    public void fail(Throwable cause) {
        raftLoop.halt();
        termination.completeExceptionally(cause);
    }

    /** Completes when the node has stopped, and fails if it had to. */
    public CompletableFuture<Void> termination() {
        return termination;
    }

    /** Lets go of files and plug-ins, writing nothing. For after the platform's loops have ended. */
    public void release() {
        directory.abandon();
        authorizer.close();
        started.forEach(Role::release);
    }
}
