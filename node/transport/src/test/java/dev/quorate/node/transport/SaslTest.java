package dev.quorate.node.transport;

import static dev.quorate.node.transport.TestNode.settingsOf;
import static dev.quorate.node.transport.TestNode.whoAmI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.catalog.credential.TokenHmac;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.SettingsException;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.transport.security.Credentials;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.security.auth.callback.Callback;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.AuthenticationContext;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.KafkaPrincipalBuilder;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.apache.kafka.common.security.plain.PlainAuthenticateCallback;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SaslTest {
    private static final String OWN = "listener.name.controller.";
    private static final String PLAIN = PlainLoginModule.class.getName() + " required ";
    private static final String SCRAM = ScramLoginModule.class.getName() + " required ";
    private static final String OAUTH = OAuthBearerLoginModule.class.getName() + " required ";
    private static final String TOKEN_KEY = "token-key";

    private final AtomicBoolean committed = new AtomicBoolean(true);
    private final MetadataImage image;

    SaslTest() throws NoSuchAlgorithmException {
        long never = Long.MAX_VALUE;
        image = MetadataImage.EMPTY.apply(List.of(
                scram("node", ScramMechanism.SCRAM_SHA_256),
                scram("alice", ScramMechanism.SCRAM_SHA_256),
                scram("node", ScramMechanism.SCRAM_SHA_512),
                new DelegationTokenRecord("live", "User:alice", "User:alice", List.of(), 0, never, never),
                new DelegationTokenRecord("expired", "User:alice", "User:alice", List.of(), 0, never, 1)));
    }

    private static UserScramCredentialRecord scram(String user, ScramMechanism mechanism)
            throws NoSuchAlgorithmException {
        ScramCredential made =
                new ScramFormatter(mechanism).generateCredential(user + "-secret", mechanism.minIterations());
        return new UserScramCredentialRecord(
                user, mechanism.type(), made.salt(), made.storedKey(), made.serverKey(), made.iterations());
    }

    private TestNode node(String... more) {
        var settings = settingsOf(
                "listener.security.protocol.map=CONTROLLER:SASL_PLAINTEXT",
                "sasl.mechanism.controller.protocol=PLAIN",
                "connection.failed.authentication.delay.ms=0",
                "delegation.token.secret.key=" + TOKEN_KEY,
                OWN + "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
                OWN + "plain.sasl.jaas.config=" + PLAIN + "username=node password=n user_node=n user_alice=a;",
                OWN + "scram-sha-256.sasl.jaas.config=" + SCRAM + "username=node password=node-secret;",
                OWN + "scram-sha-512.sasl.jaas.config=" + SCRAM + "username=node password=node-secret;",
                OWN + "oauthbearer.sasl.jaas.config=" + OAUTH + "unsecuredLoginStringClaim_sub=node;");
        settings.putAll(settingsOf(more));
        return new TestNode(settings, Credentials.of(() -> image, committed::get), router -> {});
    }

    private static Map<String, String> client(String mechanism, String jaas) {
        return settingsOf(
                "security.protocol=SASL_PLAINTEXT", "sasl.mechanism=" + mechanism, "sasl.jaas.config=" + jaas + ";");
    }

    private static Map<String, String> scramClient(String user, String password) {
        return client("SCRAM-SHA-256", SCRAM + "username=" + user + " password=" + password);
    }

    private static Map<String, String> tokenClient(String id, String key) {
        return scramClient(
                id, '"' + Base64.getEncoder().encodeToString(new TokenHmac(key).of(id)) + "\" tokenauth=true");
    }

    private static SaslAuthenticateResponseData logIn(RawClient client, String user, String password)
            throws IOException {
        assertThat(client.call(Apis.SASL_HANDSHAKE, new SaslHandshakeRequestData().setMechanism("PLAIN"))
                        .errorCode())
                .isZero();
        return client.call(
                Apis.SASL_AUTHENTICATE, new SaslAuthenticateRequestData().setAuthBytes(plainToken(user, password)));
    }

    private static byte[] plainToken(String user, String password) {
        return ("\0" + user + "\0" + password).getBytes(StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"})
    void nodesLogInToEachOther(String mechanism) {
        try (var node = node("sasl.mechanism.controller.protocol=" + mechanism)) {
            assertThat(whoAmI(node.connectToSelf())).isEqualTo("User:node");
        }
    }

    @Test
    void clientsNeedTheRightCredentials() {
        try (var node = node()) {
            assertThat(node.whoIs(client("PLAIN", PLAIN + "username=alice password=a")))
                    .isEqualTo("User:alice");
            assertThat(node.whoIs(scramClient("alice", "alice-secret"))).isEqualTo("User:alice");
            assertThat(node.whoIs(tokenClient("live", TOKEN_KEY))).isEqualTo("User:alice by token");
            for (var wrong : List.of(
                    client("PLAIN", PLAIN + "username=alice password=hunter2"),
                    client("SCRAM-SHA-512", SCRAM + "username=alice password=alice-secret"),
                    scramClient("alice", "hunter2"),
                    scramClient("nobody", "hunter2"),
                    tokenClient("live", "another key"),
                    tokenClient("expired", TOKEN_KEY),
                    tokenClient("unknown", TOKEN_KEY))) {
                assertThat(node.whoIs(wrong)).contains("AUTHENTICATION_FAILED").doesNotContain("hunter2");
            }
        }
    }

    @Test
    void aMechanismThatIsNotEnabledIsRefusedWithThoseThatAre() {
        try (var node = node(OWN + "sasl.enabled.mechanisms=PLAIN")) {
            assertThat(node.whoIs(scramClient("alice", "alice-secret"))).contains("AUTHENTICATION_FAILED", "[PLAIN]");
        }
    }

    @Test
    void untilMetadataIsCommittedOnlySuperUsersLogInFromIt() {
        committed.set(false);
        try (var node = node("authorizer.class.name=" + AuthorizerSettings.STANDARD, "super.users=User:node")) {
            assertThat(node.whoIs(scramClient("node", "node-secret"))).isEqualTo("User:node");
            assertThat(node.whoIs(scramClient("alice", "alice-secret"))).contains("RESET");
            committed.set(true);
            assertThat(node.whoIs(scramClient("alice", "alice-secret"))).isEqualTo("User:alice");
        }
    }

    @Test
    void beforeALoginOnlyApiVersionsIsServed() throws IOException {
        try (var node = node();
                var early = node.raw();
                var midway = node.raw();
                var failed = node.raw();
                var large = node.raw()) {
            assertThat(early.call(
                                    Apis.API_VERSIONS,
                                    new ApiVersionsRequestData()
                                            .setClientSoftwareName("a")
                                            .setClientSoftwareVersion("1"))
                            .apiKeys())
                    .isNotEmpty();
            assertThat(early.send(Apis.DESCRIBE_CLUSTER, new DescribeClusterRequestData())
                            .awaitClose())
                    .isZero();

            midway.call(Apis.SASL_HANDSHAKE, new SaslHandshakeRequestData().setMechanism("PLAIN"));
            assertThat(midway.send(Apis.DESCRIBE_CLUSTER, new DescribeClusterRequestData())
                            .awaitClose())
                    .isZero();

            assertThat(logIn(failed, "alice", "wrong").errorCode()).isEqualTo(Errors.SASL_AUTHENTICATION_FAILED.code());
            assertThat(failed.awaitClose()).isZero();

            assertThat(large.announce(200_000).awaitClose()).isZero();
        }
    }

    @Test
    void aConnectionThatDoesNotLogInIsClosed() throws IOException {
        try (var node = node("socket.connection.setup.timeout.ms=50");
                var silent = node.raw()) {
            assertThat(silent.awaitClose()).isZero();
        }
    }

    @Test
    void takesBareTokensAfterTheOldestHandshake() throws IOException {
        try (var node = node();
                var client = node.raw()) {
            client.write(RawClient.withLength(Frames.request(
                            Apis.SASL_HANDSHAKE,
                            (short) 0,
                            1,
                            "",
                            new SaslHandshakeRequestData().setMechanism("PLAIN"))))
                    .receive();
            assertThat(client.write(RawClient.withLength(ByteBuffer.wrap(plainToken("alice", "a"))))
                            .receive()
                            .remaining())
                    .isZero();
            assertThat(client.call(Apis.DESCRIBE_CLUSTER, new DescribeClusterRequestData())
                            .clusterId())
                    .isEqualTo("User:alice");
        }
    }

    @Test
    void aLoginExpiresUnlessItsOwnerRenewsIt() throws Exception {
        try (var node = node(OWN + "plain.connections.max.reauth.ms=1000");
                var lapsed = node.raw();
                var impostor = node.raw()) {
            Connection renewing = node.connectToSelf();
            assertThat(whoAmI(renewing)).isEqualTo("User:node");
            assertThat(logIn(lapsed, "alice", "a").sessionLifetimeMs()).isEqualTo(1000);
            assertThat(logIn(impostor, "alice", "a").errorCode()).isZero();
            assertThat(logIn(impostor, "node", "n").errorCode()).isEqualTo(Errors.SASL_AUTHENTICATION_FAILED.code());
            Thread.sleep(1010);
            assertThat(lapsed.send(Apis.DESCRIBE_CLUSTER, new DescribeClusterRequestData())
                            .awaitClose())
                    .isZero();
            assertThat(whoAmI(renewing)).isEqualTo("User:node");
        }
    }

    /** Lets everyone in, once the test allows it. */
    public static final class SlowCallbacks implements AuthenticateCallbackHandler {
        static final CompletableFuture<Void> ENTERED = new CompletableFuture<>();
        static final CompletableFuture<Void> RELEASED = new CompletableFuture<>();

        @Override
        public void handle(Callback[] callbacks) {
            ENTERED.complete(null);
            RELEASED.join();
            ((PlainAuthenticateCallback) callbacks[1]).authenticated(true);
        }

        @Override
        public void configure(Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> jaas) {}

        @Override
        public void close() {}
    }

    @Test
    void aSlowCallbackHandlerHoldsUpOnlyItsOwnLogin() {
        try (var node = node(OWN + "plain.sasl.server.callback.handler.class=" + SlowCallbacks.class.getName())) {
            var slow = CompletableFuture.supplyAsync(
                    () -> node.whoIs(client("PLAIN", PLAIN + "username=guest password=any")));
            SlowCallbacks.ENTERED.join();
            assertThat(node.whoIs(scramClient("alice", "alice-secret"))).isEqualTo("User:alice");
            SlowCallbacks.RELEASED.complete(null);
            assertThat(slow.join()).isEqualTo("User:guest");
        }
    }

    /** Names peers after their listener, and writes only the name into Envelopes. */
    public static final class ByListener implements KafkaPrincipalBuilder {
        @Override
        public KafkaPrincipal build(AuthenticationContext context) {
            return new KafkaPrincipal("Via", context.listenerName() + "/" + context.securityProtocol());
        }

        @Override
        public byte[] serialize(KafkaPrincipal principal) {
            return principal.getName().getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public KafkaPrincipal deserialize(byte[] bytes) {
            return new KafkaPrincipal("Via", new String(bytes, StandardCharsets.UTF_8));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PLAINTEXT", "SASL_PLAINTEXT"})
    void aPrincipalBuilderNamesPeersAndWritesEnvelopes(String protocol) {
        try (var node = node(
                "principal.builder.class=" + ByListener.class.getName(),
                "listener.security.protocol.map=CONTROLLER:" + protocol)) {
            assertThat(whoAmI(node.connectToSelf())).isEqualTo("Via:CONTROLLER/" + protocol);
            assertThat(node.network.principalSerde("CONTROLLER").deserialize(new byte[] {'x'}))
                    .hasToString("Via:x");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                OWN + "plain.sasl.jaas.config=Module required password=two hunter2;",
                OWN + "plain.sasl.jaas.config=no.such.Module required password=hunter2;",
                OWN + "plain.sasl.server.callback.handler.class=no.such.Handler",
                OWN + "plain.sasl.server.callback.handler.class=java.lang.String",
                "sasl.server.callback.handler.class=org.apache.kafka.common.security.plain.internals.PlainServerCallbackHandler",
                OWN + "sasl.enabled.mechanisms=SCRAM-SHA-256",
                OWN + "sasl.enabled.mechanisms=PLAIN,GSSAPI"
            })
    void aBadSettingStopsTheStartWithoutShowingSecrets(String setting) {
        assertThatThrownBy(() -> node(setting).close())
                .isInstanceOf(SettingsException.class)
                .hasMessageNotContaining("hunter2");
    }
}
