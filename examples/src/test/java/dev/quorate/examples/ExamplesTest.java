package dev.quorate.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quorate.embedded.EmbeddedCluster;
import dev.quorate.observer.Address;
import dev.quorate.observer.ClusterObserver;
import dev.quorate.observer.ClusterView;
import dev.quorate.observer.ObserverException;
import dev.quorate.observer.Operation;
import dev.quorate.observer.RegisteredBroker;
import dev.quorate.observer.ResourceKind;
import java.net.InetAddress;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.AppInfoParser;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLoggerFactory;

@Timeout(120)
class ExamplesTest {
    @AutoClose
    private final EmbeddedCluster cluster = EmbeddedCluster.builder()
            .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
            .set("super.users", "User:ANONYMOUS")
            .start();

    @AutoClose
    private final Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrapServers()));

    @Test
    void watchesTopicsComeAndGo() throws Exception {
        try (ClusterObserver observer = ClusterObserver.open(cluster.bootstrapControllers())) {
            BlockingQueue<String> lines = new LinkedBlockingQueue<>();
            TopicWatcher.watch(observer, lines::add);

            NewTopic orders = new NewTopic("orders", 3, (short) 1).configs(Map.of("retention.ms", "60000"));
            admin.createTopics(List.of(orders)).all().get();
            admin.deleteTopics(List.of("orders")).all().get();

            assertEquals("+ orders", lines.take());
            assertEquals("- orders", lines.take());
        }
    }

    @Test
    void decidesAccessLocally() throws Exception {
        var grant = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, "orders", PatternType.LITERAL),
                new AccessControlEntry("User:alice", "*", AclOperation.READ, AclPermissionType.ALLOW));
        try (ClusterObserver observer = ClusterObserver.open(cluster.bootstrapControllers())) {
            admin.createAcls(List.of(grant)).all().get();

            ClusterView view = observer.sync();
            InetAddress client = InetAddress.getLoopbackAddress();
            assertTrue(view.isAllowed("User:alice", client, Operation.READ, ResourceKind.TOPIC, "orders"));
            assertFalse(view.isAllowed("User:bob", client, Operation.READ, ResourceKind.TOPIC, "orders"));
        }
    }

    @Test
    void countsOnlyWhileItLeads() throws Exception {
        var counters = new Counters();
        var address = new Address("COUNTERS", "127.0.0.1", 7000, "PLAINTEXT");
        try (RegisteredBroker broker =
                ClusterObserver.builder(cluster.bootstrapControllers()).register(7, List.of(address))) {
            broker.onLeadership(counters);
            NewTopic clicks = new NewTopic("clicks", Map.of(0, List.of(7)));
            admin.createTopics(List.of(clicks)).all().get();

            while (counters.increment("clicks", 0).isEmpty()) {
                Thread.sleep(5);
            }
            assertEquals(OptionalLong.of(2), counters.increment("clicks", 0));
        }
        assertEquals(OptionalLong.empty(), counters.increment("clicks", 0));
    }

    @Test
    void saysThatItTakesNoPlugIn() {
        var builder = ClusterObserver.builder(cluster.bootstrapControllers())
                .set("sasl.client.callback.handler.class", "com.example.Handler");

        String failure = assertThrows(ObserverException.class, builder::open).getMessage();

        assertTrue(failure.contains("com.example.Handler") && failure.contains("quorate-broker-observer"), failure);
    }

    @Test
    void leavesTheApplicationItsOwnKafkaClientLoggingAndSasl() {
        // The login is made, with Kafka's usual class name; this cluster's listener then turns it down.
        var withScram = ClusterObserver.builder(cluster.bootstrapControllers())
                .openTimeout(Duration.ofSeconds(1))
                .set("security.protocol", "SASL_PLAINTEXT")
                .set("sasl.mechanism", "SCRAM-SHA-256")
                .set(
                        "sasl.jaas.config",
                        "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"a\" password=\"b\";");
        String failure = assertThrows(ObserverException.class, withScram::open).getMessage();

        assertTrue(failure.startsWith("No controller answered"), failure);
        assertEquals(null, Security.getProviders("SaslClientFactory.SCRAM-SHA-256"));
        assertEquals(null, Security.getProvider("SASL/SCRAM Client Provider"));
        assertEquals("3.9.2", AppInfoParser.getVersion());
        assertEquals(NOPLoggerFactory.class, LoggerFactory.getILoggerFactory().getClass());
    }
}
