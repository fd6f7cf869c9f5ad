package dev.quorate.embedded;

import dev.quorate.broker.Broker;
import dev.quorate.broker.BundledClasses;
import dev.quorate.image.Brokers;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.node.catalog.feature.InitialFeatures;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.Roles;
import dev.quorate.node.role.Node;
import dev.quorate.raft.VoterSet;
import dev.quorate.server.Server;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.MetaProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One controller or broker of an embedded cluster. It keeps its port and its data while it is stopped. */
final class EmbeddedNode {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    final int id;
    final Roles role;
    private final Path directory;
    private final int port;
    /** Bound but not listening, so that peers are refused and nobody else is given the port. */
    private @Nullable Socket reservation;

    private @Nullable NodeSettings settings;
    private volatile @Nullable Server server;

    EmbeddedNode(int id, Roles role, Path parent) {
        this.id = id;
        this.role = role;
        directory = parent.resolve("node-" + id);
        port = reserve(0);
    }

    String address() {
        return new HostPort(LOOPBACK.getHostAddress(), port).toString();
    }

    void format(String clusterId, String voters, Map<String, String> given) {
        boolean isController = role.isController();
        Map<String, String> values = BundledClasses.adapt(given);
        values.put("process.roles", isController ? "controller" : "broker");
        values.put("node.id", Integer.toString(id));
        values.put("listeners", (isController ? "CONTROLLER://" : "PLAINTEXT://") + address());
        values.put("controller.listener.names", "CONTROLLER");
        values.put("controller.quorum.voters", voters);
        values.put("log.dirs", directory.toString());
        settings = NodeSettings.of(values);
        var formatter =
                new DirectoryFormatter(Disk.real(), directory, new MetaProperties(clusterId, id, UUID.randomUUID()));
        if (isController) {
            List<ByteBuffer> bootstrap = InitialFeatures.records(MetadataVersion.LATEST, Map.of()).stream()
                    .map(record -> ByteBuffer.wrap(RecordCodec.toBytes(record, MetadataVersion.LATEST)))
                    .toList();
            formatter.formatController(bootstrap, VoterSet.EMPTY, Clock.SYSTEM.wallMs());
        } else {
            formatter.formatPlain();
        }
    }

    void start() {
        if (server == null) {
            release();
            server = Server.start(Objects.requireNonNull(settings), node -> List.of());
        }
    }

    /** Whether this is a running broker that is not yet live among these. */
    boolean isMissingFrom(Brokers brokers) {
        return server != null
                && server.roles().stream().anyMatch(each -> each instanceof Broker broker && !broker.isLiveIn(brokers));
    }

    /** Empty while the node is stopped. Throws what made it fail, if it has. */
    Optional<Node> running() {
        return Optional.ofNullable(server).map(started -> {
            started.termination().getNow(null);
            return started.node();
        });
    }

    void stop() {
        if (server != null) {
            close();
            reserve(port);
        }
    }

    /** Any thread may call. It ends a stop that is under way too. */
    void halt() {
        Server running = server;
        if (running != null) {
            running.halt("The cluster has been closed.");
        }
    }

    void close() {
        release();
        if (server != null) {
            server.close();
            server = null;
        }
    }

    private int reserve(int wanted) {
        try {
            reservation = new Socket();
            reservation.setReuseAddress(true);
            reservation.bind(new InetSocketAddress(LOOPBACK, wanted));
            return reservation.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException("No loopback port can be had for node " + id + ".", e);
        }
    }

    private void release() {
        try {
            if (reservation != null) {
                reservation.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
