package dev.quorate.tools.admin.cluster;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.client.Refusals;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData.DescribeClusterBroker;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "list-endpoints",
        description = "Lists the brokers or, with --bootstrap-controller, the controllers.",
        footer =
                "%nExample:%n  quorate cluster list-endpoints --bootstrap-server localhost:9092 --include-fenced-brokers")
final class ListEndpointsCommand extends ClusterSubcommand {
    private static final int RACK_WIDTH_WITHOUT_RACKS = 10;

    @Option(names = "--include-fenced-brokers", description = "Also brokers that are registered but not serving.")
    private boolean includeFenced;

    @Mixin
    private final JsonOption json = new JsonOption();

    @Override
    void run(Admin admin) {
        if (includeFenced && admin.isAtControllers()) {
            throw usageError("--include-fenced-brokers goes only with --bootstrap-server.");
        }
        var cluster = includeFenced
                ? admin.client()
                        .call(Apis.DESCRIBE_CLUSTER, new DescribeClusterRequestData().setIncludeFencedBrokers(true))
                : admin.client().describeCluster();
        Refusals.check("describe the cluster", cluster.errorCode(), cluster.errorMessage());
        var nodes = cluster.brokers().stream()
                .sorted(Comparator.comparing(DescribeClusterBroker::brokerId))
                .toList();
        if (json.isWanted()) {
            admin.terminal()
                    .printJson(
                            nodes.stream().map(ListEndpointsCommand::toFields).toList());
        } else {
            printTable(admin, nodes);
        }
    }

    private static void printTable(Admin admin, List<DescribeClusterBroker> nodes) {
        int hostWidth =
                nodes.stream().mapToInt(node -> node.host().length()).max().orElse(0);
        int rackWidth = nodes.stream()
                .filter(node -> node.rack() != null)
                .mapToInt(node -> node.rack().length())
                .max()
                .orElse(RACK_WIDTH_WITHOUT_RACKS);
        String layout = "%-10s %-" + Math.max(1, hostWidth) + "s %-10s %-" + Math.max(1, rackWidth) + "s "
                + (admin.isAtControllers() ? "" : "%-10s ") + "%6$-15s";
        admin.terminal().println(String.format(layout, "ID", "HOST", "PORT", "RACK", "STATE", "ENDPOINT_TYPE"));
        for (DescribeClusterBroker node : nodes) {
            admin.terminal()
                    .println(String.format(
                            layout,
                            node.brokerId(),
                            node.host(),
                            node.port(),
                            node.rack(),
                            node.isFenced() ? "fenced" : "unfenced",
                            admin.isAtControllers() ? "controller" : "broker"));
        }
    }

    private static Fields toFields(DescribeClusterBroker node) {
        return new Fields()
                .with("id", node.brokerId())
                .with("host", node.host())
                .with("port", node.port())
                .with("rack", node.rack())
                .with("fenced", node.isFenced());
    }
}
