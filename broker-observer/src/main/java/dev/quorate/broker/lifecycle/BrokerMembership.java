package dev.quorate.broker.lifecycle;

import dev.quorate.image.record.Endpoint;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.storage.Uuids;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Makes a node a registered broker, from before its replica starts until {@link #end}. */
public final class BrokerMembership {
    private final Loop diskWorker;
    private final CleanShutdownFile cleanShutdown;
    private final Registration registration;
    private final Lifecycle lifecycle;

    public BrokerMembership(Node node, List<Endpoint> endpoints) {
        NodeSettings settings = node.settings();
        Platform platform = node.platform();
        diskWorker = platform.diskWorker();
        cleanShutdown =
                new CleanShutdownFile(platform.disk(), settings.directories().metadataDir());
        registration = new Registration(
                node.clusterId(),
                settings.nodeId(),
                Uuids.random(platform.random()),
                endpoints,
                settings.broker().rack().orElse(null));
        lifecycle = new Lifecycle(
                platform.raftLoop(),
                node.leaderChannel(),
                settings.broker(),
                registration,
                cleanShutdown.read(),
                node::fail);
        node.replica().addListener(lifecycle);
        lifecycle.start();
    }

    public Registration registration() {
        return registration;
    }

    public Lifecycle lifecycle() {
        return lifecycle;
    }

    /** Hands over leaderships, and records that the broker stopped in order. */
    public CompletableFuture<Void> end() {
        return lifecycle
                .stop()
                .thenAcceptAsync(
                        epoch -> {
                            if (epoch != Lifecycle.NO_EPOCH) {
                                cleanShutdown.write(epoch);
                            }
                        },
                        diskWorker);
    }
}
