package dev.quorate.system.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import dev.quorate.node.transport.TestAuthority;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.Uuid;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The shipped command reads a secured ZooKeeper and a large one, and survives being killed. */
@Tag("long")
class ReadingIT {
    private static final int TOPICS = 2000;
    private static final int PARTITIONS = 100;

    @Test
    void logsInOverMutualTlsAndSasl() throws Exception {
        try (Cluster cluster = Cluster.builder().controllers(1, Kind.QUORATE).build()) {
            var authority = new TestAuthority("authority");
            Map<String, String> stores = authority.storeSettings(
                    authority.issueForHost("CN=zookeeper", "another-name"), cluster.directory(), "JKS");
            int port = Ports.next();
            var server = new StringBuilder("""
                    secureClientPortAddress=127.0.0.1
                    secureClientPort=%d
                    serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory
                    authProvider.sasl=org.apache.zookeeper.server.auth.SASLAuthenticationProvider
                    """.formatted(port));
            var broker = new StringBuilder("""
                    zookeeper.ssl.client.enable=true
                    zookeeper.ssl.enabled.protocols=TLSv1.3, TLSv1.2
                    """);
            stores.forEach((key, value) -> {
                server.append(key.replace("store.", "Store.") + "=" + value + "\n");
                broker.append("zookeeper." + key + "=" + value + "\n");
            });
            String serverLogin = jaas(cluster, "Server", "user_kafka=\"sesame\"");
            try (var zooKeeper = new Ensemble(cluster, server.toString(), serverLogin)) {
                zooKeeper.write("/latest_producer_id_block", "{\"version\":1,\"block_end\":\"41999\"}");
                zooKeeper
                        .client()
                        .setACL(
                                "/kafka/latest_producer_id_block",
                                new ArrayList<>(List.of(new ACL(ZooDefs.Perms.READ, new Id("sasl", "kafka")))),
                                -1);
                String address = "127.0.0.1:" + port + "/kafka";
                String anyHost = broker + "zookeeper.ssl.endpoint.identification.algorithm=\n";
                String login = jaas(cluster, "Client", "username=\"kafka\" password=\"sesame\"");

                Result anonymous = rehearse(cluster, address, anyHost);
                Result known = rehearse(cluster, address, anyHost, login);
                Result wrongSection = rehearse(cluster, address, anyHost, serverLogin);
                Result wrongHost = rehearse(cluster, address, broker + "zookeeper.connection.timeout.ms=4000", login);

                assertThat(wrongSection.err()).contains("Server.jaas", "Client section");
                assertThat(wrongHost.err()).contains("No ZooKeeper at");
                assertThat(anonymous.err())
                        .contains("refused to show /latest_producer_id_block")
                        .hasLineCount(1);
                assertThat(known.successfulOutput()).contains("next-producer-id: 42000");
            }
        }
    }

    private static Result rehearse(Cluster cluster, String address, String brokerSettings, String... jvmOptions)
            throws IOException {
        Path file = Files.writeString(cluster.directory().resolve("broker"), brokerSettings);
        List<String> arguments =
                List.of("import", "--dry-run", "--connect", address, "--broker-config", file.toString());
        return Processes.run(Kind.QUORATE.command(List.of(jvmOptions), "zookeeper", arguments));
    }

    /** Returns the JVM option that names the file. */
    private static String jaas(Cluster cluster, String section, String options) throws IOException {
        return "-Djava.security.auth.login.config="
                + Files.writeString(
                        cluster.directory().resolve(section + ".jaas"),
                        section + " { org.apache.zookeeper.server.auth.DigestLoginModule required " + options + "; };");
    }

    /** Prints the time that it took, and the shell's account of the CPU time. */
    @Test
    void importsTwoHundredThousandPartitions() throws Exception {
        try (Cluster cluster = Cluster.builder().controllers(1, Kind.QUORATE).build();
                var zooKeeper = new Ensemble(cluster)) {
            fill(zooKeeper, TOPICS);
            String settings = cluster.node(1).settingsFile().toString();
            ProcessBuilder command = Kind.QUORATE.command(
                    List.of(), "zookeeper", List.of("import", "--connect", zooKeeper.connect(), "-c", settings));
            command.command().addAll(0, List.of("sh", "-c", "\"$@\" && times", "sh"));

            long start = System.nanoTime();
            String output = Processes.run(command).successfulOutput();
            System.out.println(output + "Elapsed: " + Duration.ofNanos(System.nanoTime() - start));

            assertThat(output).contains("partitions: " + TOPICS * PARTITIONS, "topic-configs: " + TOPICS);
            assertThat(zooKeeper.quorate("verify", "-c", settings).successfulOutput())
                    .contains(": 0 differ");
        }
    }

    @Test
    void anImportThatIsKilledWhileItWritesStartsNothingAndCanBeRepeated() throws Exception {
        try (Cluster cluster = Cluster.builder().controllers(1, Kind.QUORATE).build();
                var zooKeeper = new Ensemble(cluster)) {
            fill(zooKeeper, 100);
            ClusterNode node = cluster.node(1);
            Await.that("an import is killed before it ends").until(() -> killsMidway(zooKeeper, node));

            assertThat(node.start().awaitExit()).isNotZero();
            assertThat(node.log()).contains("not formatted");

            zooKeeper.quorate("import", "-c", node.settingsFile()).successfulOutput();
            assertThat(zooKeeper.quorate("verify", "-c", node.settingsFile()).successfulOutput())
                    .contains(": 0 differ");
            node.start();
            cluster.awaitLeader();
        }
    }

    /** False if the import was quicker than the signal. */
    private static boolean killsMidway(Ensemble zooKeeper, ClusterNode node) {
        node.wipe();
        List<String> arguments = List.of(
                "import",
                "--connect",
                zooKeeper.connect(),
                "-c",
                node.settingsFile().toString());
        Process importing = Processes.start(Kind.QUORATE.command(List.of(), "zookeeper", arguments));
        Path log = node.dataDirectory().resolve("__cluster_metadata-0");
        while (importing.isAlive() && !Files.exists(log)) {
            LockSupport.parkNanos(1_000_000);
        }
        importing.destroyForcibly().onExit().join();
        return Files.exists(log) && !Files.exists(node.dataDirectory().resolve("meta.properties"));
    }

    private static void fill(Ensemble zooKeeper, int topics) throws Exception {
        for (String path : List.of("/brokers", "/brokers/topics", "/config", "/config/topics")) {
            zooKeeper.write(path, "");
        }
        for (int topic = 0; topic < topics; topic++) {
            zooKeeper.client().multi(topic("topic-" + topic));
        }
    }

    private static List<Op> topic(String name) {
        String path = "/brokers/topics/" + name;
        var replicas = new StringJoiner(",");
        List<Op> znodes = new ArrayList<>(List.of(create(path + "/partitions", "")));
        for (int index = 0; index < PARTITIONS; index++) {
            replicas.add("'" + index + "':[1,2,3]");
            znodes.add(create(path + "/partitions/" + index, ""));
            znodes.add(create(
                    path + "/partitions/" + index + "/state",
                    "{'controller_epoch':4,'leader':1,'version':1,'leader_epoch':" + index + ",'isr':[1]}"));
        }
        znodes.add(
                0,
                create(path, "{'version':3,'topic_id':'" + Uuid.randomUuid() + "','partitions':{" + replicas + "}}"));
        znodes.add(create("/config/topics/" + name, "{'version':1,'config':{'retention.ms':'1000'}}"));
        return znodes;
    }

    private static Op create(String path, String json) {
        return Op.create(
                "/kafka" + path,
                json.replace('\'', '"').getBytes(StandardCharsets.UTF_8),
                ZooDefs.Ids.OPEN_ACL_UNSAFE,
                CreateMode.PERSISTENT);
    }
}
