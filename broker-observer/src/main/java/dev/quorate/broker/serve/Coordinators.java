package dev.quorate.broker.serve;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.node.protocol.api.Request;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.FindCoordinatorResponseData.Coordinator;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Names the Kafka broker that coordinates a group or a transaction: the leader of the partition that its id hashes to. */
final class Coordinators {
    private static final int FIRST_BATCHED = 4;
    private static final byte GROUP = 0;
    private static final byte TRANSACTION = 1;
    private static final int NOBODY = -1;

    private final ListenerViews views;

    Coordinators(ListenerViews views) {
        this.views = views;
    }

    /** Null if only a broker can answer, above all because it must first create the topic with its own settings. */
    @Nullable
    FindCoordinatorResponseData find(MetadataImage image, Request<FindCoordinatorRequestData> request) {
        FindCoordinatorRequestData asked = request.data();
        Topic topic = switch (asked.keyType()) {
            case GROUP -> image.topics().byName("__consumer_offsets");
            case TRANSACTION -> image.topics().byName("__transaction_state");
            default -> null;
        };
        if (topic == null || topic.partitionCount() == 0) {
            return null;
        }
        ListenerView brokers = views.of(image, request.caller());
        boolean isBatch = request.version() >= FIRST_BATCHED;
        List<Coordinator> found = (isBatch ? asked.coordinatorKeys() : List.of(asked.key()))
                .stream().map(key -> coordinator(key, topic, brokers, request)).toList();
        if (isBatch) {
            return new FindCoordinatorResponseData().setCoordinators(found);
        }
        Coordinator only = found.get(0);
        return new FindCoordinatorResponseData()
                .setErrorCode(only.errorCode())
                .setNodeId(only.nodeId())
                .setHost(only.host())
                .setPort(only.port());
    }

    private static Coordinator coordinator(
            String key, Topic topic, ListenerView brokers, Request<FindCoordinatorRequestData> request) {
        var answer = new Coordinator().setKey(key).setNodeId(NOBODY).setPort(NOBODY);
        boolean isGroup = request.data().keyType() == GROUP;
        if (!request.permissions()
                .allows(AclOperation.DESCRIBE, isGroup ? ResourceType.GROUP : ResourceType.TRANSACTIONAL_ID, key)) {
            return answer.setErrorCode(
                    (isGroup ? Errors.GROUP_AUTHORIZATION_FAILED : Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED)
                            .code());
        }
        // As on the brokers, the one hash that has no absolute value counts as 0.
        int hash = Utils.abs(key.hashCode());
        int leader = topic.leader(hash % topic.partitionCount());
        for (ListenerView.Reachable broker : brokers.live()) {
            if (broker.id() == leader) {
                return answer.setNodeId(leader).setHost(broker.host()).setPort(broker.port());
            }
        }
        return answer.setErrorCode(Errors.COORDINATOR_NOT_AVAILABLE.code());
    }
}
