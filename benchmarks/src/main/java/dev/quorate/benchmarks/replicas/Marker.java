package dev.quorate.benchmarks.replicas;

import dev.quorate.harness.Await;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Wire;
import java.util.List;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;

/** One topic's config, which every write changes. A node that shows its last value has replayed all that came before. */
final class Marker {
    static final String TOPIC = ReplicaScenario.PREFIX + 0;
    static final String KEY = "retention.ms";

    private long lastValue = 1_000_000;

    IncrementalAlterConfigsRequestData nextWrite() {
        return Requests.setTopicConfig(TOPIC, KEY, Long.toString(++lastValue));
    }

    /** For every key of the topic, as Kafka's admin client asks. */
    DescribeConfigsRequestData read() {
        DescribeConfigsRequestData request = Requests.describeTopicConfig(List.of(TOPIC), KEY);
        request.resources().get(0).setConfigurationKeys(null);
        return request;
    }

    boolean isIn(DescribeConfigsResponseData response) {
        return response.results().get(0).configs().stream()
                .anyMatch(config ->
                        config.name().equals(KEY) && Long.toString(lastValue).equals(config.value()));
    }

    void awaitOn(ClusterNode node) {
        Await.that(node + " shows the last write")
                .failFast(node::requireRunning)
                .until(() -> {
                    try (Wire wire = node.connect()) {
                        return isIn(wire.call(read(), DescribeConfigsResponseData.class));
                    }
                });
    }
}
