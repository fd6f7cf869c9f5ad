package dev.quorate.system.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.Kind;
import dev.quorate.observer.ClusterObserver;
import dev.quorate.observer.ObserverBuilder;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The library logs in to controllers with a Kafka client's settings. */
class SecuredLibraryIT {
    private static final String MECHANISM = "SCRAM-SHA-256";

    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Admins.withAuthorizer(Cluster.builder().controllers(1, Kind.QUORATE))
                .set("super.users", "User:admin")
                .set("listener.security.protocol.map", "CONTROLLER:SASL_PLAINTEXT")
                .set("sasl.enabled.mechanisms", MECHANISM)
                .set("sasl.mechanism.controller.protocol", MECHANISM)
                .set("listener.name.controller.scram-sha-256.sasl.jaas.config", jaas("admin", "admin-secret"))
                .formatWith("--add-scram", MECHANISM + "=[name=admin,password=admin-secret]")
                .formatWith("--add-scram", MECHANISM + "=[name=guest,password=guest-secret]")
                .build();
        cluster.format().start().node(1).awaitLog("Active controller");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void opensAndSyncs() {
        try (ClusterObserver observer = as("admin", "admin-secret").open()) {
            assertThat(observer.clusterId()).isEqualTo(cluster.id());
            assertThat(observer.sync().featureLevel("metadata.version")).isPositive();
        }
    }

    @Test
    void aWrongPasswordIsNotRepeated() {
        assertThatThrownBy(as("admin", "wrong-secret")::open)
                .hasMessageContaining("security settings")
                .hasMessageNotContaining("wrong-secret");
    }

    @Test
    void aPrincipalWithoutPermissionSeesNothing() {
        ObserverBuilder guest = as("guest", "guest-secret");
        assertThatThrownBy(guest::open).hasMessageContaining("clusterId()");
        assertThatThrownBy(guest.clusterId(cluster.id()).openTimeout(Duration.ofSeconds(1))::open)
                .hasMessageContaining("CLUSTER_ACTION");
    }

    private static ObserverBuilder as(String user, String password) {
        return ClusterObserver.builder(cluster.bootstrapControllers())
                .set("security.protocol", "SASL_PLAINTEXT")
                .set("sasl.mechanism", MECHANISM)
                .set("sasl.jaas.config", jaas(user, password));
    }

    private static String jaas(String user, String password) {
        return "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"" + user + "\" password=\""
                + password + "\";";
    }
}
