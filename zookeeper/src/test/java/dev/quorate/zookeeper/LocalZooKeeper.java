package dev.quorate.zookeeper;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** A ZooKeeper inside this JVM. */
public final class LocalZooKeeper {
    private final ZooKeeperServer server;
    private final ServerCnxnFactory connections;
    private final ZooKeeper client;

    public LocalZooKeeper(Path directory) throws IOException, InterruptedException {
        server = new ZooKeeperServer(directory.toFile(), directory.toFile(), 2000);
        connections = ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
        connections.startup(server);
        client = new ZooKeeper(address(), 40_000, event -> {});
    }

    public String address() {
        return "127.0.0.1:" + connections.getLocalPort();
    }

    /** Makes the parents too. Single quotes stand for double ones. */
    void write(String path, String json) throws InterruptedException, KeeperException {
        byte[] data = json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
        String parent = path.substring(0, path.lastIndexOf('/'));
        if (!parent.isEmpty() && client.exists(parent, false) == null) {
            write(parent, "");
        }
        if (client.exists(path, false) == null) {
            client.create(path, data.length == 0 ? null : data, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        } else {
            client.setData(path, data, -1);
        }
    }

    /** Covers every znode's path, data and version. */
    long digest() {
        return server.getZKDatabase().getDataTree().getTreeDigest();
    }

    public void stop() throws InterruptedException {
        client.close();
        connections.shutdown();
    }
}
