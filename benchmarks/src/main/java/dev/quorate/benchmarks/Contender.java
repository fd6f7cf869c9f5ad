package dev.quorate.benchmarks;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.Kind;
import java.util.Arrays;

/** Whose controllers are measured, and on which settings. */
public enum Contender {
    QUORATE("quorate"),
    KAFKA_LINGER_0("kafka-linger-0"),
    KAFKA_DEFAULTS("kafka-defaults");

    private static final String HEAP = "-Xmx4g";

    /** A system property with one more JVM option for every node, such as a profiler's agent. */
    private static final String EXTRA_OPTIONS = "benchmark.agent";

    private final String label;

    Contender(String label) {
        this.label = label;
    }

    public static Contender labelled(String label) {
        return Arrays.stream(values())
                .filter(each -> each.label.equals(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Choose among " + Arrays.toString(values())));
    }

    public Kind kind() {
        return this == QUORATE ? Kind.QUORATE : Kind.KAFKA;
    }

    /** Three controllers in a static quorum. Kafka gets the collector that its own start script chooses. */
    public ClusterBuilder quorum() {
        ClusterBuilder builder = Cluster.builder().controllers(3, kind());
        builder.jvmOptions(this == QUORATE ? new String[] {HEAP} : new String[] {HEAP, "-XX:+UseG1GC"});
        String extra = System.getProperty(EXTRA_OPTIONS);
        if (extra != null) {
            builder.eachNode(node -> node.addJvmOptions(extra));
        }
        return this == KAFKA_LINGER_0 ? builder.set("controller.quorum.append.linger.ms", 0) : builder;
    }

    @Override
    public String toString() {
        return label;
    }
}
