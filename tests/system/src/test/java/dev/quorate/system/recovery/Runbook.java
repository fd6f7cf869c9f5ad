package dev.quorate.system.recovery;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The steps of the manual's recovery runbooks, on a harness cluster. */
final class Runbook {
    private Runbook() {}

    static Result quorate(Object... words) {
        List<String> flat = new ArrayList<>();
        for (Object word : words) {
            if (word instanceof List<?> several) {
                several.forEach(each -> flat.add(each.toString()));
            } else {
                flat.add(word.toString());
            }
        }
        return Result.ofQuorate(flat.toArray(String[]::new));
    }

    static Path backUp(Cluster cluster) {
        Path file = cluster.directory().resolve("metadata.backup");
        quorate("backup", "--bootstrap-controller", cluster.bootstrapControllers(), "--output", file)
                .successfulOutput();
        return file;
    }

    /** Takes a copy on every broker, and returns the flags that name them. */
    static List<Object> collectBrokerCopies(Cluster cluster) {
        List<Object> flags = new ArrayList<>();
        for (ClusterNode broker : cluster.brokers()) {
            Path file = cluster.directory().resolve("broker-" + broker.id() + ".backup");
            quorate("backup", "--directory", broker.dataDirectory(), "--output", file)
                    .successfulOutput();
            flags.addAll(List.of("--broker-copy", file));
        }
        return flags;
    }

    static Path seedFile(Cluster cluster) {
        return cluster.directory().resolve("quorum.seed");
    }

    static void seedOthers(Cluster cluster, List<ClusterNode> others) throws IOException {
        for (ClusterNode node : others) {
            quorate("restore", "--seed", seedFile(cluster), "-c", node.settingsFile(), "--yes")
                    .successfulOutput();
        }
        Files.delete(seedFile(cluster));
    }

    /** Gives a dynamic quorum a voter on an empty disk. */
    static void addVoter(Cluster cluster, ClusterNode node) {
        node.wipe();
        cluster.formatToJoin(node);
        node.start().awaitListening();
        Await.that(node + " is added")
                .untilAsserted(() -> quorate(
                                "metadata-quorum",
                                "--bootstrap-controller",
                                cluster.bootstrapControllers(),
                                "--command-config",
                                node.settingsFile(),
                                "add-controller")
                        .successfulOutput());
    }

    static List<Integer> voters(Cluster cluster) {
        return cluster.client().describeQuorum().currentVoters().stream()
                .map(voter -> voter.replicaId())
                .sorted()
                .toList();
    }
}
