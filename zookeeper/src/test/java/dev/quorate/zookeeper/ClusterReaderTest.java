package dev.quorate.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.Topic;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.Directories;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.storage.Uuids;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterReaderTest {
    private static LocalZooKeeper zooKeeper;

    private final RecordCollector collector = new RecordCollector(MetadataVersion.V3_9_IV0, Set.of());
    private KafkaZnodes znodes;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        zooKeeper = new LocalZooKeeper(directory);
    }

    @AfterAll
    static void stop() throws Exception {
        zooKeeper.stop();
    }

    @BeforeEach
    void writeOneTopic() throws Exception {
        znodes = new KafkaZnodes(zooKeeper);
    }

    @Test
    void decodesPartitionsAndSettlesWhatWasPending() throws Exception {
        znodes.write(
                "/admin/reassign_partitions",
                "{'version':1,'partitions':[{'topic':'t','partition':1,'replicas':[4,2]}]}");
        znodes.write("/brokers/topics/gone", "{'version':1,'partitions':{'0':[1]}}");
        znodes.write("/config/topics/gone", "{'version':1,'config':{'retention.ms':'1'}}");
        znodes.write("/admin/delete_topics/gone", "");
        znodes.write("/latest_producer_id_block", "{'version':1,'broker':1,'block_start':'3000','block_end':'3999'}");
        znodes.write("/other-program", "");
        long before = zooKeeper.digest();

        MetadataImage image = read(Map.of());

        assertThat(notes())
                .contains("gone is marked for deletion", "/config/topics/gone is left out", "/other-program");
        assertThat(image.topics().all()).extracting(Topic::name).containsExactly("t");
        assertThat(image.configs().of(ConfigRecord.TOPIC, "gone")).isEmpty();
        assertThat(image.topics().byName("t").partition(0))
                .isEqualTo(new PartitionRecord(
                        Uuids.parse(KafkaZnodes.TOPIC_ID),
                        0,
                        new int[] {1, 2, 3},
                        new int[] {2},
                        new int[] {2},
                        new int[] {3},
                        2,
                        (byte) 0,
                        7,
                        1,
                        Collections.nCopies(3, Directories.MIGRATING),
                        new int[0],
                        new int[0]));
        assertThat(Assignment.of(image.topics().byName("t").partition(1)))
                .isEqualTo(new Assignment(List.of(4, 2, 1), List.of(4), List.of(1)));
        assertThat(image.nextProducerId()).isEqualTo(4000);
        assertThat(zooKeeper.digest()).isEqualTo(before);
    }

    @Test
    void decodesConfigsQuotasLoginsAclsAndTokens() throws Exception {
        znodes.writeOneOfEachKind();

        MetadataImage image = read(Map.of("password.encoder.secret", "wrong", "password.encoder.old.secret", "right"));

        assertThat(notes()).contains("message.format.version is left out").doesNotContain("hunter2");
        assertThat(image.configs().of(ConfigRecord.TOPIC, "t"))
                .isEqualTo(Map.of("message.timestamp.before.max.ms", "5", "message.timestamp.after.max.ms", "5"));
        assertThat(image.configs().get(ConfigRecord.BROKER, "", "log.retention.ms"))
                .isEqualTo("9");
        assertThat(image.configs().get(ConfigRecord.BROKER, "1", "listener.name.x.ssl.key.password"))
                .isEqualTo("hunter2");
        assertThat(image.quotas().of(QuotaEntity.of("user", "CN=a b"))).isEqualTo(Map.of("producer_byte_rate", 10.0));
        var pair = new QuotaEntity(List.of(new QuotaEntity.Part("user", null), new QuotaEntity.Part("client-id", "*")));
        assertThat(image.quotas().of(pair)).isEqualTo(Map.of("request_percentage", 1.5));
        assertThat(image.scram().all())
                .containsExactly(new UserScramCredentialRecord(
                        "CN=a b", (byte) 2, new byte[] {1}, new byte[] {2}, new byte[] {3}, 4096));
        assertThat(image.acls().all())
                .extracting(AccessControlEntryRecord::acl)
                .containsExactly(new Acl((byte) 5, "a/b", Acl.PREFIXED, "User:a", "*", (byte) 12, (byte) 2));
        assertThat(image.tokens().all())
                .containsExactly(new DelegationTokenRecord("k", "User:a", "User:a", List.of("User:b"), 1, 3, 2));
    }

    @Test
    void rulesThatAnotherAuthorizerKeepsAreNoted() throws Exception {
        read(Map.of("authorizer.class.name", "com.example.Rules"));

        assertThat(notes()).contains("com.example.Rules", "no rules that it keeps elsewhere");
    }

    @Test
    void aWrongChrootIsNamed() {
        assertThatThrownBy(() -> read(zooKeeper.address() + "/absent", Map.of()))
                .hasMessageContainingAll("no /cluster/id", "chroot");
    }

    @Test
    void aMisspeltRequestForTlsDoesNotMeanPlainText() {
        assertThatThrownBy(() -> read(Map.of("zookeeper.ssl.client.enable", "\"true\"")))
                .hasMessageContaining("zookeeper.ssl.client.enable cannot be");
    }

    private MetadataImage read(Map<String, String> broker) throws Exception {
        return read(znodes.address(), broker);
    }

    private MetadataImage read(String address, Map<String, String> broker) throws Exception {
        try (ZnodeReader reader = ZnodeReader.connect(address, broker, new ReadListener() {})) {
            MetadataImage image =
                    ClusterReader.read(reader, List.of(broker), collector).image();
            assertThat(collector.obstacles()).isEmpty();
            return image;
        }
    }

    private String notes() {
        return String.join("\n", collector.notes());
    }
}
