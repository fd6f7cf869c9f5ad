package dev.quorate.node.foundation.settings;

import static dev.quorate.node.foundation.settings.TestSettings.controller;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSettingsTest {
    @Test
    void timesAreEmptyUnlessTheUserSetThem() {
        QuorumSettings quorum =
                controller("controller.quorum.fetch.timeout.ms=2000").quorum();
        assertThat(quorum.fetchTimeoutMs()).hasValue(2000);
        assertThat(quorum.electionTimeoutMs()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0.0.0.0:9093", ":9093", "[::]:9093"})
    void aWildcardListenerAdvertisesItsEntryInTheVoterList(String bind) {
        Listener listener = controller("listeners=CONTROLLER://" + bind, "controller.quorum.voters=1@one.example:19093")
                .listeners()
                .forController()
                .get(0);
        assertThat(listener.bind().isWildcard()).isTrue();
        assertThat(listener.advertised()).isEqualTo(new HostPort("one.example", 19093));
    }

    @Test
    void ipv6AddressesPrintInAFormThatParsesBack() {
        HostPort voter = controller("controller.quorum.voters=1@[fe80::1%eth0]:9093")
                .quorum()
                .voters()
                .get(1);
        assertThat(voter.host()).isEqualTo("fe80::1%eth0");
        assertThat(HostPort.parse(voter.toString(), "test")).isEqualTo(voter);
    }

    @Test
    void aCombinedNodeSplitsItsListenersAndDirectories() {
        NodeSettings settings = controller(
                "process.roles=controller, broker",
                "listeners=outside://127.0.0.1:9092,CONTROLLER://127.0.0.1:9093",
                "advertised.listeners=OUTSIDE://kafka.example:443",
                "listener.security.protocol.map=OUTSIDE:SASL_SSL,controller:ssl",
                "metadata.log.dir=",
                "log.dirs=/a, /b");
        assertThat(settings.roles()).isEqualTo(Roles.BROKER_AND_CONTROLLER);
        assertThat(settings.listeners().controllerProtocol()).isEqualTo(SecurityProtocol.SSL);
        assertThat(settings.listeners().forClients())
                .containsExactly(new Listener(
                        "OUTSIDE",
                        SecurityProtocol.SASL_SSL,
                        new HostPort("127.0.0.1", 9092),
                        new HostPort("kafka.example", 443),
                        false));
        assertThat(settings.directories().metadataDir()).isEqualTo(Path.of("/a"));
        assertThat(settings.directories().all()).containsExactly(Path.of("/a"), Path.of("/b"));
    }

    @Test
    void anObserverNeedsNoListener() {
        assertThat(controller("process.roles=observer", "node.id=7", "listeners=")
                        .listeners()
                        .all())
                .isEmpty();
    }

    @Test
    void aListenersOwnKeysWinOverTheGeneralOnes() {
        RawSettings raw = controller("ssl.client.auth=none", "listener.name.controller.ssl.client.auth=required")
                .raw();
        assertThat(raw.forListener("CONTROLLER")).containsEntry("ssl.client.auth", "required");
        assertThat(raw.forListener("OTHER")).containsEntry("ssl.client.auth", "none");
    }

    @Test
    void printingSettingsShowsNoSecret() {
        assertThat(controller("delegation.token.secret.key=hunter2", "ssl.key.password=hunter2")
                        .toString())
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            process.roles=                                       | process.roles is not set
            process.roles=observer,controller                    | Use controller, broker, observer
            node.id=                                             | node.id is not set
            node.id=one                                          | node.id cannot be 'one'
            node.id=2                                            | has only [1]
            broker.id=2                                          | Remove broker.id
            metadata.log.dir=                                    | No data directory
            log.dirs=/a,/b/../a                                  | each directory once
            listeners=127.0.0.1:9093                             | NAME://HOST:PORT
            listeners=CONTROLLER://host:65536                    | port up to 65535
            listeners=OTHER://host:1                             | Add CONTROLLER://HOST:PORT
            listeners=CONTROLLER://host:1,PLAINTEXT://host:2     | serves only those
            advertised.listeners=CONTROLLER://0.0.0.0:1          | cannot connect to a wildcard
            advertised.listeners=OTHER://host:1                  | advertised.listeners has OTHER
            listener.security.protocol.map=OTHER:SSL             | CONTROLLER has no security protocol
            listener.security.protocol.map=CONTROLLER:TLS        | NAME:PROTOCOL
            controller.listener.names=                           | controller.listener.names is not set
            controller.quorum.voters=                            | No controllers are named
            controller.quorum.voters=host:1                      | ID@HOST:PORT
            controller.quorum.voters=1@a:1,1@b:1                 | an id of its own
            process.roles=broker                                 | belongs to a controller
            delete.topic.enable=yes                              | true or false
            queued.max.request.bytes=10                          | must hold one request
            max.connections.per.ip.overrides=host                | HOST:COUNT
            super.users=admin                                    | User:NAME
            metadata.log.dirs=/x                                 | Did you mean metadata.log.dir?
            NODE_ID=1                                            | Did you mean node.id?
            super.user=User:a                                    | Did you mean super.users?
            listener.name.controller.ssl.client.auht=required    | Did you mean ssl.client.auth?
            listener.name.CONTROLLER.ssl.client.auth=required    | Did you mean listener.name.controller,
            listener.name.controler.ssl.client.auth=required     | Did you mean listener.name.controller,
            ssl.revocation.list=/x                               | does not implement it
            zookeeper.metadata.migration.enable=true             | Finish it with Kafka 3.9
            ssl.key.password=${env:PASSWORD}                     | Add it to config.providers
            """)
    void aBadSettingIsNamedWithItsRemedy(String setting, String message) {
        assertThatThrownBy(() -> controller(setting))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aMessageStaysOnOneLineWhateverTheValue() {
        assertThatThrownBy(() -> controller("node.id=1\n\u001b[2J")).hasMessageContaining("'1  [2J'");
    }
}
