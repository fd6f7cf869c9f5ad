package dev.quorate.system.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.Ports;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.token.delegation.DelegationToken;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** One of everything that a cluster's users own: made under ZooKeeper, and looked for again under Quorate. */
final class Belongings {
    static final String STANDARD_AUTHORIZER = "org.apache.kafka.metadata.authorizer.StandardAuthorizer";
    static final String TOPIC = "orders";
    private static final String LOGIN = "org.apache.kafka.common.security.scram.ScramLoginModule required";
    private static final String USER = "ann@example.com";
    private static final int MESSAGES = 20;
    private static final TopicPartition PARTITION = new TopicPartition(TOPIC, 0);
    private static final ConfigResource TOPIC_CONFIG = new ConfigResource(ConfigResource.Type.TOPIC, TOPIC);
    private static final ConfigResource DEFAULTS = new ConfigResource(ConfigResource.Type.BROKER, "");
    private static final List<AclBinding> ACLS = List.of(
            acl(ResourceType.TOPIC, "ord", PatternType.PREFIXED, AclOperation.ALL, AclPermissionType.ALLOW),
            acl(ResourceType.TOPIC, "orders-secret", PatternType.LITERAL, AclOperation.ALL, AclPermissionType.DENY),
            acl(ResourceType.TRANSACTIONAL_ID, "*", PatternType.LITERAL, AclOperation.WRITE, AclPermissionType.ALLOW));
    private static final Map<ClientQuotaEntity, Map<String, Double>> QUOTAS = Map.of(
            new ClientQuotaEntity(Map.of("user", USER)), Map.of("producer_byte_rate", 5e7),
            new ClientQuotaEntity(Map.of("user", USER, "client-id", "a b/*")), Map.of("request_percentage", 12.5),
            new ClientQuotaEntity(Collections.singletonMap("client-id", null)), Map.of("consumer_byte_rate", 6e7),
            new ClientQuotaEntity(Map.of("ip", "127.0.0.9")), Map.of("connection_creation_rate", 9.0));

    private final Cluster cluster;
    private DelegationToken token;

    Belongings(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Gives each node an authorizer and the tokens' key, and each broker a second listener, for SCRAM. */
    static void secure(ClusterNode node) {
        node.set("super.users", "User:ANONYMOUS")
                .set("delegation.token.secret.key", "token key")
                .set("authorizer.class.name", STANDARD_AUTHORIZER);
        if (node.role() == Role.BROKER) {
            node.set("listeners", "PLAINTEXT://" + node.address() + ",SECURE://127.0.0.1:" + Ports.next())
                    .set(
                            "listener.security.protocol.map",
                            "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SECURE:SASL_PLAINTEXT")
                    .set("sasl.enabled.mechanisms", "SCRAM-SHA-256")
                    .set("listener.name.secure.scram-sha-256.sasl.jaas.config", LOGIN + ";")
                    .set("authorizer.class.name", "kafka.security.authorizer.AclAuthorizer")
                    .set("password.encoder.secret", "secret of " + node.id());
        }
    }

    void create() throws Exception {
        Admin admin = cluster.admin();
        admin.createTopics(
                        List.of(new NewTopic(TOPIC, 1, (short) cluster.brokers().size())
                                .configs(Map.of("retention.ms", "987654321"))))
                .all()
                .get();
        admin.incrementalAlterConfigs(Map.of(DEFAULTS, set("message.max.bytes", "2000000")))
                .all()
                .get();
        admin.createAcls(ACLS).all().get();
        for (var quota : QUOTAS.entrySet()) {
            var changes = quota.getValue().entrySet().stream()
                    .map(value -> new ClientQuotaAlteration.Op(value.getKey(), value.getValue()))
                    .toList();
            admin.alterClientQuotas(List.of(new ClientQuotaAlteration(quota.getKey(), changes)))
                    .all()
                    .get();
        }
        var strength = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(USER, strength, "sesame")))
                .all()
                .get();
        Await.that("the login makes a token").until(() -> {
            try (Admin asUser = Admin.create(byPassword())) {
                token = asUser.createDelegationToken().delegationToken().get();
                return true;
            }
        });
        produce(plaintext(), TOPIC, 0);
        Await.that("the group's offset is stored").until(() -> {
            admin.alterConsumerGroupOffsets("readers", Map.of(PARTITION, new OffsetAndMetadata(7)))
                    .all()
                    .get();
            return true;
        });
    }

    void requireIntact() throws Exception {
        Admin admin = cluster.admin();
        var configs = admin.describeConfigs(List.of(TOPIC_CONFIG)).all().get().get(TOPIC_CONFIG);
        assertThat(configs.get("retention.ms").value()).isEqualTo("987654321");
        assertThat(configs.get("max.message.bytes").value()).isEqualTo("2000000");
        assertThat(admin.describeAcls(AclBindingFilter.ANY).values().get()).containsExactlyInAnyOrderElementsOf(ACLS);
        assertThat(admin.describeClientQuotas(ClientQuotaFilter.all())
                        .entities()
                        .get())
                .isEqualTo(QUOTAS);
        assertThat(admin.listConsumerGroupOffsets("readers")
                        .partitionsToOffsetAndMetadata()
                        .get()
                        .get(PARTITION)
                        .offset())
                .isEqualTo(7);
        // A producer id that was handed out twice would lose these as duplicates, or fail them.
        produce(byPassword(), TOPIC, MESSAGES);
        produce(login(token.tokenInfo().tokenId(), token.hmacAsBase64String(), " tokenauth=true"), TOPIC, 2 * MESSAGES);
        assertThatThrownBy(() -> produce(byPassword(), "orders-secret", 0))
                .hasCauseInstanceOf(TopicAuthorizationException.class);
        requireMessages(TOPIC, 3);
        try (Admin asUser = Admin.create(byPassword())) {
            assertThat(asUser.renewDelegationToken(token.hmac())
                            .expiryTimestamp()
                            .get())
                    .isGreaterThan(token.tokenInfo().expiryTimestamp());
        }
    }

    void fill(String topic) throws Exception {
        produce(plaintext(), topic, 0);
    }

    /** @param rounds how many producers have written to the topic */
    void requireMessages(String topic, int rounds) {
        List<String> expected = IntStream.range(0, rounds * MESSAGES)
                .mapToObj(Integer::toString)
                .toList();
        List<String> read = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(plaintext(), new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            consumer.seekToBeginning(List.of());
            Await.that(topic + " is read").until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(message -> read.add(message.value()));
                return read.size() >= expected.size();
            });
        }
        assertThat(read).isEqualTo(expected);
    }

    static Collection<AlterConfigOp> set(String key, String value) {
        return List.of(new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET));
    }

    private static void produce(Map<String, Object> settings, String topic, int first) throws Exception {
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            for (int number = first; number < first + MESSAGES; number++) {
                producer.send(new ProducerRecord<>(topic, Integer.toString(number)))
                        .get();
            }
        }
    }

    private Map<String, Object> plaintext() {
        return Map.of("bootstrap.servers", cluster.bootstrapServers());
    }

    private Map<String, Object> byPassword() {
        return login(USER, "sesame", "");
    }

    private Map<String, Object> login(String name, String password, String more) {
        String listeners = cluster.brokers().get(0).settings().get("listeners");
        return Map.of(
                "bootstrap.servers",
                listeners.substring(listeners.lastIndexOf('/') + 1),
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "SCRAM-SHA-256",
                "sasl.jaas.config",
                LOGIN + " username=\"" + name + "\" password=\"" + password + "\"" + more + ";");
    }

    private static AclBinding acl(
            ResourceType type, String name, PatternType pattern, AclOperation operation, AclPermissionType permission) {
        return new AclBinding(
                new ResourcePattern(type, name, pattern),
                new AccessControlEntry("User:" + USER, "*", operation, permission));
    }
}
