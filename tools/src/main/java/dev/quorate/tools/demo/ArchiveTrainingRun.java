package dev.quorate.tools.demo;

import dev.quorate.node.transport.NettyNetwork;
import dev.quorate.server.Server;
import dev.quorate.tools.Main;
import dev.quorate.tools.cli.ClientWarmUp;
import dev.quorate.tools.cli.SettingsSources;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.logging.DirectLogback;
import dev.quorate.tools.server.NodeProcess;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The demo inside one JVM. The classes that it loads are the ones that go into the launcher's class archive. */
public final class ArchiveTrainingRun {
    private ArchiveTrainingRun() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        DirectLogback.choose();
        NettyNetwork.disableNameCache();
        ClientWarmUp.beginIfNeeded("--bootstrap-controller");
        ClientWarmUp.await();
        // A node publishes its beans after a delay that this run may not outlast.
        ManagementFactory.getPlatformMBeanServer();
        LocalCluster cluster = LocalCluster.create();
        Map<Integer, Server> nodes = new TreeMap<>();
        Terminal terminal = Terminal.system();
        try (DemoSteps steps = new DemoSteps(cluster, terminal, () -> {})) {
            for (int id : cluster.addresses().keySet()) {
                nodes.put(id, NodeProcess.start(SettingsSources.load(cluster.settingsFile(id), Map.of())));
            }
            int leader = steps.awaitLeader();
            steps.awaitBrokers();
            steps.write(LocalCluster.BROKERS.get(0));
            steps.showCache(LocalCluster.BROKERS.get(1));

            steps.timeFailover(leader, Objects.requireNonNull(nodes.get(leader))::close);
            nodes.put(leader, NodeProcess.start(SettingsSources.load(cluster.settingsFile(leader), Map.of())));

            String controllers = "--bootstrap-controller=" + cluster.addressList(LocalCluster.CONTROLLERS);
            Main.run(terminal, "metadata-quorum", controllers, "describe", "--status");
            Main.run(terminal, "metadata-quorum", controllers, "health", "--json");
            Main.run(terminal, "topics", controllers, "--describe");
            Main.run(terminal, "configs", controllers, "--describe", "--entity-type", "topics");
            Main.run(terminal, "acls", controllers, "--list");
            Main.run(terminal, "features", controllers, "describe");
            Main.run(terminal, "shell", controllers, "tree");
            Main.run(terminal, "history", controllers);
            Main.run(
                    terminal,
                    "storage",
                    "check",
                    "-c",
                    cluster.settingsFile(leader).toString());
            Main.run(terminal, "server", "--help");
            Main.run(terminal, "completion");
        } finally {
            // Brokers have the higher ids, and stop cleanly only while there is a quorum.
            List<Server> started = new ArrayList<>(nodes.values());
            Collections.reverse(started);
            started.forEach(Server::close);
            cluster.delete();
        }
    }
}
