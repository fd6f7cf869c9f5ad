package dev.quorate.tools.zookeeper;

import static dev.quorate.zookeeper.KafkaZnodes.acl;
import static dev.quorate.zookeeper.KafkaZnodes.encrypted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.source.DirectorySource;
import dev.quorate.tools.source.LogPoint;
import dev.quorate.zookeeper.KafkaZnodes;
import dev.quorate.zookeeper.LocalZooKeeper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportTest {
    private static LocalZooKeeper zooKeeper;

    @TempDir
    Path home;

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
    void whatWasImportedVerifiesUntilZooKeeperChangesAndNoSecretIsShown() throws Exception {
        znodes.writeOneOfEachKind();
        String secrets = file("broker", "password.encoder.secret=wrong\npassword.encoder.old.secret=right");

        Invocation run = importInto(1, "--broker-config", secrets);

        assertThat(run.out()).contains("message.format.version is left out").doesNotContain("hunter2");
        assertThat(imageOf(1).configs().get(ConfigRecord.BROKER, "1", "listener.name.x.ssl.key.password"))
                .isEqualTo("hunter2");
        assertThat(importInto(1).err()).contains("holds metadata already");
        assertThat(run("verify", "-c", settings(1), "--broker-config", secrets).exitCode())
                .isZero();
        znodes.write(
                "/config/brokers/1",
                "{'version':1,'config':{'listener.name.x.ssl.key.password':'" + encrypted("hunter3") + "'}}");
        znodes.write("/brokers/topics/t/partitions/1/state", "{'version':1,'leader':1,'leader_epoch':4,'isr':[1]}");
        znodes.write("/kafka-acl/Group/g", acl("Read"));
        Invocation verify = run("verify", "-c", settings(1), "--broker-config", secrets);
        assertThat(verify.exitCode()).isEqualTo(3);
        assertThat(verify.out())
                .contains("broker-config 1", "partition t-1", "name=g", "3 differ")
                .doesNotContain("hunter");
    }

    @Test
    void namesEverythingThatItCannotCarryAndWritesNothing() throws Exception {
        znodes.write("/config/brokers/1", "{'version':1,'config':{'ssl.key.password':'" + encrypted("hunter2") + "'}}");
        znodes.write("/config/topics/t", "{'version':1,'config':{'vendor.key':'1','segment.bytes':'14'}}");
        znodes.write("/config/users/u", "{'version':1,'config':{'SCRAM-SHA-256':'hunter2'}}");
        znodes.write("/kafka-acl/Topic/t", acl("Juggle"));
        znodes.write("/brokers/topics/torn", "{'version':3,'partit");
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
        znodes.write("/brokers/ids/7", "{}");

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

        znodes.write("/brokers/topics/t/partitions/1/state", "{'version':1,'leader':-1,'leader_epoch':3,'isr':[2]}");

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
        znodes.write("/brokers/topics/old-1", "{'version':1,'partitions':{'0':[1]}}");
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
        znodes.write("/kafka-acl/Topic/stale", acl("Read"));
        znodes.write("/acls/kafka-acl/Topic/enforced", acl("Write"));
        String broker = file("broker", "authorizer.zookeeper.url=" + znodes.address() + "/acls");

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
                "authorizer.zookeeper.url=" + znodes.address() + "\n"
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
    void givesUpOnAServerThatIsSilent() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + silent.getLocalPort();
            String broker = file("broker", "zookeeper.connection.timeout.ms=50");

            Invocation run =
                    Invocation.of("zookeeper", "import", "--dry-run", "--connect", address, "--broker-config", broker);

            assertThat(run.err()).contains("No ZooKeeper at " + address).hasLineCount(1);
        }
    }

    private Invocation importInto(int node, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-c", settings(node)));
        arguments.addAll(List.of(more));
        return run("import", arguments.toArray(String[]::new));
    }

    private Invocation run(String command, String... more) {
        List<String> arguments = new ArrayList<>(List.of("zookeeper", command, "--connect", znodes.address()));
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
