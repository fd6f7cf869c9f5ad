package dev.quorate.node.transport;

import static dev.quorate.node.transport.TestNode.settingsOf;
import static dev.quorate.node.transport.TestNode.whoAmI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.foundation.settings.SettingsException;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Access;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.transport.security.Credentials;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLEngine;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.message.VoteRequestData;
import org.apache.kafka.common.security.auth.SslEngineFactory;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
    private static final String OWN = "listener.name.controller.";
    private static TestAuthority authority;

    @TempDir
    Path directory;

    @BeforeAll
    static void makeAuthority() throws GeneralSecurityException {
        authority = new TestAuthority("authority");
    }

    private Map<String, String> server(TestAuthority.Issued own, String type, String... more) throws Exception {
        var settings = settingsOf(
                "listener.security.protocol.map=CONTROLLER:SSL",
                "ssl.client.auth=required",
                "ssl.keystore.location=overridden");
        authority.storeSettings(own, directory, type).forEach((key, value) -> settings.put(OWN + key, value));
        settings.putAll(settingsOf(more));
        return settings;
    }

    private static Map<String, String> client(TestAuthority.Issued own, String... more) throws Exception {
        var settings = settingsOf(
                "security.protocol=SSL",
                "ssl.truststore.type=PEM",
                "ssl.truststore.certificates=" + authority.certificatePem());
        if (own != null) {
            settings.putAll(settingsOf(
                    "ssl.keystore.type=PEM",
                    "ssl.keystore.key=" + own.keyPem(),
                    "ssl.keystore.certificate.chain=" + own.certificatePem()));
        }
        settings.putAll(settingsOf(more));
        return settings;
    }

    @ParameterizedTest
    @ValueSource(strings = {"JKS", "PKCS12", "PEM"})
    void nodesKnowEachOtherByTheirCertificates(String type) throws Exception {
        try (var node = new TestNode(server(authority.issue("CN=one,O=Acme"), type))) {
            assertThat(whoAmI(node.connectToSelf())).isEqualTo("User:CN=one,O=Acme");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void carriesLargeFrames(String protocol) throws Exception {
        try (var node = new TestNode(server(authority.issue("CN=one"), "PEM", "ssl.enabled.protocols=" + protocol))) {
            var request = TestNode.envelope(2 << 20);
            var outcome = TestNode.send(node.connectToSelf(), Apis.ENVELOPE, request, TestNode.PATIENCE_MS)
                    .join();
            assertThat(((Outcome.Answered<EnvelopeResponseData>) outcome)
                            .response()
                            .responseData())
                    .isEqualTo(request.requestData());
        }
    }

    @Test
    void mapsNamesAndRefusesStrangers() throws Exception {
        try (var node = new TestNode(server(
                authority.issue("CN=one"), "PEM", OWN + "ssl.principal.mapping.rules=RULE:^CN=(.*),O=Acme$/$1/L"))) {
            assertThat(node.whoIs(client(authority.issue("CN=Alice,O=Acme")))).isEqualTo("User:alice");
            assertThat(node.whoIs(client(authority.issue("CN=no rule")))).startsWith("Failed");
            assertThat(node.whoIs(client(new TestAuthority("authority").issue("CN=Alice,O=Acme"))))
                    .startsWith("Failed");
            assertThat(node.whoIs(client(null))).startsWith("Failed");
            assertThat(node.whoIs(Map.of())).contains("Failed", "security protocol");
        }
    }

    @Test
    void aClientWithoutACertificateIsAnonymousWhereNoneIsRequired() throws Exception {
        try (var node = new TestNode(server(authority.issue("CN=one"), "PEM", OWN + "ssl.client.auth=requested"))) {
            assertThat(node.whoIs(client(null))).isEqualTo("User:ANONYMOUS");
        }
    }

    @Test
    void checksTheHostNameUnlessToldNotTo() throws Exception {
        try (var node = new TestNode(server(authority.issueForHost("CN=one", "elsewhere.test"), "PEM"))) {
            var alice = authority.issue("CN=alice");
            assertThat(whoAmI(node.connectToSelf())).contains("AUTHENTICATION_FAILED", "localhost");
            assertThat(node.whoIs(client(alice))).contains("AUTHENTICATION_FAILED");
            assertThat(node.whoIs(client(alice, "ssl.endpoint.identification.algorithm=")))
                    .isEqualTo("User:CN=alice");
        }
    }

    @Test
    void checksTheNameAndNotTheAddressThatWasChosenForIt() throws Exception {
        try (var node = new TestNode(server(authority.issueForHost("CN=one", "service.test"), "PEM"))) {
            assertThat(whoAmI(node.network.connect("service.test", "127.0.0.1", node.port)))
                    .isEqualTo("User:CN=one");
            assertThat(whoAmI(node.network.connect("other.test", "127.0.0.1", node.port)))
                    .contains("AUTHENTICATION_FAILED");
        }
    }

    @Test
    void newConnectionsInBothDirectionsUseRenewedStores() throws Exception {
        try (var node = new TestNode(server(authority.issue("CN=old"), "PEM"))) {
            Connection established = node.connectToSelf();
            assertThat(whoAmI(established)).isEqualTo("User:CN=old");

            var successor = new TestAuthority("successor");
            successor.storeSettings(successor.issue("CN=new"), directory, "PEM");
            Files.setLastModifiedTime(directory.resolve("keystore"), FileTime.fromMillis(1000));
            assertThat(whoAmI(node.connectToSelf())).isEqualTo("User:CN=new");
            assertThat(whoAmI(established)).isEqualTo("User:CN=old");

            Files.writeString(directory.resolve("keystore"), "half written");
            assertThat(whoAmI(node.connectToSelf())).isEqualTo("User:CN=new");
        }
    }

    @Test
    void takesAKeyStoreNamedInTheClustersConfigs() throws Exception {
        var image = new AtomicReference<>(MetadataImage.EMPTY);
        try (var node = new TestNode(
                server(authority.issue("CN=old"), "PEM"), Credentials.of(image::get, () -> true), router -> {})) {
            Path moved = authority.issue("CN=moved").writeKeyStore(directory.resolve("moved"), "PEM");
            image.set(MetadataImage.EMPTY.apply(
                    new ConfigRecord(ConfigRecord.BROKER, "1", OWN + "ssl.keystore.location", moved.toString())));
            assertThat(whoAmI(node.connectToSelf())).isEqualTo("User:CN=moved");
        }
    }

    @Test
    void resolvesReferencesInTheClustersConfigsThroughTheFilesProviders() throws Exception {
        var image = new AtomicReference<>(MetadataImage.EMPTY);
        var settings = server(
                authority.issue("CN=old"),
                "PEM",
                "config.providers=file",
                "config.providers.file.class=" + FileConfigProvider.class.getName());
        try (var node = new TestNode(settings, Credentials.of(image::get, () -> true), router -> {})) {
            Path moved = authority.issue("CN=moved").writeKeyStore(directory.resolve("moved"), "PEM");
            Path secrets = Files.writeString(directory.resolve("secrets"), "store=" + moved);
            image.set(MetadataImage.EMPTY.apply(new ConfigRecord(
                    ConfigRecord.BROKER, "1", OWN + "ssl.keystore.location", "${file:" + secrets + ":store}")));
            assertThat(whoAmI(node.connectToSelf())).isEqualTo("User:CN=moved");

            Files.writeString(
                    secrets, "store=" + authority.issue("CN=next").writeKeyStore(directory.resolve("next"), "PEM"));
            Files.setLastModifiedTime(moved, FileTime.fromMillis(1000));
            assertThat(whoAmI(node.connectToSelf())).isEqualTo("User:CN=next");

            image.set(MetadataImage.EMPTY.apply(
                    new ConfigRecord(ConfigRecord.BROKER, "1", OWN + "ssl.keystore.location", "${env:STORE}")));
            assertThat(whoAmI(node.connectToSelf())).isEqualTo("User:CN=next");
        }
    }

    /** Keeps each connection waiting for its engine, as loading a renewed store would. */
    public static final class SlowEngines implements SslEngineFactory {
        static final Semaphore TURNS = new Semaphore(0);

        private final SslEngineFactory real = new DefaultSslEngineFactory();

        @Override
        public SSLEngine createServerSslEngine(String host, int port) {
            if (port != 0) {
                TURNS.acquireUninterruptibly();
            }
            return real.createServerSslEngine(host, port);
        }

        @Override
        public SSLEngine createClientSslEngine(String host, int port, String nameCheck) {
            return real.createClientSslEngine(host, port, nameCheck);
        }

        @Override
        public void configure(Map<String, ?> settings) {
            real.configure(settings);
        }

        @Override
        public boolean shouldBeRebuilt(Map<String, Object> settings) {
            return false;
        }

        @Override
        public Set<String> reconfigurableConfigs() {
            return Set.of();
        }

        @Override
        public KeyStore keystore() {
            return real.keystore();
        }

        @Override
        public KeyStore truststore() {
            return real.truststore();
        }

        @Override
        public void close() {}
    }

    @Test
    void aPlainRequestIsNotServedEvenIfItsSenderHangsUpBeforeTlsBegins() throws Exception {
        var served = new CopyOnWriteArrayList<Caller>();
        var settings =
                server(authority.issue("CN=one"), "PEM", "ssl.engine.factory.class=" + SlowEngines.class.getName());
        try (var node = new TestNode(
                        settings,
                        TestNode.NO_CREDENTIALS,
                        router -> router.serve(Apis.VOTE, Access.ANYONE, call -> served.add(call.caller())));
                var plain = node.raw()) {
            plain.send(Apis.VOTE, new VoteRequestData()).endOutput();
            // A transport that does not read a socket while reading is paused notices nothing until it has an engine.
            SlowEngines.TURNS.release(Transport.fastest() == Transport.EPOLL ? 0 : 1);
            plain.awaitClose();
            SlowEngines.TURNS.release(2);

            assertThat(node.whoIs(client(authority.issue("CN=alice")))).isEqualTo("User:CN=alice");
            assertThat(served).isEmpty();
        }
    }

    @Test
    void badSettingsStopTheStartWithoutShowingSecrets() throws Exception {
        var wrongPassword = server(authority.issue("CN=one"), "JKS", OWN + "ssl.keystore.password=hunter2");
        assertThatThrownBy(() -> new TestNode(wrongPassword))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("ssl.keystore")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> new TestNode("listener.security.protocol.map=CONTROLLER:SSL"))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("no certificate");
        for (String bad : List.of(
                "ssl.client.auth=requierd",
                "ssl.cipher.suites=ROT13",
                "ssl.principal.mapping.rules=RULE",
                "ssl.engine.factory.class=no.Such",
                "principal.builder.class=java.lang.String")) {
            var settings = server(authority.issue("CN=one"), "PEM", bad);
            assertThatThrownBy(() -> new TestNode(settings).close(), bad).isInstanceOf(SettingsException.class);
        }
    }
}
