package dev.quorate.system.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.internals.BrokerSecurityConfigs;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler;

/** OAUTHBEARER, with an issuer of signed tokens on loopback. It signs the stranger's with a key that it does not publish. */
final class TokenIssuer implements Scheme {
    private static final String JAAS = OAuthBearerLoginModule.class.getName() + " required;";

    private final KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    private final KeyPair forgedKeys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final String url = "http://127.0.0.1:" + server.getAddress().getPort();

    TokenIssuer() throws IOException, GeneralSecurityException {
        var key = (RSAPublicKey) keys.getPublic();
        String published = """
                {"keys":[{"kty":"RSA","kid":"1","alg":"RS256","n":"%s","e":"%s"}]}""".formatted(
                        encode(key.getModulus().toByteArray()),
                        encode(key.getPublicExponent().toByteArray()));
        server.createContext("/keys", exchange -> reply(exchange, published));
        server.createContext("/token", this::issue);
        server.start();
    }

    private void issue(HttpExchange exchange) throws IOException {
        String basic = exchange.getRequestHeaders().getFirst("Authorization").substring("Basic ".length());
        String user = new String(Base64.getDecoder().decode(basic), UTF_8).split(":", -1)[0];
        long now = Instant.now().getEpochSecond();
        String claims = """
                {"sub":"%s","aud":"quorate","iss":"%s","iat":%d,"exp":%d}""".formatted(user, url, now, now + 3600);
        String signed =
                encode("{\"alg\":\"RS256\",\"kid\":\"1\"}".getBytes(UTF_8)) + "." + encode(claims.getBytes(UTF_8));
        try {
            Signature signer = Signature.getInstance("SHA256withRSA");
            signer.initSign((user.equals("stranger") ? forgedKeys : keys).getPrivate());
            signer.update(signed.getBytes(UTF_8));
            reply(exchange, "{\"access_token\":\"" + signed + "." + encode(signer.sign()) + "\"}");
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private static void reply(HttpExchange exchange, String json) throws IOException {
        try (exchange) {
            byte[] body = json.getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private Map<String, String> credentialsOf(String user) {
        return Map.of(
                "sasl.oauthbearer.client.credentials.client.id",
                user,
                "sasl.oauthbearer.client.credentials.client.secret",
                Scheme.passwordOf(user),
                "sasl.oauthbearer.token.endpoint.url",
                url + "/token");
    }

    @Override
    public SecurityProtocol protocol() {
        return SecurityProtocol.SASL_PLAINTEXT;
    }

    @Override
    public Map<String, String> nodeSettings(String listenerPrefix, Path directory) {
        Map<String, String> settings = Passwords.saslOfNode(listenerPrefix, "OAUTHBEARER", JAAS);
        settings.putAll(credentialsOf("node"));
        String prefix = listenerPrefix + "oauthbearer.";
        settings.put(prefix + "sasl.login.callback.handler.class", OAuthBearerLoginCallbackHandler.class.getName());
        settings.put(
                prefix + "sasl.server.callback.handler.class", OAuthBearerValidatorCallbackHandler.class.getName());

        settings.put("sasl.oauthbearer.jwks.endpoint.url", url + "/keys");
        settings.put("sasl.oauthbearer.expected.audience", "quorate");
        settings.put("sasl.oauthbearer.expected.issuer", url);
        return settings;
    }

    @Override
    public Map<String, String> clientSettings(String user, Path directory) {
        var settings = new HashMap<>(credentialsOf(user));
        settings.put("sasl.mechanism", "OAUTHBEARER");
        settings.put("sasl.jaas.config", JAAS);
        settings.put("sasl.login.callback.handler.class", OAuthBearerLoginCallbackHandler.class.getName());
        return settings;
    }

    @Override
    public Map<String, String> systemProperties() {
        return Map.of(BrokerSecurityConfigs.ALLOWED_SASL_OAUTHBEARER_URLS_CONFIG, url + "/token," + url + "/keys");
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
