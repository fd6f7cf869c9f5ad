package dev.quorate.tools.admin.topic;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.Batches;
import dev.quorate.tools.client.Refusals;
import java.util.List;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsAssignment;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreatePartitionsResponseData.CreatePartitionsTopicResult;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Creates, grows and deletes topics.
 *
 * @param tolerated the error that counts as success, for {@code --if-exists} and {@code --if-not-exists}
 */
record TopicChanges(Admin admin, Errors tolerated) {
    void create(CreatableTopic topic) {
        var request = new CreateTopicsRequestData().setTimeoutMs(admin.client().timeoutMs());
        request.topics().add(topic);
        var results = admin.writeItems(
                Apis.CREATE_TOPICS, request, CreateTopicsResponseData::topics, CreatableTopicResult::errorCode);
        var result = results.get(0);
        if (succeeded("create topic " + topic.name(), result.errorCode(), result.errorMessage())) {
            admin.terminal().println("Created topic " + topic.name() + ".");
        }
    }

    /** {@code added} places the new partitions; null leaves that to the controller. */
    void grow(String name, int partitions, @Nullable List<List<Integer>> added) {
        var topic = new CreatePartitionsTopic()
                .setName(name)
                .setCount(partitions)
                .setAssignments(
                        added == null
                                ? null
                                : added.stream()
                                        .map(ids -> new CreatePartitionsAssignment().setBrokerIds(ids))
                                        .toList());
        var request =
                new CreatePartitionsRequestData().setTimeoutMs(admin.client().timeoutMs());
        request.topics().add(topic);
        var results = admin.writeItems(
                Apis.CREATE_PARTITIONS,
                request,
                CreatePartitionsResponseData::results,
                CreatePartitionsTopicResult::errorCode);
        var result = results.get(0);
        succeeded("add partitions to " + name, result.errorCode(), result.errorMessage());
    }

    void delete(List<String> names) {
        for (List<String> batch : Batches.of(names)) {
            var request =
                    new DeleteTopicsRequestData().setTimeoutMs(admin.client().timeoutMs());
            batch.forEach(name -> request.topics().add(new DeleteTopicState().setName(name)));
            var results = admin.writeItems(
                    Apis.DELETE_TOPICS, request, DeleteTopicsResponseData::responses, DeletableTopicResult::errorCode);
            for (var result : results) {
                succeeded("delete topic " + result.name(), result.errorCode(), result.errorMessage());
            }
        }
    }

    private boolean succeeded(String action, short errorCode, @Nullable String message) {
        if (errorCode != tolerated.code()) {
            Refusals.check(action, errorCode, message);
        }
        return errorCode == 0;
    }
}
