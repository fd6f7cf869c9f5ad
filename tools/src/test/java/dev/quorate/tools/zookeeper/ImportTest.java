package dev.quorate.tools.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.Directories;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.source.DirectorySource;
import dev.quorate.tools.source.LogPoint;
import dev.quorate.zookeeper.Assignment;
import dev.quorate.zookeeper.LocalZooKeeper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportTest {
    private static final String TOPIC_ID = "VGhpcy1pcy1hbi1pZC0xNg";
    private static LocalZooKeeper zooKeeper;
    private static int chroots;

    @TempDir
    Path home;

    private final String chroot = "/kafka" + chroots++;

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
        write("/cluster/id", "{'version':'1','id':'old-cluster'}");
        write(
                "/brokers/topics/t",
                "{'version':3,'topic_id':'" + TOPIC_ID + "','partitions':{'0':[1,2,3],'1':[1,2]},"
                        + "'adding_replicas':{'0':[3]},'removing_replicas':{'0':[2]}}");
        write("/brokers/topics/t/partitions/0/state", "{'version':1,'leader':1,'leader_epoch':6,'isr':[1,2]}");
        write("/brokers/topics/t/partitions/0/state", "{'version':1,'leader':2,'leader_epoch':7,'isr':[2]}");
        write("/brokers/topics/t/partitions/1/state", "{'version':1,'leader':-1,'leader_epoch':3,'isr':[1]}");
    }

    @Test
    void carriesPartitionsAndSettlesWhatWasPending() throws Exception {
        write(
                "/admin/reassign_partitions",
                "{'version':1,'partitions':[{'topic':'t','partition':1,'replicas':[4,2]}]}");
        write("/brokers/topics/gone", "{'version':1,'partitions':{'0':[1]}}");
        write("/config/topics/gone", "{'version':1,'config':{'retention.ms':'1'}}");
        write("/admin/delete_topics/gone", "");
        write("/latest_producer_id_block", "{'version':1,'broker':1,'block_start':'3000','block_end':'3999'}");
        write("/other-program", "");
        long before = zooKeeper.digest();

        Invocation run = importInto(1);

        assertThat(run.out())
                .contains("gone is marked for deletion", "/config/topics/gone is left out", "/other-program");
        MetadataImage image = imageOf(1);
        assertThat(image.topics().all()).extracting(Topic::name).containsExactly("t");
        assertThat(image.configs().of(ConfigRecord.TOPIC, "gone")).isEmpty();
        assertThat(image.topics().byName("t").partition(0))
                .isEqualTo(new PartitionRecord(
                        Uuids.parse(TOPIC_ID),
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
        assertThat(importInto(1).err()).contains("holds metadata already");
    }

    @Test
    void carriesConfigsQuotasLoginsAclsAndTokens() throws Exception {
        write(
                "/config/topics/t",
                "{'version':1,'config':{'message.format.version':'2.8','message.timestamp.difference.max.ms':'5'}}");
        write("/config/brokers/<default>", "{'version':1,'config':{'log.retention.ms':'9'}}");
        write(
                "/config/brokers/1",
                "{'version':1,'config':{'listener.name.x.ssl.key.password':'" + encrypted("hunter2") + "'}}");
        write(
                "/config/users/CN%3Da%20b",
                "{'version':1,'config':{'producer_byte_rate':'10',"
                        + "'SCRAM-SHA-512':'salt=AQ==,stored_key=Ag==,server_key=Aw==,iterations=4096'}}");
        write("/config/users/<default>/clients/%2A", "{'version':1,'config':{'request_percentage':'1.5'}}");
        write("/kafka-acl-extended/prefixed/TransactionalId/a/b", acl("IdempotentWrite"));
        write(
                "/delegation_token/tokens/k",
                "{'version':2,'owner':'User%3Aa','renewers':['User%3Ab'],'tokenId':'k',"
                        + "'issueTimestamp':1,'maxTimestamp':3,'expiryTimestamp':2}");
        String secrets = file("broker", "password.encoder.secret=wrong\npassword.encoder.old.secret=right");

        Invocation run = importInto(1, "--broker-config", secrets);

        assertThat(run.out()).contains("message.format.version is left out").doesNotContain("hunter2");
        MetadataImage image = imageOf(1);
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

        assertThat(run("verify", "-c", settings(1), "--broker-config", secrets).exitCode())
                .isZero();
        write(
                "/config/brokers/1",
                "{'version':1,'config':{'listener.name.x.ssl.key.password':'" + encrypted("hunter3") + "'}}");
        write("/brokers/topics/t/partitions/1/state", "{'version':1,'leader':1,'leader_epoch':4,'isr':[1]}");
        write("/kafka-acl/Group/g", acl("Read"));
        Invocation verify = run("verify", "-c", settings(1), "--broker-config", secrets);
        assertThat(verify.exitCode()).isEqualTo(3);
        assertThat(verify.out())
                .contains("broker-config 1", "partition t-1", "name=g", "3 differ")
                .doesNotContain("hunter");
    }

    @Test
    void namesEverythingThatItCannotCarryAndWritesNothing() throws Exception {
        write("/config/brokers/1", "{'version':1,'config':{'ssl.key.password':'" + encrypted("hunter2") + "'}}");
        write("/config/topics/t", "{'version':1,'config':{'vendor.key':'1','segment.bytes':'14'}}");
        write("/config/users/u", "{'version':1,'config':{'SCRAM-SHA-256':'hunter2'}}");
        write("/kafka-acl/Topic/t", acl("Juggle"));
        write("/brokers/topics/torn", "{'version':3,'partit");
        List<String> items = List.of(
                "/config/brokers/1#ssl.key.password",
                "#vendor.key",
                "/config/topics/t#segment.bytes",
                "/config/users/u#SCRAM-SHA-256",
                "/kafka-acl/Topic/t",
                "/brokers/topics/torn");

        Invocation refused = importInto(1, "--broker-config", file("broker", "password.encoder.secret=wrong"));

        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.out()).contains(items).doesNotContain("hunter2");
        assertThat(home.resolve("data1")).doesNotExist();
        Invocation allowed = importInto(
                1, items.stream().map(item -> "--leave-behind=" + item).toArray(String[]::new));
        assertThat(allowed.exitCode()).isZero();
        assertThat(allowed.out()).contains(items);
        assertThat(run("verify", "-c", settings(1)).exitCode()).isEqualTo(3);
    }

    @Test
    void onlyADryRunAcceptsARunningCluster() throws Exception {
        write("/brokers/ids/7", "{}");

        Invocation dryRun = run("import", "--dry-run", "--json");

        assertThat(dryRun.exitCode()).isZero();
        assertThat(dryRun.out()).contains("[7] are registered").containsPattern("\"partitions\" ?: ?2");
        assertThat(importInto(1).out()).contains("Obstacle: The brokers [7]");
        assertThat(home.resolve("data1")).doesNotExist();
    }

    @Test
    void theHistoryIdFollowsTheContent() throws Exception {
        String first = importInto(1).out();
        assertThat(first)
                .contains("Imported as history")
                .isEqualTo(importInto(2).out());

        write("/brokers/topics/t/partitions/1/state", "{'version':1,'leader':-1,'leader_epoch':3,'isr':[2]}");

        assertThat(importInto(3).out()).contains("Imported as history").isNotEqualTo(first);
    }

    @Test
    void foundsADynamicQuorum() throws Exception {
        String dynamic = file(
                "dynamic",
                Files.readString(Path.of(settings(1)))
                        .replaceFirst(
                                "controller.quorum.voters.*", "controller.quorum.bootstrap.servers=127.0.0.1:9001"));

        assertThat(run("import", "-c", dynamic).err()).contains("--standalone");
        assertThat(run("import", "-c", dynamic, "--standalone").exitCode()).isZero();

        assertThat(Invocation.of("storage", "check", "-c", dynamic).out())
                .contains("dynamic, with voters [1]. This node is one");
    }

    @Test
    void aTopicWithoutAnIdGetsTheSameOneOnControllersAndBrokers() throws Exception {
        write("/brokers/topics/old-1", "{'version':1,'partitions':{'0':[1]}}");
        Path logs = Files.createDirectories(home.resolve("logs/old-1-0")).getParent();
        Files.writeString(logs.resolve("meta.properties"), "version=0\nbroker.id=1\ncluster.id=old-cluster");
        Path foreign = Files.createDirectory(logs.resolve("t-0")).resolve("partition.metadata");
        Files.writeString(foreign, "version: 0\ntopic_id: another");

        assertThat(importInto(1).out()).contains("Obstacle: The topics [old-1] have no id");
        assertThat(importInto(1, "--assign-topic-ids").out()).contains("old-1-0 never had a leader");
        Invocation labelled = run("label-logs", "--broker-config", file("broker", "log.dirs=" + logs));

        assertThat(logs.resolve("old-1-0/partition.metadata"))
                .hasContent("version: 0\ntopic_id: "
                        + Uuids.text(imageOf(1).topics().byName("old-1").id()));
        assertThat(labelled.exitCode()).isEqualTo(3);
        assertThat(foreign).content().endsWith("another");
    }

    @Test
    void carriesTheAclsFromWhereTheAuthorizerKeepsThem() throws Exception {
        write("/kafka-acl/Topic/stale", acl("Read"));
        zooKeeper.write(chroot + "-acls/kafka-acl/Topic/enforced", acl("Write"));
        String broker = file("broker", "authorizer.zookeeper.url=" + zooKeeper.address() + chroot + "-acls");

        assertThat(importInto(1, "--broker-config", broker).exitCode()).isZero();

        List<String> resources = new ArrayList<>();
        imageOf(1).forEachRecord(record -> {
            if (record instanceof AccessControlEntryRecord entry) {
                resources.add(entry.acl().resourceName());
            }
        });
        assertThat(resources).containsExactly("enforced");
        assertThat(run("verify", "-c", settings(1), "--broker-config", broker).exitCode())
                .isZero();
    }

    @Test
    void aclsThatCannotBeFoundAreAnObstacle() throws Exception {
        String absent = file("absent", "authorizer.zookeeper.url=" + zooKeeper.address() + "/no-acls");
        String unusable = file(
                "unusable",
                "authorizer.zookeeper.url=" + zooKeeper.address() + chroot + "\n"
                        + "authorizer.zookeeper.ssl.client.enable=true\nauthorizer.zookeeper.connection.timeout.ms=50");
        String guarded = settings(2);
        Files.writeString(
                Path.of(guarded), "authorizer.class.name=" + AuthorizerSettings.STANDARD, StandardOpenOption.APPEND);

        Map.of(
                        "no authorizer has kept ACLs",
                        importInto(1, "--broker-config", absent),
                        "cannot be read",
                        importInto(1, "--broker-config", unusable),
                        "differs among",
                        importInto(1, "--broker-config", file("plain", ""), "--broker-config", absent),
                        "may name another ZooKeeper",
                        run("import", "-c", guarded))
                .forEach((reason, run) -> {
                    assertThat(run.exitCode()).isEqualTo(1);
                    assertThat(run.out()).contains("Obstacle: authorizer.zookeeper.url", reason, "Nothing was changed");
                });
    }

    @Test
    void rulesThatAnotherAuthorizerKeepsAreNoted() throws Exception {
        String broker = file("broker", "authorizer.class.name=com.example.Rules");

        assertThat(run("import", "--dry-run", "--broker-config", broker).out())
                .contains("com.example.Rules", "no rules that it keeps elsewhere");
    }

    @Test
    void aWrongChrootIsNamed() {
        assertThat(Invocation.of("zookeeper", "import", "--dry-run", "--connect", zooKeeper.address() + "/absent")
                        .err())
                .contains("no /cluster/id", "chroot");
    }

    @Test
    void aMisspeltRequestForTlsDoesNotMeanPlainText() throws IOException {
        String broker = file("broker", "zookeeper.ssl.client.enable=\"true\"");

        assertThat(run("import", "--dry-run", "--broker-config", broker).err())
                .contains("zookeeper.ssl.client.enable cannot be");
    }

    @Test
    void givesUpOnAServerThatIsSilent() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + silent.getLocalPort();
            String broker = file("broker", "zookeeper.connection.timeout.ms=50");

            Invocation run =
                    Invocation.of("zookeeper", "import", "--dry-run", "--connect", address, "--broker-config", broker);

            assertThat(run.err()).contains("No ZooKeeper at " + address).hasLineCount(1);
        }
    }

    private static String acl(String operation) {
        return "{'version':1,'acls':[{'principal':'User:a','permissionType':'Deny','operation':'" + operation
                + "','host':'*'}]}";
    }

    /** With GCM, under the secret "right". The system test has a broker encrypt one with the default cipher. */
    private static String encrypted(String password) throws Exception {
        byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                .generateSecret(new PBEKeySpec("right".toCharArray(), new byte[3], 8, 128))
                .getEncoded();
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
        return "keyLength:128,cipherAlgorithm:AES/GCM/NoPadding,keyFactoryAlgorithm:PBKDF2WithHmacSHA512,salt:AAAA,"
                + "iterations:8,initializationVector:AAAAAAAAAAAAAAAA,authenticationTagLength:128,passwordLength:"
                + password.length() + ",encryptedPassword:"
                + Base64.getEncoder().encodeToString(cipher.doFinal(password.getBytes(StandardCharsets.UTF_8)));
    }

    private void write(String path, String json) throws Exception {
        zooKeeper.write(chroot + path, json);
    }

    private Invocation importInto(int node, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-c", settings(node)));
        arguments.addAll(List.of(more));
        return run("import", arguments.toArray(String[]::new));
    }

    private Invocation run(String command, String... more) {
        List<String> arguments =
                new ArrayList<>(List.of("zookeeper", command, "--connect", zooKeeper.address() + chroot));
        arguments.addAll(List.of(more));
        return Invocation.of(arguments.toArray(String[]::new));
    }

    private MetadataImage imageOf(int node) {
        try (var directory = DirectorySource.open(home.resolve("data" + node))) {
            return directory.rewind(LogPoint.END).state().image();
        }
    }

    private String settings(int node) throws IOException {
        return file("controller" + node, """
                process.roles=controller
                node.id=%d
                listeners=CONTROLLER://127.0.0.1:900%<d
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:9001,2@127.0.0.1:9002,3@127.0.0.1:9003
                log.dirs=%s
                """.formatted(node, home.resolve("data" + node)));
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(home.resolve(name + ".properties"), text).toString();
    }
}
