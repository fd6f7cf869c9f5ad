package dev.quorate.tools.demo;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.tools.Main;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.cli.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Shows a cluster at work, and a failover. */
@Command(
        name = "demo",
        description = {
            "Starts three controllers and three brokers on loopback, writes some metadata,",
            "kills the active controller, times the failover, and cleans up."
        },
        footer = "%nExample:%n  quorate demo --keep")
public final class DemoCommand extends Subcommand {
    @Option(names = "--keep", description = "Leave the cluster running, and print commands to try on it.")
    private boolean keep;

    @Override
    protected int run(Terminal terminal) throws IOException {
        String launcher = System.getProperty("quorate.launcher");
        if (launcher == null) {
            throw new CommandException("The demo starts its nodes through the launcher. Run it as 'bin/quorate demo'.");
        }
        LocalCluster cluster = LocalCluster.create();
        try (NodeProcesses nodes = new NodeProcesses(cluster, launcher);
                DemoSteps steps = new DemoSteps(cluster, terminal, nodes::requireAllRunning)) {
            launch(cluster, nodes, steps, terminal);
            showMetadata(steps, terminal);
            int killed = failOver(nodes, steps, terminal);

            terminal.println("");
            terminal.println("$ quorate metadata-quorum describe --status");
            String controllers = cluster.addressList(LocalCluster.CONTROLLERS);
            int exitCode = Main.run(
                    terminal, "metadata-quorum", "--bootstrap-controller", controllers, "describe", "--status");
            terminal.println("");
            if (keep) {
                nodes.start(killed);
                printNextSteps(cluster, Text.shellWord(launcher), nodes.keep(), terminal);
            } else {
                terminal.println("Stopping the cluster. 'quorate demo --keep' leaves it running.");
            }
            return exitCode;
        }
    }

    private static void launch(LocalCluster cluster, NodeProcesses nodes, DemoSteps steps, Terminal terminal)
            throws IOException {
        terminal.println("Starting 3 controllers and 3 brokers in " + cluster.directory());
        long start = Clock.SYSTEM.monotonicMs();
        for (int id : LocalCluster.CONTROLLERS) {
            nodes.start(id);
        }
        int leader = steps.awaitLeader();
        terminal.println(
                "  controller " + leader + " leads, " + (Clock.SYSTEM.monotonicMs() - start) + " ms after launch");
        for (int id : LocalCluster.BROKERS) {
            nodes.start(id);
        }
        steps.awaitBrokers();
        terminal.println("  brokers " + LocalCluster.BROKERS + " are registered");
    }

    private static void showMetadata(DemoSteps steps, Terminal terminal) {
        int writer = LocalCluster.BROKERS.get(0);
        int reader = LocalCluster.BROKERS.get(2);
        terminal.println("");
        terminal.println("Creating a topic, a config and an ACL through broker " + writer + ". The cache of broker "
                + reader + " has:");
        steps.write(writer);
        steps.showCache(reader);
    }

    /** Returns the controller that it killed. */
    private static int failOver(NodeProcesses nodes, DemoSteps steps, Terminal terminal) {
        int leader = steps.awaitLeader();
        terminal.println("");
        terminal.println("Killing the active controller, " + leader + ", with SIGKILL");
        terminal.flush();

        Duration failover = steps.timeFailover(leader, () -> nodes.kill(leader));
        terminal.println("  failover: controller " + steps.awaitLeader() + " committed the next write "
                + failover.toMillis() + " ms later");
        return leader;
    }

    private static void printNextSteps(LocalCluster cluster, String quorate, List<Long> pids, Terminal terminal) {
        String controllers = " --bootstrap-controller " + cluster.addressList(LocalCluster.CONTROLLERS);
        String broker = cluster.address(LocalCluster.BROKERS.get(0)).toString();
        terminal.println("The killed controller is starting again, and the cluster stays up. Try:");
        terminal.println("  " + quorate + " metadata-quorum" + controllers + " health");
        terminal.println("  " + quorate + " metadata-quorum" + controllers + " transfer-leadership");
        terminal.println("  " + quorate + " metadata-quorum --bootstrap-server " + broker + " describe --replication");
        terminal.println(
                "Kafka's own tools take --bootstrap-server " + broker + " too. To stop it and delete its files:");
        terminal.println("  kill -9 " + pids.stream().map(String::valueOf).collect(Collectors.joining(" ")) + "; rm -r "
                + Text.shellWord(cluster.directory().toString()));
    }
}
