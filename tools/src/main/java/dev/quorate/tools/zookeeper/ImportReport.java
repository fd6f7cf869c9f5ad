package dev.quorate.tools.zookeeper;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.zookeeper.ZooKeeperCluster;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What an import carries, what it wants the operator to know, and what stops it. */
record ImportReport(ZooKeeperCluster cluster, List<String> notes, List<String> obstacles) {
    void print(Terminal terminal) {
        terminal.println("Cluster " + cluster.id() + ", at metadata.version "
                + cluster.image().metadataVersion() + ":");
        counts().forEach((kind, count) -> terminal.println("  " + kind + ": " + count));
        notes.forEach(note -> terminal.println("Note: " + note));
        obstacles.forEach(obstacle -> terminal.println("Obstacle: " + obstacle));
    }

    Fields toFields() {
        return new Fields()
                .with("clusterId", cluster.id())
                .with("metadataVersion", cluster.image().metadataVersion())
                .with("carried", counts())
                .with("notes", notes)
                .with("obstacles", obstacles);
    }

    private Map<String, Long> counts() {
        MetadataImage image = cluster.image();
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("topics", (long) image.topics().count());
        counts.put("partitions", (long) image.topics().partitionCount());
        counts.put("reassignments", (long) image.topics().reassigningCount());
        counts.put("topic-configs", 0L);
        image.configs()
                .forEach(
                        ConfigRecord.TOPIC, (name, all) -> counts.merge("topic-configs", (long) all.size(), Long::sum));
        counts.put("broker-configs", 0L);
        image.configs()
                .forEach(
                        ConfigRecord.BROKER,
                        (name, all) -> counts.merge("broker-configs", (long) all.size(), Long::sum));
        counts.put("quotas", 0L);
        image.quotas().forEach((entity, all) -> counts.merge("quotas", (long) all.size(), Long::sum));
        counts.put("scram-credentials", (long) image.scram().all().size());
        counts.put("acls", (long) image.acls().count());
        counts.put("delegation-tokens", (long) image.tokens().all().size());
        counts.put("next-producer-id", image.nextProducerId());
        return counts;
    }
}
