package dev.quorate.system.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stock Kafka's brokers, controllers and tools, with Quorate's controllers, under each way of logging in. */
class StockPeersIT {
    @Test
    void stockBrokersAndToolsUseMutualTls() throws Exception {
        checkStockBrokerAndTools(new MutualTls());
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"SASL_SSL,PLAIN", "SASL_PLAINTEXT,SCRAM-SHA-256", "SASL_SSL,SCRAM-SHA-512"})
    void stockBrokersAndToolsUsePasswords(SecurityProtocol protocol, String mechanism) throws Exception {
        checkStockBrokerAndTools(new Passwords(protocol, mechanism));
    }

    @Tag("long")
    @Test
    void stockBrokersAndToolsUseKerberos(@TempDir Path directory) throws Exception {
        checkStockBrokerAndTools(new Kerberos(directory));
    }

    @Tag("long")
    @Test
    void stockBrokersAndToolsUseSignedTokens() throws Exception {
        checkStockBrokerAndTools(new TokenIssuer());
    }

    /** Two voters commit only if each can log in to the other. */
    private static void checkStockBrokerAndTools(Scheme scheme) throws Exception {
        var plan = Cluster.builder().controllers(2, Kind.QUORATE).brokers(1, Kind.KAFKA);
        try (var secured = new SecuredCluster(plan, scheme)) {
            secured.start();
            Admin admin = secured.adminThroughBrokers(secured.settingsOf("admin"));
            admin.createTopics(List.of(new NewTopic("orders", 1, (short) 1)))
                    .all()
                    .get();
            Await.that("the broker has the topic")
                    .until(() -> admin.listTopics().names().get().contains("orders"));

            Admin guest = secured.adminThroughBrokers(secured.settingsOf("guest"));
            assertThatThrownBy(() -> guest.deleteTopics(List.of("orders")).all().get())
                    .hasCauseInstanceOf(TopicAuthorizationException.class);
            Await.that("the denial is logged")
                    .until(() -> secured.cluster.controllers().stream()
                            .anyMatch(node -> node.log().contains("User:guest")));

            for (Kind kind : List.of(Kind.KAFKA, Kind.QUORATE)) {
                assertThat(secured.quorumTool(kind, "admin", "describe", "--status")
                                .successfulOutput())
                        .contains(secured.cluster.id());
            }
            var stranger = secured.connect(secured.cluster.node(1), secured.settingsOf("stranger"));
            assertThat(SecuredCluster.call(stranger, Apis.DESCRIBE_QUORUM, version -> Requests.describeQuorum()))
                    .isInstanceOf(Outcome.Failed.class);
        }
    }

    @Tag("long")
    @Test
    void aMixedQuorumUsesMutualTls() throws Exception {
        checkMixedQuorum(new MutualTls());
    }

    @Tag("long")
    @Test
    void aMixedQuorumUsesPlainOverTls() throws Exception {
        checkMixedQuorum(new Passwords(SecurityProtocol.SASL_SSL, "PLAIN"));
    }

    /** Each kind leads in turn, and logins are short enough to be renewed in both directions. */
    private static void checkMixedQuorum(Scheme scheme) throws Exception {
        var plan = Cluster.builder()
                .controllers(2, Kind.QUORATE)
                .controllers(1, Kind.KAFKA)
                .set("connections.max.reauth.ms", 3000);
        try (var secured = new SecuredCluster(plan, scheme)) {
            ClusterNode stock = secured.cluster.node(3);
            if (secured.start().leaderId() != stock.id()) {
                // A cold stock controller can need longer for its first TLS handshakes than the others wait for it to
                // win. The command then says to try again.
                Await.that("no other voter wins in its place")
                        .until(
                                () -> secured.quorumTool(Kind.QUORATE, "admin", "transfer-leadership", "--to", "3"),
                                transfer -> !transfer.err().contains("won the election in place of"))
                        .successfulOutput();
            }
            keepsUp(secured, leader -> leader == stock.id());
            stock.stop();
            stock.start().awaitListening();
            keepsUp(secured, leader -> leader != stock.id());
        }
    }

    /** The leader appends twice a second, so this outlasts a login. */
    private static void keepsUp(SecuredCluster secured, Predicate<Integer> leads) {
        long offset = Await.that("the right kind leads")
                .until(secured::awaitAllVoters, quorum -> leads.test(quorum.leaderId()))
                .highWatermark();
        Await.that("all go on committing")
                .until(secured::awaitAllVoters, quorum -> quorum.highWatermark() > offset + 10);
    }
}
