package dev.quorate.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quorate.embedded.EmbeddedCluster;
import dev.quorate.observer.ClusterObserver;
import dev.quorate.observer.ObserverBuilder;
import dev.quorate.observer.ObserverException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An observer of a controller that demands TLS and a password. */
@Timeout(120)
class SecuredTest {
    private static final String STORE_PASSWORD = "changeit";
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";

    private static String store;

    @AutoClose
    private static EmbeddedCluster cluster;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        store = directory.resolve("controller.p12").toString();
        var keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        keytool.command().addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=controller"));
        keytool.command().addAll(List.of("-ext", "san=ip:127.0.0.1,ip:::1"));
        keytool.command().addAll(List.of("-keystore", store, "-storepass", STORE_PASSWORD));
        assertEquals(0, keytool.start().waitFor());
        cluster = EmbeddedCluster.builder()
                .brokers(0)
                .set("listener.security.protocol.map", "CONTROLLER:SASL_SSL")
                .set("ssl.keystore.location", store)
                .set("ssl.keystore.password", STORE_PASSWORD)
                .set("ssl.truststore.location", store)
                .set("ssl.truststore.password", STORE_PASSWORD)
                .set("sasl.enabled.mechanisms", "PLAIN")
                .set("sasl.mechanism.controller.protocol", "PLAIN")
                .set(
                        "listener.name.controller.plain.sasl.jaas.config",
                        LOGIN + " username=app password=secret user_app=secret;")
                .start();
    }

    @Test
    void readsOverTls() {
        try (ClusterObserver observer = trusting("secret").open()) {
            assertTrue(observer.sync().featureLevel("metadata.version") > 0);
        }
    }

    @Test
    void isRefusedWithAnotherPassword() {
        String failure =
                assertThrows(ObserverException.class, trusting("wrong")::open).getMessage();

        assertTrue(failure.contains("Invalid username or password"), failure);
    }

    @Test
    void refusesACertificateThatItDoesNotTrust() {
        String failure =
                assertThrows(ObserverException.class, loggingIn("secret")::open).getMessage();

        assertTrue(failure.contains("TLS"), failure);
    }

    private static ObserverBuilder trusting(String password) {
        return loggingIn(password).set("ssl.truststore.location", store).set("ssl.truststore.password", STORE_PASSWORD);
    }

    private static ObserverBuilder loggingIn(String password) {
        return ClusterObserver.builder(cluster.bootstrapControllers())
                .set("security.protocol", "SASL_SSL")
                .set("sasl.mechanism", "PLAIN")
                .set("sasl.jaas.config", LOGIN + " username=app password=" + password + ";");
    }
}
