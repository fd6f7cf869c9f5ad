package dev.quorate.benchmarks.wide;

import dev.quorate.harness.Checkout;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Processes;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * A second listener on each controller, with mutual TLS, which the voters and the timed client use. The harness and its
 * stand-in brokers keep the plaintext one.
 */
final class Tls {
    static final String NODE = "User:CN=node";
    static final String CLIENT = "User:CN=client";

    private static final String PASSWORD = "benchmark";

    private final Path directory;
    private final Map<Integer, Integer> ports = Map.of(1, Ports.next(), 2, Ports.next(), 3, Ports.next());
    private final KeyStore trusted = KeyStore.getInstance("PKCS12");
    private final KeyStore client;

    Tls() throws IOException, GeneralSecurityException {
        directory = Files.createTempDirectory(
                Files.createDirectories(Checkout.home().resolve("benchmarks/target")), "tls-");
        trusted.load(null, null);
        issue("node");
        client = issue("client");
        try (var file = Files.newOutputStream(directory.resolve("trusted"))) {
            trusted.store(file, PASSWORD.toCharArray());
        }
    }

    void configure(ClusterNode node) {
        String voters = ports.entrySet().stream()
                .map(voter -> voter.getKey() + "@" + node.host() + ":" + voter.getValue())
                .collect(Collectors.joining(","));
        node.set("listeners", "SECURE://" + node.host() + ":" + portOf(node) + ",CONTROLLER://" + node.address())
                .set("controller.listener.names", "SECURE,CONTROLLER")
                .set("listener.security.protocol.map", "SECURE:SSL,CONTROLLER:PLAINTEXT")
                .set("controller.quorum.voters", voters)
                .set("ssl.client.auth", "required");
        Map.of("ssl.keystore.", "node", "ssl.truststore.", "trusted")
                .forEach((store, file) -> node.set(store + "location", directory.resolve(file))
                        .set(store + "type", "PKCS12")
                        .set(store + "password", PASSWORD));
    }

    Socket connect(ClusterNode node) throws IOException, GeneralSecurityException {
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(client, PASSWORD.toCharArray());
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context.getSocketFactory().createSocket(node.host(), portOf(node));
    }

    private int portOf(ClusterNode node) {
        return Objects.requireNonNull(ports.get(node.id()));
    }

    /** Writes a self-signed key store of this name, and trusts it. */
    private KeyStore issue(String name) throws IOException, GeneralSecurityException {
        Path file = directory.resolve(name);
        var keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        keytool.command().addAll(List.of("-genkeypair", "-keyalg", "EC", "-alias", name, "-dname", "CN=" + name));
        keytool.command()
                .addAll(List.of("-ext", "san=ip:127.0.0.1", "-keystore", file.toString(), "-storepass", PASSWORD));
        Processes.run(keytool).successfulOutput();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        trusted.setCertificateEntry(name, store.getCertificate(name));
        return store;
    }
}
