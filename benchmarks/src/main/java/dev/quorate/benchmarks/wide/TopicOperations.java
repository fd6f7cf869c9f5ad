package dev.quorate.benchmarks.wide;

import static dev.quorate.benchmarks.wide.Operation.counted;
import static dev.quorate.benchmarks.wide.Operation.numbered;
import static dev.quorate.benchmarks.wide.Operation.read;
import static dev.quorate.benchmarks.wide.Operation.write;
import static dev.quorate.benchmarks.wide.Operation.writes;

import dev.quorate.benchmarks.Stage;
import dev.quorate.harness.Requests;
import java.util.List;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.protocol.ApiMessage;

/** Topics and their configs. */
final class TopicOperations {
    private static final int TIMEOUT_MS = 120_000;
    private static final byte TOPIC = ConfigResource.Type.TOPIC.id();
    private static final String KEY = "retention.ms";
    private static final int PARTS = 10;

    private TopicOperations() {}

    static List<Operation> lifeOf(int topics) {
        List<String> names = numbered(topics, i -> "passing-" + i);
        return List.of(
                write(counted("CreateTopics", topics, "topic"), 2 * topics, client -> create(names)),
                write(counted("CreatePartitions", topics, "topic"), topics, client -> grow(names, 2)),
                write(counted("AlterConfigs", topics, "topic"), topics, client -> replaceConfigs(names, "1000")),
                write(counted("IncrementalAlterConfigs", topics, "topic"), topics, client -> setConfig(names, "2000")),
                read(
                        counted("DescribeConfigs", topics, "topic"),
                        client -> describeConfigs(names),
                        DescribeConfigsResponseData.class,
                        reply -> countWithValue(reply, "2000") == topics),
                write(counted("DeleteTopics", topics, "topic"), topics, client -> delete(names)));
    }

    /** A request may hold 10,000 records, so the topic has to grow in steps. */
    static List<Operation> hugeTopic() {
        List<String> name = List.of("huge");
        int step = 5000;
        return List.of(
                writes(
                        "a topic of 100,000 partitions: create, 5,000 a request",
                        100_000 / step,
                        step,
                        (client, part) -> part == 0
                                ? Requests.createTopics(name, step, Stage.REPLICAS)
                                : grow(name, (part + 1) * step)),
                writes(
                        "a topic of 100,000 partitions: add one partition, 100 times",
                        100,
                        1,
                        (client, part) -> grow(name, 100_001 + part)),
                write("a topic of 100,000 partitions: delete", 1, client -> delete(name)));
    }

    static List<Operation> manyTopics() {
        return List.of(
                writes(
                        "create 10,000 topics, 1,000 a request",
                        PARTS,
                        2000,
                        (client, part) -> create(thousand("many-", part))),
                deleteTenThousand("delete 10,000 topics, 1,000 a request", "many-"));
    }

    static Operation deleteTenThousand(String name, String prefix) {
        return writes(name, PARTS, 1000, (client, part) -> delete(thousand(prefix, part)));
    }

    static DeleteTopicsRequestData delete(List<String> names) {
        return new DeleteTopicsRequestData()
                .setTimeoutMs(TIMEOUT_MS)
                .setTopics(names.stream()
                        .map(name -> new DeleteTopicState().setName(name))
                        .toList());
    }

    private static List<String> thousand(String prefix, int part) {
        return numbered(1000, i -> prefix + (part * 1000 + i));
    }

    private static ApiMessage create(List<String> names) {
        return Requests.createTopics(names, 1, Stage.REPLICAS);
    }

    private static ApiMessage grow(List<String> names, int partitions) {
        var request = new CreatePartitionsRequestData().setTimeoutMs(TIMEOUT_MS);
        for (String name : names) {
            request.topics()
                    .add(new CreatePartitionsTopic()
                            .setName(name)
                            .setCount(partitions)
                            .setAssignments(null));
        }
        return request;
    }

    private static ApiMessage replaceConfigs(List<String> names, String value) {
        var request = new AlterConfigsRequestData();
        for (String name : names) {
            var resource = new AlterConfigsRequestData.AlterConfigsResource()
                    .setResourceType(TOPIC)
                    .setResourceName(name);
            resource.configs()
                    .add(new AlterConfigsRequestData.AlterableConfig()
                            .setName(KEY)
                            .setValue(value));
            request.resources().add(resource);
        }
        return request;
    }

    private static ApiMessage setConfig(List<String> names, String value) {
        var request = new IncrementalAlterConfigsRequestData();
        for (String name : names) {
            Requests.setTopicConfig(name, KEY, value)
                    .resources()
                    .forEach(each -> request.resources().add(each.duplicate()));
        }
        return request;
    }

    /** With every key, as the admin client asks. */
    private static ApiMessage describeConfigs(List<String> names) {
        DescribeConfigsRequestData request = Requests.describeTopicConfig(names, KEY);
        request.resources().forEach(resource -> resource.setConfigurationKeys(null));
        return request;
    }

    private static long countWithValue(DescribeConfigsResponseData reply, String value) {
        return reply.results().stream()
                .flatMap(result -> result.configs().stream())
                .filter(config -> config.name().equals(KEY) && value.equals(config.value()))
                .count();
    }
}
