package dev.quorate.broker.serve;

import dev.quorate.broker.forward.AutoCreation;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.AuthorizedOperations;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.protocol.codec.RequestHeader;
import dev.quorate.storage.Uuids;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.ResourceType;

/** Answers Metadata, and starts the creation of the unknown topics that it names. */
final class MetadataHandler {
    private static final int FIRST_BY_TOPIC_ID = 12;

    private static final int MAX_PARTITIONS_ON_NETWORK_THREAD = 2_000;

    private final ServingNode self;
    private final ListenerViews views;
    private final AutoCreation autoCreation;
    private final int maxReplyBytes;

    MetadataHandler(ServingNode self, ListenerViews views, AutoCreation autoCreation, int maxReplyBytes) {
        this.self = self;
        this.views = views;
        this.autoCreation = autoCreation;
        this.maxReplyBytes = maxReplyBytes;
    }

    static boolean isQuick(MetadataImage image, Request<MetadataRequestData> request) {
        if (asksForAll(request)) {
            return image.topics().partitionCount() <= MAX_PARTITIONS_ON_NETWORK_THREAD;
        }
        long partitions = 0;
        for (MetadataRequestTopic asked : request.data().topics()) {
            Topic topic = isById(asked)
                    ? image.topics().byId(Uuids.fromKafka(asked.topicId()))
                    : image.topics().byName(asked.name());
            partitions += topic == null ? 1 : topic.partitionCount();
        }
        return partitions <= MAX_PARTITIONS_ON_NETWORK_THREAD;
    }

    void answer(MetadataImage image, Call<MetadataRequestData, MetadataResponseData> call) {
        try {
            call.replyEncoded(encode(image, call, RequestHeader.of(call.frame()).correlationId()));
        } catch (BufferOverflowException e) {
            // Most versions have no place for an error, and an empty answer would say "no topics exist".
            call.disconnect("The answer to Metadata would exceed " + maxReplyBytes + " bytes. Name fewer topics,"
                    + " page through them with DescribeTopicPartitions, or give this node a larger heap.");
        }
    }

    /** Returns the response's header and body. */
    private ByteBuffer encode(MetadataImage image, Request<MetadataRequestData> request, int correlationId) {
        List<TopicEntry> entries = asksForAll(request) ? listAll(image, request) : lookUp(image, request);
        long partitions = 0;
        for (TopicEntry entry : entries) {
            partitions += entry.partitionCount();
        }
        ListenerView brokers = views.of(image, request.caller());
        var writer = new MetadataWriter(request.version(), brokers, entries.size(), partitions, maxReplyBytes);
        writer.begin(correlationId, self.clusterId(), entries.size());
        for (TopicEntry entry : entries) {
            writer.topic(entry, operationsOn(entry, request));
        }
        return writer.end(
                request.data().includeClusterAuthorizedOperations()
                        ? AuthorizedOperations.onCluster(request.permissions())
                        : AuthorizedOperations.NOT_ASKED);
    }

    private static int operationsOn(TopicEntry entry, Request<MetadataRequestData> request) {
        return request.data().includeTopicAuthorizedOperations()
                        && entry.name() != null
                        && entry.error() != Errors.TOPIC_AUTHORIZATION_FAILED
                ? AuthorizedOperations.onTopic(request.permissions(), entry.name())
                : AuthorizedOperations.NOT_ASKED;
    }

    private static boolean asksForAll(Request<MetadataRequestData> request) {
        List<MetadataRequestTopic> topics = request.data().topics();
        return topics == null || (request.version() == 0 && topics.isEmpty());
    }

    private static boolean isById(MetadataRequestTopic asked) {
        return asked.name() == null || !asked.topicId().equals(Uuid.ZERO_UUID);
    }

    private static List<TopicEntry> listAll(MetadataImage image, Request<MetadataRequestData> request) {
        var entries = new ArrayList<TopicEntry>();
        for (Topic topic : image.topics().all()) {
            if (TopicEntry.isListed(topic, request.permissions())) {
                entries.add(TopicEntry.of(topic));
            }
        }
        return entries;
    }

    private List<TopicEntry> lookUp(MetadataImage image, Request<MetadataRequestData> request) {
        var entries = new ArrayList<TopicEntry>();
        var toCreate = new ArrayList<String>();
        // Apart, because a hash set can order colliding keys only if they are of one class.
        var seenIds = new HashSet<Uuid>();
        var seenNames = new HashSet<String>();
        Permissions permissions = request.permissions();
        for (MetadataRequestTopic asked : request.data().topics()) {
            if (isById(asked)) {
                if (request.version() < FIRST_BY_TOPIC_ID) {
                    throw Errors.INVALID_REQUEST.exception("Name each topic, or use Metadata v12 or later.");
                }
                if (seenIds.add(asked.topicId())) {
                    entries.add(TopicEntry.lookUp(image, permissions, Uuids.fromKafka(asked.topicId())));
                }
            } else if (seenNames.add(asked.name())) {
                TopicEntry entry = TopicEntry.lookUp(image, permissions, asked.name());
                if (isToBeCreated(entry, request)) {
                    if (mayCreate(permissions, asked.name())) {
                        toCreate.add(asked.name());
                    } else {
                        entry = TopicEntry.failed(Errors.TOPIC_AUTHORIZATION_FAILED, asked.name());
                    }
                }
                entries.add(entry);
            }
        }
        if (!toCreate.isEmpty()) {
            autoCreation.create(request.caller(), toCreate);
        }
        return entries;
    }

    /** Internal topics need settings that only a broker with coordinators has. */
    private boolean isToBeCreated(TopicEntry entry, Request<MetadataRequestData> request) {
        return entry.error() == Errors.UNKNOWN_TOPIC_OR_PARTITION
                && request.data().allowAutoTopicCreation()
                && autoCreation.isEnabled()
                && !entry.isInternal();
    }

    private static boolean mayCreate(Permissions permissions, String topic) {
        return permissions.allowsSilently(AclOperation.CREATE, ResourceType.CLUSTER, Permissions.CLUSTER_NAME)
                || permissions.allows(AclOperation.CREATE, ResourceType.TOPIC, topic);
    }
}
