package dev.quorate.system.security;

import dev.quorate.node.transport.TestAuthority;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** PLAIN or SCRAM, with or without TLS. */
final class Passwords implements Scheme {
    private final SecurityProtocol protocol;
    private final String mechanism;
    private final List<String> users = new ArrayList<>(List.of("node", "admin", "guest"));
    private final TestAuthority authority = new TestAuthority("authority");

    Passwords(SecurityProtocol protocol, String mechanism, String... moreUsers) throws GeneralSecurityException {
        this.protocol = protocol;
        this.mechanism = mechanism;
        users.addAll(List.of(moreUsers));
    }

    static Map<String, String> saslOfNode(String listenerPrefix, String mechanism, String jaas) {
        return new HashMap<>(Map.of(
                "sasl.enabled.mechanisms",
                mechanism,
                "sasl.mechanism.controller.protocol",
                mechanism,
                "sasl.mechanism.inter.broker.protocol",
                mechanism,
                listenerPrefix + mechanism.toLowerCase(Locale.ROOT) + ".sasl.jaas.config",
                jaas));
    }

    @Override
    public SecurityProtocol protocol() {
        return protocol;
    }

    @Override
    public Map<String, String> nodeSettings(String listenerPrefix, Path directory) throws Exception {
        var jaas = new StringBuilder(login("node", Scheme.passwordOf("node")));
        if (mechanism.equals("PLAIN")) {
            users.forEach(user -> jaas.append(" user_" + user + "=\"" + Scheme.passwordOf(user) + "\""));
        }
        Map<String, String> settings = saslOfNode(listenerPrefix, mechanism, jaas + ";");
        if (protocol == SecurityProtocol.SASL_SSL) {
            settings.putAll(authority.storeSettings(authority.issue("CN=node"), directory, "PEM"));
        }
        return settings;
    }

    @Override
    public Map<String, String> clientSettings(String user, Path directory) throws Exception {
        return Map.of(
                "sasl.mechanism",
                mechanism,
                "sasl.jaas.config",
                login(user, Scheme.passwordOf(user)) + ";",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.certificates",
                authority.certificatePem());
    }

    /** A JAAS entry, without its closing semicolon. */
    String login(String user, String password) {
        Class<?> module = mechanism.equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class;
        return module.getName() + " required username=\"" + user + "\" password=\"" + password + "\"";
    }

    @Override
    public List<String> formatArguments() {
        return users.stream()
                .filter(user -> !mechanism.equals("PLAIN"))
                .map(user ->
                        "--add-scram=" + mechanism + "=[name=" + user + ",password=" + Scheme.passwordOf(user) + "]")
                .toList();
    }
}
