package dev.quorate.system.differential;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Wire;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.authenticator.DefaultKafkaPrincipalBuilder;
import org.apache.kafka.image.MetadataImage;
import org.jspecify.annotations.Nullable;

/** One of the two controllers: its process, a connection to it, and its log as Kafka's loader reads it. */
final class Contestant implements AutoCloseable {
    static final int NODE_ID = 1;
    static final long SESSION_MS = TimeUnit.HOURS.toMillis(1);
    static final String TOKEN_SECRET = "differential";

    private final Cluster cluster;
    private final ClusterNode node;
    private final Process process;
    private final Writer orders;
    private final BufferedReader confirmations;
    private @Nullable Wire wire;
    private final ReplayedLog log = new ReplayedLog();
    private long publishedOffset = -1;

    /** Launches the process and returns at once. */
    Contestant(Kind kind, String release) {
        long century = TimeUnit.DAYS.toMillis(36_500);
        // Both directories come from our formatter, which runs in this process.
        cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .clusterId(BrokerRequests.CLUSTER_ID)
                .formatWith("--release-version", release)
                .set("controller.quorum.append.linger.ms", 0)
                .set("broker.session.timeout.ms", SESSION_MS)
                .set("connections.max.idle.ms", century)
                .set("auto.leader.rebalance.enable", false)
                .set("unclean.leader.election.interval.ms", century)
                .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("super.users", KafkaPrincipal.ANONYMOUS)
                .set("allow.everyone.if.no.acl.found", true)
                .set("delegation.token.secret.key", TOKEN_SECRET)
                .build()
                .format();
        node = cluster.node(NODE_ID);
        process = Processes.start(command(kind).redirectError(output().toFile()));
        orders = process.outputWriter(StandardCharsets.US_ASCII);
        confirmations = process.inputReader(StandardCharsets.US_ASCII);
    }

    void awaitBootstrap() {
        awaitConfirmation();
        Await.that(node + " has written its bootstrap records").until(() -> {
            catchUp();
            return image().features().metadataVersion().isPresent();
        });
    }

    MetadataImage image() {
        return log.image();
    }

    ReplayedLog log() {
        return log;
    }

    Path output() {
        return cluster.directory().resolve("output.log");
    }

    void send(Step step) {
        if (step.forwardedFor() == null) {
            wire().send(step.request(), step.version());
            return;
        }
        var header = new RequestHeaderData()
                .setRequestApiKey(step.api().apiKey())
                .setRequestApiVersion(step.version())
                .setClientId("forwarded");
        var envelope = new EnvelopeRequestData()
                .setRequestData(RequestUtils.serialize(
                        header, step.api().requestHeaderVersion(step.version()), step.request(), step.version()))
                .setRequestPrincipal(new DefaultKafkaPrincipalBuilder(null, null).serialize(step.forwardedFor()))
                .setClientHostAddress(new byte[] {10, 0, 0, 1});
        wire().send(envelope, (short) 0);
    }

    Reply receive(Step step) {
        try {
            if (step.forwardedFor() == null) {
                return Reply.of(wire().receive(ApiMessage.class), step.version());
            }
            EnvelopeResponseData envelope = wire().receive(EnvelopeResponseData.class);
            if (envelope.errorCode() != 0) {
                return Reply.of(envelope, (short) 0);
            }
            var body = new ByteBufferAccessor(envelope.responseData());
            new ResponseHeaderData().read(body, step.api().responseHeaderVersion(step.version()));
            ApiMessage response = step.api().newResponse();
            response.read(body, step.version());
            return Reply.of(response, step.version());
        } catch (UncheckedIOException e) {
            wire().close();
            wire = null;
            return Reply.DISCONNECTED;
        }
    }

    /** Reads what has committed since the last call. */
    void catchUp() {
        log.fetch(wire());
    }

    /** Waits until the controller's authorizer and caches have seen all that has been read. */
    void awaitPublished() {
        if (publishedOffset < image().offset()) {
            publishedOffset = image().offset();
            order(Remote.PUBLISH, publishedOffset);
        }
    }

    void jump(long ms) {
        order(Remote.JUMP, ms);
    }

    @Override
    public void close() {
        if (wire != null) {
            wire.close();
        }
        process.destroyForcibly().onExit().join();
        cluster.close();
    }

    private Wire wire() {
        if (wire == null) {
            wire = node.connect();
        }
        return wire;
    }

    private void order(String verb, long argument) {
        try {
            orders.write(verb + " " + argument + "\n");
            orders.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        awaitConfirmation();
    }

    private void awaitConfirmation() {
        if (confirmations.lines().noneMatch(Remote.DONE::equals)) {
            throw new AssertionError("A controller has exited. See " + output());
        }
    }

    private ProcessBuilder command(Kind kind) {
        List<String> arguments = List.of(node.settingsFile().toString());
        if (kind instanceof Kind.Kafka) {
            List<String> options = new ArrayList<>(kind.cheapJvmOptions());
            // Kafka logs a stack trace for many a refusal.
            options.add("-Dkafka.log.level=" + System.getProperty("kafka.log.level", "OFF"));
            ProcessBuilder builder = kind.command(options, RemoteKafka.class.getName(), arguments);
            String testClasses = Path.of(URI.create(Remote.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toString()))
                    .toString();
            builder.environment().merge("CLASSPATH", File.pathSeparator + testClasses, String::concat);
            return builder;
        }
        var builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString());
        builder.command().addAll(kind.cheapJvmOptions());
        builder.command().addAll(List.of("-cp", System.getProperty("java.class.path"), RemoteQuorate.class.getName()));
        builder.command().addAll(arguments);
        return builder;
    }
}
