package dev.quorate.node.catalog.acl;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.Plugins;
import dev.quorate.node.foundation.settings.SettingsException;
import dev.quorate.node.protocol.Authorization;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.Endpoint;
import org.apache.kafka.server.authorizer.Authorizer;
import org.apache.kafka.server.authorizer.AuthorizerServerInfo;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a third-party {@link Authorizer}. It keeps its own ACLs: the image's are not shown to it. */
final class PluginAuthorizer implements NodeAuthorizer {
    private static final Logger LOG = LoggerFactory.getLogger(PluginAuthorizer.class);

    /** Kafka's server feeds these the log's ACLs through an internal interface. Here they would see none. */
    private static final String INTERNAL_INTERFACE = "org.apache.kafka.metadata.authorizer.ClusterMetadataAuthorizer";

    private static final int THREADS = 4;

    final Authorizer plugin;
    final DenialLog denials;

    /** Its queue needs no bound of its own, since a connection has one request at a time. */
    final ExecutorService workers =
            Executors.newFixedThreadPool(THREADS, new DefaultThreadFactory("quorate-authorizer", /* daemon= */ true));

    final Executor raftLoop;
    private final Clock clock;
    private final List<String> controllerListeners;
    private final Set<String> superUsers;
    private final Set<String> unreadyListeners = ConcurrentHashMap.newKeySet();

    private record ServerInfo(
            ClusterResource clusterResource,
            int brokerId,
            List<Endpoint> endpoints,
            Endpoint interBrokerEndpoint,
            List<String> earlyStartListeners)
            implements AuthorizerServerInfo {}

    private PluginAuthorizer(
            Authorizer plugin,
            Set<String> superUsers,
            List<String> controllerListeners,
            Clock clock,
            Executor raftLoop) {
        this.plugin = plugin;
        this.superUsers = superUsers;
        this.controllerListeners = controllerListeners;
        this.clock = clock;
        this.raftLoop = raftLoop;
        denials = new DenialLog(clock);
    }

    static PluginAuthorizer start(NodeSettings settings, String clusterId, Clock clock, Executor raftLoop) {
        ServerInfo server = serverInfo(settings, clusterId);
        Authorizer plugin = Plugins.load(settings.raw(), AuthorizerSettings.CLASS_NAME, Authorizer.class)
                .orElseThrow();
        PluginAuthorizer authorizer = new PluginAuthorizer(
                plugin, settings.authorizer().superUsers(), server.earlyStartListeners(), clock, raftLoop);
        String subject =
                AuthorizerSettings.CLASS_NAME + " names " + plugin.getClass().getName() + ", which ";
        if (needsKafkaInternals(plugin.getClass())) {
            authorizer.close();
            throw new SettingsException(subject
                    + "builds on Kafka's internal ClusterMetadataAuthorizer. Name one that needs only the public Authorizer interface, or "
                    + AuthorizerSettings.STANDARD + ".");
        }
        try {
            plugin.start(server)
                    .forEach((endpoint, ready) -> authorizer.await(endpoint.listener(), ready.toCompletableFuture()));
        } catch (RuntimeException | LinkageError e) {
            authorizer.close();
            throw new SettingsException(subject + "failed to start (" + e + "). Check its settings.", e);
        }
        return authorizer;
    }

    private static boolean needsKafkaInternals(@Nullable Class<?> type) {
        if (type == null) {
            return false;
        }
        for (Class<?> implemented : type.getInterfaces()) {
            if (needsKafkaInternals(implemented)) {
                return true;
            }
        }
        return type.getName().equals(INTERNAL_INTERFACE) || needsKafkaInternals(type.getSuperclass());
    }

    private static ServerInfo serverInfo(NodeSettings settings, String clusterId) {
        List<Endpoint> endpoints = new ArrayList<>();
        List<String> controllerListeners = new ArrayList<>();
        for (Listener listener : settings.listeners().all()) {
            endpoints.add(new Endpoint(
                    listener.name(),
                    listener.protocol(),
                    listener.advertised().host(),
                    listener.advertised().port()));
            if (listener.isController()) {
                controllerListeners.add(listener.name());
            }
        }
        if (endpoints.isEmpty()) {
            throw new SettingsException(
                    "An authorizer plug-in guards listeners, and this node has none. Set listeners, or remove "
                            + AuthorizerSettings.CLASS_NAME + ".");
        }
        return new ServerInfo(
                new ClusterResource(clusterId),
                settings.nodeId(),
                List.copyOf(endpoints),
                endpoints.get(0),
                List.copyOf(controllerListeners));
    }

    private void await(String listener, CompletableFuture<Void> ready) {
        if (ready.isDone()) {
            ready.join();
            return;
        }
        unreadyListeners.add(listener);
        ready.whenComplete((done, failure) -> {
            if (failure == null) {
                unreadyListeners.remove(listener);
            } else {
                LOG.error(
                        "The authorizer plug-in failed to start, so listener {} serves only super.users. Check its settings and restart.",
                        listener,
                        failure);
            }
        });
    }

    /** Whether the plug-in may be asked about this caller yet. */
    boolean isReadyFor(String listener, String principal) {
        return !unreadyListeners.contains(listener) || superUsers.contains(principal);
    }

    boolean isServedOnRaftLoop(String listener) {
        return controllerListeners.contains(listener);
    }

    @Override
    public Permissions permissionsOf(Caller caller, Api<?, ?> api, short version) {
        return forConnection().permissionsOf(caller, api, version);
    }

    @Override
    public Authorization forConnection() {
        var grants = new PeerGrants(clock);
        return (caller, api, version) -> new PluginSession(this, grants, caller, api, version);
    }

    @Override
    public void close() {
        workers.shutdownNow();
        try {
            plugin.close();
        } catch (IOException | RuntimeException e) {
            LOG.warn("The authorizer plug-in failed to close.", e);
        }
    }
}
