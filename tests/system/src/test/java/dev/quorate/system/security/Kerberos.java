package dev.quorate.system.security;

import dev.quorate.harness.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/** GSSAPI, with a key distribution centre on loopback. */
final class Kerberos implements Scheme {
    private static final String REALM = "QUORATE.TEST";

    private final SimpleKdcServer kdc = new SimpleKdcServer();
    private final Path directory;

    Kerberos(Path directory) throws KrbException, IOException {
        this.directory = directory;
        kdc.setWorkDir(directory.toFile());
        kdc.setKdcHost("127.0.0.1");
        kdc.setKdcRealm(REALM);
        kdc.setAllowUdp(false);
        kdc.setKdcTcpPort(Ports.next());
        kdc.init();
        kdc.start();
        for (String user : List.of("node", "admin", "guest", "stranger")) {
            kdc.createAndExportPrincipals(keytabOf(user).toFile(), principalOf(user));
        }
        Files.writeString(directory.resolve("client.conf"), """
                [libdefaults]
                default_realm = %1$s
                udp_preference_limit = 1
                dns_lookup_kdc = false
                [realms]
                %1$s = {
                  kdc = 127.0.0.1:%2$d
                }
                """.formatted(REALM, kdc.getKdcTcpPort()));
    }

    /** The stranger has a ticket, but from an instance that no rule maps to a name. */
    private static String principalOf(String user) {
        return user + (user.equals("node") || user.equals("stranger") ? "/localhost" : "") + "@" + REALM;
    }

    private Path keytabOf(String user) {
        return directory.resolve(user + ".keytab");
    }

    private String login(String user) {
        return "com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true storeKey=true refreshKrb5Config=true"
                + " keyTab=\"" + keytabOf(user) + "\" principal=\"" + principalOf(user) + "\";";
    }

    @Override
    public SecurityProtocol protocol() {
        return SecurityProtocol.SASL_PLAINTEXT;
    }

    @Override
    public Map<String, String> nodeSettings(String listenerPrefix, Path nodeDirectory) {
        Map<String, String> settings = Passwords.saslOfNode(listenerPrefix, "GSSAPI", login("node"));
        settings.put("sasl.kerberos.service.name", "node");
        settings.put("sasl.kerberos.principal.to.local.rules", "RULE:[2:$1](node),RULE:[1:$1]");
        return settings;
    }

    @Override
    public Map<String, String> clientSettings(String user, Path clientDirectory) {
        return Map.of(
                "sasl.mechanism", "GSSAPI", "sasl.kerberos.service.name", "node", "sasl.jaas.config", login(user));
    }

    @Override
    public Map<String, String> systemProperties() {
        return Map.of(
                "java.security.krb5.conf", directory.resolve("client.conf").toString());
    }

    @Override
    public void close() {
        try {
            kdc.stop();
        } catch (KrbException e) {
            throw new IllegalStateException(e);
        }
    }
}
