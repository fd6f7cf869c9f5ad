package dev.quorate.broker;

import dev.quorate.broker.forward.AutoCreation;
import dev.quorate.broker.forward.CommitPoint;
import dev.quorate.broker.forward.ControllerVersions;
import dev.quorate.broker.forward.Envelopes;
import dev.quorate.broker.forward.ForwardedApis;
import dev.quorate.broker.forward.Forwarder;
import dev.quorate.broker.lifecycle.BrokerMembership;
import dev.quorate.broker.lifecycle.IsrKeeper;
import dev.quorate.broker.lifecycle.StoredMessagesCheck;
import dev.quorate.broker.serve.CachedApis;
import dev.quorate.broker.serve.CachedRoutes;
import dev.quorate.broker.serve.ServingNode;
import dev.quorate.broker.work.CallRunner;
import dev.quorate.image.Brokers;
import dev.quorate.image.record.Endpoint;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.ApiVersionsHandler;
import dev.quorate.node.protocol.FairWorker;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.leader.LeaderChannel;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.node.role.Role;
import dev.quorate.storage.Disk;
import dev.quorate.storage.MetaProperties;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code broker} and {@code observer} roles. Both serve clients from the cache; only a broker registers. */
public final class Broker implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(Broker.class);

    private final Node node;
    private final long heapBytes;
    private @Nullable BrokerMembership membership;

    public Broker(Node node) {
        this(node, Runtime.getRuntime().maxMemory());
    }

    Broker(Node node, long heapBytes) {
        this.node = node;
        this.heapBytes = heapBytes;
    }

    /** Refuses directories that are not this node's to use. It only reads, so it comes before the node opens any. */
    public static void checkDirectories(Disk disk, NodeSettings settings) {
        MetaProperties first = null;
        for (Path directory : settings.directories().all()) {
            StoredMessagesCheck.refuseIfPresent(disk, directory);
            MetaProperties meta = MetaProperties.read(disk, directory);
            if (meta != null) {
                first = Objects.requireNonNullElse(first, meta);
                meta.requireNode(settings.nodeId(), directory);
                meta.requireCluster(first.clusterId(), directory);
            }
        }
    }

    @Override
    public void start() {
        NodeSettings settings = node.settings();

        List<Endpoint> endpoints = serveClients();
        if (settings.roles().isBroker()) {
            membership = new BrokerMembership(node, endpoints);
            Platform platform = node.platform();
            node.replica()
                    .addListener(new IsrKeeper(
                            membership.registration(), node.leaderChannel(), platform.raftLoop(), platform.queries()));
        }
    }

    @Override
    public CompletableFuture<Void> stop() {
        return membership == null ? CompletableFuture.completedFuture(null) : membership.end();
    }

    /** Whether these brokers show this run as live. An observer never is. */
    public boolean isLiveIn(Brokers brokers) {
        return membership != null && membership.registration().isLiveIn(brokers);
    }

    private List<Endpoint> serveClients() {
        NodeSettings settings = node.settings();
        Map<String, Endpoint> standIns = new ConcurrentHashMap<>();
        Router router = router(new ServingNode(
                node.clusterId(), settings.nodeId(), settings.broker().rack().orElse(null), standIns));
        var endpoints = new ArrayList<Endpoint>();
        for (Listener listener : settings.listeners().forClients()) {
            int boundPort = node.platform().network().listen(listener.name(), router);
            HostPort advertised = listener.advertised();
            int port = advertised.port() == 0 ? boundPort : advertised.port();
            var endpoint = new Endpoint(listener.name(), advertised.host(), port, listener.protocol().id);
            if (!settings.roles().isBroker()) {
                standIns.put(listener.name(), endpoint);
            }
            endpoints.add(endpoint);
            LOG.info("Serving clients on {}://{}.", listener.name(), new HostPort(advertised.host(), port));
        }
        return endpoints;
    }

    private Router router(ServingNode self) {
        Platform platform = node.platform();
        LeaderChannel channel = node.leaderChannel();
        int timeoutMs = node.settings().broker().requestTimeoutMs();
        var router = new Router(node.authorization());
        ApiVersionsHandler.mount(router, node::features, new ControllerVersions(channel)::latest);
        var envelopes = new Envelopes(channel, platform.network());
        var commitPoint = new CommitPoint(platform.raftLoop(), channel, timeoutMs);
        var runner = new CallRunner(new FairWorker(platform.queries(), platform.clock()));
        var forwarder = new Forwarder(platform.raftLoop(), runner, envelopes, commitPoint, node.replica(), timeoutMs);
        ForwardedApis.mount(router, runner, forwarder, node.replica(), self.nodeId());
        var routes = new CachedRoutes(router, node.replica(), platform.raftLoop(), runner);
        CachedApis.mount(routes, node.settings(), self, new AutoCreation(node.settings(), envelopes), heapBytes);
        return router;
    }
}
