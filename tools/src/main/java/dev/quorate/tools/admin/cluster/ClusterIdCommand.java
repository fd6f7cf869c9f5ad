package dev.quorate.tools.admin.cluster;

import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "cluster-id",
        description = "Prints the cluster's id.",
        footer = "%nExample:%n  quorate cluster cluster-id --bootstrap-server localhost:9092")
final class ClusterIdCommand extends ClusterSubcommand {
    @Mixin
    private final JsonOption json = new JsonOption();

    @Override
    void run(Admin admin) {
        String id = admin.client().describeCluster().clusterId();
        if (json.isWanted()) {
            admin.terminal().printJson(new Fields().with("clusterId", id));
        } else {
            admin.terminal().println("Cluster ID: " + id);
        }
    }
}
