package dev.quorate.system.security;

import dev.quorate.node.transport.TestAuthority;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** Everyone is known by a certificate's common name. */
final class MutualTls implements Scheme {
    private final TestAuthority authority = new TestAuthority("authority");

    MutualTls() throws GeneralSecurityException {}

    @Override
    public SecurityProtocol protocol() {
        return SecurityProtocol.SSL;
    }

    @Override
    public Map<String, String> nodeSettings(String listenerPrefix, Path directory) throws Exception {
        Map<String, String> settings = new HashMap<>();
        clientSettings("node", directory).forEach((key, value) -> settings.put(listenerPrefix + key, value));
        settings.put("ssl.client.auth", "required");
        settings.put("ssl.principal.mapping.rules", "RULE:^CN=(.*),O=Test$/$1/");
        return settings;
    }

    @Override
    public Map<String, String> clientSettings(String user, Path directory) throws Exception {
        TestAuthority issuer = user.equals("stranger") ? new TestAuthority("authority") : authority;
        return authority.storeSettings(issuer.issue("CN=" + user + ",O=Test"), directory, "JKS");
    }
}
