package dev.quorate.system.fencing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.Kind;
import dev.quorate.node.transport.TestAuthority;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One stock broker for each security protocol. It has a single listener, so the controllers must connect to that. */
@Tag("long")
class StockBrokerFencingIT {
    private static final List<SecurityProtocol> PROTOCOLS = List.of(SecurityProtocol.values());

    @Test
    void beingWatchedLeavesNoWarningAndEveryDeathIsSeen() throws IOException, GeneralSecurityException {
        try (Cluster cluster = Fencings.quorum()
                .brokers(PROTOCOLS.size(), Kind.KAFKA)
                .set(Role.BROKER, "connections.max.idle.ms", 2000)
                .build()) {
            List<ClusterNode> brokers = cluster.brokers();
            for (int i = 0; i < brokers.size(); i++) {
                secure(brokers.get(i), PROTOCOLS.get(i));
            }
            cluster.format().controllers().forEach(ClusterNode::start);
            cluster.awaitReady().start();
            var fencings = new Fencings(cluster);
            brokers.forEach(broker -> broker.awaitLog("Kafka Server started"));

            // The connections end in each way: the broker finds them idle, a controller stops, and one is killed.
            brokers.forEach(fencings::awaitWatched);
            Await.pause(Fencings.LONG_ENOUGH);
            ClusterNode leader = cluster.awaitLeader();
            ClusterNode standby = cluster.node(leader.id() % 3 + 1);
            standby.stop();
            standby.start().awaitListening();
            brokers.forEach(fencings::awaitWatched);
            standby.kill();
            standby.start().awaitListening();
            brokers.forEach(fencings::awaitWatched);

            for (ClusterNode broker : brokers) {
                assertThat(fencings.of(broker.id())).isEmpty();
                assertThat(broker.log().lines().filter(StockBrokerFencingIT::isComplaint))
                        .as("the log of the broker on %s", broker.settings().get("listeners"))
                        .isEmpty();
            }
            brokers.forEach(fencings::assertItsDeathIsSeen);

            // It registers although its last session has an hour to run: after a crash, and after a clean stop.
            ClusterNode returning = brokers.get(0);
            fencings.watch.relaunch(returning);
            returning.awaitListening().stop();
            fencings.watch.relaunch(returning);
        }
    }

    /** Kafka logs a failed authentication as INFO. Its warnings as a client are about a controller that is down. */
    private static boolean isComplaint(String line) {
        return line.matches("(?i).*failed (re-)?authentication.*")
                || (line.matches("\\S+ (WARN|ERROR) .*") && !line.matches("\\S+ WARN NetworkClient .*"));
    }

    private static void secure(ClusterNode broker, SecurityProtocol protocol)
            throws IOException, GeneralSecurityException {
        var authority = new TestAuthority("authority");
        authority
                .storeSettings(
                        authority.issue("CN=broker"), broker.dataDirectory().resolveSibling("keys"), "PKCS12")
                .forEach(broker::set);
        broker.addJvmOptions("-Dkafka.log.level=INFO")
                .set("listeners", "CLIENTS://" + broker.address())
                .set("listener.security.protocol.map", "CONTROLLER:PLAINTEXT,CLIENTS:" + protocol)
                .set("inter.broker.listener.name", "CLIENTS")
                .set("ssl.client.auth", protocol == SecurityProtocol.SSL ? "required" : "none")
                .set("sasl.enabled.mechanisms", "PLAIN")
                .set("sasl.mechanism.inter.broker.protocol", "PLAIN")
                .set(
                        "listener.name.clients.plain.sasl.jaas.config",
                        PlainLoginModule.class.getName()
                                + " required username=\"broker\" password=\"secret\" user_broker=\"secret\";");
    }
}
