package dev.quorate.system.zookeeper;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** One process of the ZooKeeper that Kafka 3.9.2 ships with, and a chroot in it for a test's cluster. */
final class Ensemble implements AutoCloseable {
    static final Kind OLD_KAFKA = Kind.kafka("3.9.2");
    private static final String CHROOT = "/kafka";
    private static final List<String> KRAFT_KEYS =
            List.of("process.roles", "controller.quorum.voters", "controller.listener.names");

    private final int port = Ports.next();
    private final String address = "127.0.0.1:" + port;
    private final Process process;
    private final ZooKeeper client;

    Ensemble(Cluster cluster) throws IOException, InterruptedException, KeeperException {
        this(cluster, "");
    }

    /** Gives the ZooKeeper-mode cluster the id that the harness chose. */
    Ensemble(Cluster cluster, String moreSettings, String... jvmOptions)
            throws IOException, InterruptedException, KeeperException {
        List<String> options = new ArrayList<>(OLD_KAFKA.cheapJvmOptions());
        options.addAll(List.of(jvmOptions));
        Path settings = Files.writeString(
                cluster.directory().resolve("zoo.cfg"),
                """
                dataDir=%s
                clientPortAddress=127.0.0.1
                clientPort=%s
                admin.enableServer=false
                """.formatted(cluster.directory().resolve("zookeeper"), port) + moreSettings);
        process = Processes.start(OLD_KAFKA
                .command(options, "org.apache.zookeeper.server.ZooKeeperServerMain", List.of(settings.toString()))
                .redirectErrorStream(true)
                .redirectOutput(
                        Redirect.to(cluster.directory().resolve("zookeeper.log").toFile())));
        Await.that("ZooKeeper listens").until(() -> {
            try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return socket.isConnected();
            }
        });
        client = new ZooKeeper(address, 40_000, event -> {});
        Await.that("ZooKeeper answers").until(() -> client.exists("/", false) != null);
        write("", "");
        write("/cluster", "");
        write("/cluster/id", "{\"version\":\"1\",\"id\":\"" + cluster.id() + "\"}");
    }

    ZooKeeper client() {
        return client;
    }

    String connect() {
        return address + CHROOT;
    }

    /** Turns a broker of the harness into a ZooKeeper-mode one, and returns what turns it back. */
    Runnable adopt(ClusterNode broker) {
        Map<String, String> kraft = Map.copyOf(broker.settings());
        KRAFT_KEYS.forEach(broker::unset);
        broker.set("zookeeper.connect", connect()).set("zookeeper.connection.timeout.ms", 60_000);
        return () -> {
            broker.unset("zookeeper.connect").unset("zookeeper.connection.timeout.ms");
            KRAFT_KEYS.forEach(key -> broker.set(key, kraft.get(key)));
        };
    }

    String read(String path) throws InterruptedException, KeeperException {
        return new String(client.getData(CHROOT + path, false, null), StandardCharsets.UTF_8);
    }

    List<String> children(String path) throws InterruptedException, KeeperException {
        return client.getChildren(CHROOT + path, false);
    }

    void write(String path, String text) throws InterruptedException, KeeperException {
        byte[] data = text.getBytes(StandardCharsets.UTF_8);
        if (client.exists(CHROOT + path, false) == null) {
            client.create(CHROOT + path, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        } else {
            client.setData(CHROOT + path, data, -1);
        }
    }

    /** Runs {@code quorate zookeeper COMMAND} against it. */
    Result quorate(String command, Object... arguments) {
        List<String> words = new ArrayList<>(List.of("zookeeper", command, "--connect", connect()));
        Arrays.stream(arguments).map(Object::toString).forEach(words::add);
        return Result.ofQuorate(words.toArray(String[]::new));
    }

    @Override
    public void close() {
        try {
            client.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }
}
