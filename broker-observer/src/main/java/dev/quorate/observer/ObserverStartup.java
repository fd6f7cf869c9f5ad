package dev.quorate.observer;

import dev.quorate.broker.Broker;
import dev.quorate.broker.ScratchDirectory;
import dev.quorate.image.record.Endpoint;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.replica.LiveNode;
import dev.quorate.node.replica.NodeRuntime;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.Uuids;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts the node behind an observer, and leaves nothing behind if that fails. */
final class ObserverStartup {
    private final ObserverOptions plan;
    private final Optional<List<Endpoint>> brokerEndpoints;
    private final long deadlineMs;
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private @Nullable ObserverRole role;

    private ObserverStartup(ObserverOptions plan, Optional<List<Endpoint>> brokerEndpoints) {
        this.plan = plan;
        this.brokerEndpoints = brokerEndpoints;
        deadlineMs = Clock.SYSTEM.monotonicMs() + plan.openTimeout().toMillis();
    }

    /** @param brokerEndpoints present to register as a broker */
    static ClusterObserver open(ObserverOptions plan, Optional<List<Endpoint>> brokerEndpoints) {
        var opening = new ObserverStartup(plan, brokerEndpoints);
        try {
            return opening.start();
        } catch (RuntimeException e) {
            opening.release();
            throw ObserverException.of(e);
        }
    }

    private ClusterObserver start() {
        NodeSettings settings =
                plan.nodeSettings(Objects.requireNonNullElseGet(plan.directory(), this::scratchDirectory));
        LiveNode server =
                LiveNode.start(settings, Disk.real(), Clock.SYSTEM, platform -> openNode(settings, platform), node -> {
                    role = new ObserverRole(node, brokerEndpoints);
                    return List.of(role);
                });
        undo.push(server::close);
        ObserverRole started = Objects.requireNonNull(role);
        server.termination().whenComplete((ignored, failure) -> started.onTermination(failure));
        Waits.await(started.waits()
                .limit(started.ready(), deadlineMs - Clock.SYSTEM.monotonicMs(), () -> whyLate(started.node())));
        return new ClusterObserver(started, this::release);
    }

    private Path scratchDirectory() {
        var scratch = new ScratchDirectory("quorate-observer-");
        undo.push(scratch::close);
        return scratch.path();
    }

    private NodeRuntime openNode(NodeSettings settings, Platform platform) {
        Path directory = settings.directories().metadataDir();
        Broker.checkDirectories(platform.disk(), settings);
        MetaProperties existing = MetaProperties.read(platform.disk(), directory);
        String clusterId = plan.clusterId();
        if (existing == null) {
            if (clusterId == null) {
                clusterId = ClusterIdLookup.ask(platform, settings.quorum().bootstrapServers(), deadlineMs);
            }
            var meta = new MetaProperties(clusterId, settings.nodeId(), Uuids.random(platform.random()));
            new DirectoryFormatter(platform.disk(), directory, meta).formatPlain();
        } else if (clusterId != null) {
            existing.requireCluster(clusterId, directory);
        }
        return brokerEndpoints.isPresent()
                ? NodeRuntime.open(settings, platform)
                : NodeRuntime.openAnonymous(settings, platform);
    }

    private String whyLate(Node node) {
        return node.replica().committed() == null
                ? "No metadata came from " + plan.controllers() + " in time. Check that they have a leader, that they"
                        + " are of cluster " + node.clusterId() + ", that the security settings are right, and that"
                        + " this principal has CLUSTER_ACTION on the cluster."
                : "Broker " + plan.nodeId() + " could not register in time. Check that no live broker has its id.";
    }

    private void release() {
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
    }
}
