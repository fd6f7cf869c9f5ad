package dev.quorate.tools.admin.cluster;

import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.client.ClusterOptions;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The group, with the flags of Kafka's {@code kafka-cluster.sh}. */
@Command(
        name = "cluster",
        description = "Shows the cluster's id and nodes, and forgets nodes that are gone for good.",
        footer = "%nExample:%n  quorate cluster list-endpoints --bootstrap-server localhost:9092")
public final class ClusterCommand extends Subcommand {
    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    @Override
    protected List<Class<? extends Subcommand>> members() {
        return List.of(
                ClusterIdCommand.class,
                ListEndpointsCommand.class,
                UnregisterBrokerCommand.class,
                UnregisterControllerCommand.class);
    }
}
