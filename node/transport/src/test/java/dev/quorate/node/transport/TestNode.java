package dev.quorate.node.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.ApiVersionsHandler;
import dev.quorate.node.protocol.Authorization;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Features;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Access;
import dev.quorate.node.transport.security.Credentials;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.security.auth.KafkaPrincipal;

/**
 * A real network with one controller listener on loopback. It echoes an Envelope's data, and answers DescribeCluster
 * with the caller's principal in place of the cluster id.
 */
final class TestNode implements AutoCloseable {
    static final long PATIENCE_MS = 60_000;
    static final Credentials NO_CREDENTIALS = Credentials.of(() -> MetadataImage.EMPTY, () -> true);

    final Router router = new Router(Authorization.NONE);
    final NettyNetwork network;
    final int port;
    private final List<Throwable> faults = new CopyOnWriteArrayList<>();

    TestNode(String... settings) {
        this(settingsOf(settings), NO_CREDENTIALS, router -> {});
    }

    TestNode(Map<String, String> settings) {
        this(settings, NO_CREDENTIALS, router -> {});
    }

    TestNode(Consumer<Router> routes, String... settings) {
        this(settingsOf(settings), NO_CREDENTIALS, routes);
    }

    TestNode(Map<String, String> overrides, Credentials credentials, Consumer<Router> routes) {
        network = NettyNetwork.forNode(nodeSettings(overrides), credentials, faults::add);
        ApiVersionsHandler.mount(
                router,
                () -> new Features(
                        List.of(new Features.Supported("kraft.version", (short) 0, (short) 1)),
                        Map.of("kraft.version", (short) 1),
                        42));
        router.serve(
                Apis.ENVELOPE,
                Access.ANYONE,
                call -> call.reply(
                        new EnvelopeResponseData().setResponseData(call.data().requestData())));
        router.serve(Apis.DESCRIBE_CLUSTER, Access.ANYONE, call -> {
            KafkaPrincipal principal = call.caller().principal();
            call.reply(new DescribeClusterResponseData()
                    .setClusterId(principal + (principal.tokenAuthenticated() ? " by token" : "")));
        });
        routes.accept(router);
        try {
            port = network.listen("CONTROLLER", router);
        } catch (RuntimeException e) {
            network.close();
            throw e;
        }
    }

    static NodeSettings nodeSettings(Map<String, String> overrides) {
        var settings = settingsOf(
                "process.roles=controller",
                "node.id=1",
                "listeners=CONTROLLER://127.0.0.1:0",
                "controller.listener.names=CONTROLLER",
                "controller.quorum.voters=1@127.0.0.1:1",
                "metadata.log.dir=unused");
        settings.putAll(overrides);
        return NodeSettings.of(settings);
    }

    static Map<String, String> settingsOf(String... lines) {
        Map<String, String> settings = new HashMap<>();
        for (String line : lines) {
            settings.put(line.substring(0, line.indexOf('=')), line.substring(line.indexOf('=') + 1));
        }
        return settings;
    }

    static EnvelopeRequestData envelope(int bytes) {
        byte[] data = new byte[bytes];
        new Random(bytes).nextBytes(data);
        return new EnvelopeRequestData().setRequestData(ByteBuffer.wrap(data));
    }

    static <Q extends ApiMessage, R extends ApiMessage> CompletableFuture<Outcome<R>> send(
            Connection connection, Api<Q, R> api, Q request, long timeoutMs) {
        var outcome = new CompletableFuture<Outcome<R>>();
        connection.send(api, version -> request, timeoutMs, outcome::complete);
        return outcome.orTimeout(2 * PATIENCE_MS, TimeUnit.MILLISECONDS);
    }

    /** The principal that the peer sees, or the cause and detail of the failure. */
    static String whoAmI(Connection connection) {
        var outcome = send(connection, Apis.DESCRIBE_CLUSTER, new DescribeClusterRequestData(), PATIENCE_MS)
                .join();
        return outcome instanceof Outcome.Answered<DescribeClusterResponseData> answered
                ? answered.response().clusterId()
                : outcome.toString();
    }

    String whoIs(Map<String, String> clientSettings) {
        try (var client = NettyNetwork.forClient(clientSettings, "test")) {
            return whoAmI(client.connect("localhost", port));
        }
    }

    RawClient raw() throws IOException {
        return new RawClient(port);
    }

    Connection connectToSelf() {
        return network.connect("localhost", port);
    }

    @Override
    public void close() {
        network.close();
        assertThat(faults).isEmpty();
    }
}
