package dev.quorate.system.differential;

import java.util.List;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsAssignment;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.image.TopicImage;

/** Requests that create and delete partitions. Placement is random, so only a validation leaves it to the controller. */
final class TopicRequests {
    private TopicRequests() {}

    static ApiMessage creation(Draw draw) {
        boolean validateOnly = draw.percent(25);
        var request = new CreateTopicsRequestData().setValidateOnly(validateOnly);
        request.topics().addAll(draw.few(() -> newTopic(draw, validateOnly && draw.percent(70))));
        return request;
    }

    static ApiMessage growth(Draw draw) {
        boolean validateOnly = draw.percent(35);
        var request = new CreatePartitionsRequestData().setTimeoutMs(60_000).setValidateOnly(validateOnly);
        request.topics().addAll(draw.few(() -> {
            String name = draw.topic();
            TopicImage topic = draw.image().topics().getTopic(name);
            int present = topic == null ? 0 : topic.partitions().size();
            int factor = topic == null ? 1 : topic.partitions().get(0).replicas.length;
            int added = draw.between(1, 2);
            var growth = new CreatePartitionsTopic()
                    .setName(name)
                    .setCount(draw.mostly(present + added, present, -1, 20_000));
            return growth.setAssignments(
                    validateOnly && draw.percent(70)
                            ? null
                            : draw.times(
                                    draw.mostly(added, 3),
                                    () -> new CreatePartitionsAssignment()
                                            .setBrokerIds(draw.replicas(draw.mostly(factor, 2)))));
        }));
        return request;
    }

    static ApiMessage deletion(Draw draw) {
        var request = new DeleteTopicsRequestData().setTimeoutMs(60_000);
        if (draw.version() < 6) {
            return request.setTopicNames(draw.few(() -> draw.mostly(draw.topic(), "__cluster_metadata", "")));
        }
        return request.setTopics(draw.few(() -> {
            String name = draw.topic();
            var byName = new DeleteTopicState().setName(name);
            var byId = new DeleteTopicState().setTopicId(draw.idOf(name));
            return draw.mostly(
                    draw.oneOf(byName, byId),
                    new DeleteTopicState(),
                    byId.duplicate().setName(name));
        }));
    }

    private static CreatableTopic newTopic(Draw draw, boolean placed) {
        List<String> free = Draw.TOPICS.stream()
                .filter(name -> draw.image().topics().getTopic(name) == null)
                .toList();
        String name = draw.among(free.isEmpty() || draw.percent(15) ? Draw.TOPICS : free);
        var topic =
                new CreatableTopic().setName(draw.mostly(name, "", "..", "a b", "x".repeat(250), "__cluster_metadata"));
        if (placed) {
            topic.setNumPartitions(draw.oneOf(-1, 1, 3, 3, 3, 3, 0, -2, 20_000))
                    .setReplicationFactor((short) draw.between(-2, 7));
        } else {
            topic.setNumPartitions(draw.mostly(-1, 1)).setReplicationFactor((short) (int) draw.mostly(-1, 1));
            int factor = draw.oneOf(1, 2, 3, 3, 3, 4);
            for (int index = draw.between(0, 2); index >= 0; index--) {
                topic.assignments()
                        .add(new CreatableReplicaAssignment()
                                .setPartitionIndex(draw.mostly(index, 0, 7))
                                .setBrokerIds(draw.replicas(draw.mostly(factor, 2))));
            }
        }
        for (ConfigRequests.Entry entry : draw.times(draw.between(0, 2), () -> ConfigRequests.topicEntry(draw))) {
            topic.configs().add(new CreatableTopicConfig().setName(entry.key()).setValue(entry.value()));
        }
        return topic;
    }
}
