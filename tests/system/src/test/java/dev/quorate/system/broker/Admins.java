package dev.quorate.system.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.KafkaTools;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Wire;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;

/** Short forms of what these tests ask of Kafka's admin client and tools. */
final class Admins {
    private Admins() {}

    static <T> T get(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    static List<TopicPartitionInfo> partitions(Admin admin, String topic) {
        return get(admin.describeTopics(List.of(topic)).allTopicNames())
                .get(topic)
                .partitions();
    }

    static List<Integer> ids(Collection<Node> nodes) {
        return nodes.stream().map(Node::id).toList();
    }

    /** Waits until every broker has been put back in every ISR. */
    static void awaitFullIsrs(Admin admin) {
        Await.that("every ISR is full").until(() -> {
            Set<String> names = get(
                    admin.listTopics(new ListTopicsOptions().listInternal(true)).names());
            Collection<TopicDescription> topics =
                    get(admin.describeTopics(names).allTopicNames()).values();
            return topics.stream()
                    .flatMap(topic -> topic.partitions().stream())
                    .allMatch(partition ->
                            partition.isr().size() == partition.replicas().size());
        });
    }

    /** Runs one of Kafka's tools against the brokers. The command's words are split at spaces. */
    static String kafka(Cluster cluster, String command) {
        var words = new ArrayList<>(List.of(command.split(" ", -1)));
        String tool = words.remove(0);
        // The cluster tool alone takes its address after the sub-command.
        words.addAll(tool.equals("cluster") ? 1 : 0, List.of("--bootstrap-server", cluster.bootstrapServers()));
        return KafkaTools.run(tool, words.toArray(String[]::new)).successfulOutput();
    }

    /** As {@link #kafka}, for a read that may go to a broker that has not yet seen an earlier write. */
    static void awaitOutput(Cluster cluster, String command, String... expected) {
        Await.that(command)
                .untilAsserted(() -> assertThat(kafka(cluster, command)).contains(expected));
    }

    /** The everyday uses of Kafka's topics, configs and acls tools. The cluster needs an authorizer. */
    static void useTopicsConfigsAndAcls(Cluster cluster) {
        kafka(
                cluster,
                "topics --create --topic tooled --partitions 2 --replication-factor 2 --config retention.ms=1000000");
        awaitOutput(cluster, "topics --list", "tooled");
        Await.that("the topic grows")
                .until(() -> kafka(cluster, "topics --alter --topic tooled --partitions 3") != null);
        awaitOutput(cluster, "topics --describe --topic tooled", "PartitionCount: 3", "retention.ms=1000000");

        for (String entity :
                List.of("topics --entity-name tooled", "brokers --entity-default", "users --entity-name alice")) {
            String config = switch (entity.charAt(0)) {
                case 't' -> "max.message.bytes=4242";
                case 'b' -> "log.retention.ms=424242424";
                default -> "producer_byte_rate=4242";
            };
            kafka(cluster, "configs --alter --entity-type " + entity + " --add-config " + config);
            awaitOutput(cluster, "configs --describe --entity-type " + entity, config);
        }

        String acl = " --allow-principal User:alice --operation Read --topic tooled";
        kafka(cluster, "acls --add" + acl);
        awaitOutput(cluster, "acls --list --topic tooled", "principal=User:alice", "operation=READ");
        kafka(cluster, "acls --remove --force" + acl);
        Await.that("the ACL is gone").until(() -> !kafka(cluster, "acls --list").contains("alice"));

        kafka(cluster, "topics --delete --topic tooled");
        Await.that("the topic is gone")
                .until(() -> !kafka(cluster, "topics --list").contains("tooled"));
    }

    static ClusterBuilder withAuthorizer(ClusterBuilder builder) {
        return builder.set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("super.users", "User:ANONYMOUS");
    }

    /** Writes through one node, and reads each write back from it with no wait. */
    static void assertReadsItsWrites(ClusterNode node, int writes) {
        String topic = "own-writes-" + node.id();
        try (Wire wire = node.connect()) {
            var created = wire.call(Requests.createTopics(List.of(topic), 1, 1), CreateTopicsResponseData.class);
            assertThat(created.topics().find(topic).errorCode()).isZero();
            assertThat(topicsOf(wire)).contains(topic);
            for (int i = 1; i <= writes; i++) {
                wire.call(
                        Requests.setTopicConfig(topic, "retention.ms", "" + i),
                        IncrementalAlterConfigsResponseData.class);
                var read = wire.call(
                        Requests.describeTopicConfig(List.of(topic), "retention.ms"),
                        DescribeConfigsResponseData.class);
                assertThat(read.results().get(0).configs().get(0).value()).isEqualTo("" + i);
            }
        }
    }

    static List<String> topicsOf(ClusterNode node) {
        try (Wire wire = node.connect()) {
            return topicsOf(wire);
        }
    }

    private static List<String> topicsOf(Wire wire) {
        return wire.call(new MetadataRequestData().setTopics(null), MetadataResponseData.class).topics().stream()
                .map(topic -> topic.name())
                .toList();
    }
}
