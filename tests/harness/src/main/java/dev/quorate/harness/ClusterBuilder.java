package dev.quorate.harness;

import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.node.catalog.feature.MetadataOnly;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.kafka.common.Uuid;

/** Describes a {@link Cluster}. Controllers are numbered from 1, brokers from 101 and observers from 201. */
public final class ClusterBuilder {
    /** A node to be made. */
    record Member(Role role, Kind kind) {}

    final List<Member> members = new ArrayList<>();
    final List<Consumer<ClusterNode>> adjustments = new ArrayList<>();
    final List<String> formatArguments = new ArrayList<>();
    IntFunction<String> hosts = id -> "127.0.0.1";
    String clusterId = Uuid.randomUuid().toString();
    Path parent = Checkout.scratch().resolve("clusters");
    boolean dynamic;
    List<String> standInFeatures = List.of();

    ClusterBuilder() {}

    /** Call it more than once for a mixed quorum. */
    public ClusterBuilder controllers(int count, Kind kind) {
        return add(count, Role.CONTROLLER, kind);
    }

    public ClusterBuilder brokers(int count, Kind kind) {
        return add(count, Role.BROKER, kind);
    }

    public ClusterBuilder observers(int count) {
        return add(count, Role.OBSERVER, Kind.QUORATE);
    }

    /** Makes the quorum one of {@code kraft.version} 1, found through bootstrap servers. */
    public ClusterBuilder dynamic() {
        dynamic = true;
        return this;
    }

    /** Makes the stand-in brokers say that they store no messages, so that a Quorate broker may join them. */
    public ClusterBuilder metadataOnlyStandIns() {
        standInFeatures = List.of(MetadataOnly.MARK.name());
        return this;
    }

    /** A setting for every node. */
    public ClusterBuilder set(String key, Object value) {
        return eachNode(node -> node.set(key, value));
    }

    public ClusterBuilder set(Role role, String key, Object value) {
        return eachNode(node -> {
            if (node.role() == role) {
                node.set(key, value);
            }
        });
    }

    /** Runs on each node, also those added later, after it has its default settings. */
    public ClusterBuilder eachNode(Consumer<ClusterNode> adjustment) {
        adjustments.add(adjustment);
        return this;
    }

    /** Replaces every node's cheap JVM options, as a benchmark must. */
    public ClusterBuilder jvmOptions(String... options) {
        return eachNode(node -> node.jvmOptions(options));
    }

    /** More arguments for formatting the controllers, such as {@code --release-version}. */
    public ClusterBuilder formatWith(String... arguments) {
        formatArguments.addAll(List.of(arguments));
        return this;
    }

    /** The host of each node, by id. */
    public ClusterBuilder hosts(IntFunction<String> hostOfNode) {
        hosts = hostOfNode;
        return this;
    }

    public ClusterBuilder clusterId(String id) {
        clusterId = id;
        return this;
    }

    /** Where the cluster makes its directory. */
    public ClusterBuilder under(Path directory) {
        parent = directory;
        return this;
    }

    /** The cluster, with nothing formatted or started. */
    public Cluster build() {
        return new Cluster(this);
    }

    /** Formats and starts every node, and waits for a leader and for the brokers. It needs plaintext listeners. */
    public Cluster start() {
        Cluster cluster = build();
        try {
            return cluster.format().start().awaitReady();
        } catch (RuntimeException | AssertionError e) {
            cluster.close();
            throw e;
        }
    }

    private ClusterBuilder add(int count, Role role, Kind kind) {
        members.addAll(Collections.nCopies(count, new Member(role, kind)));
        return this;
    }
}
