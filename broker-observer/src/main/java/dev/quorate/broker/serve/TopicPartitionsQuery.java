package dev.quorate.broker.serve;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.AuthorizedOperations;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.protocol.codec.KeyedLists;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.Cursor;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponsePartition;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponseTopic;
import org.apache.kafka.common.protocol.Errors;

/** Answers DescribeTopicPartitions: topics in order of name, a page of partitions at a time. */
final class TopicPartitionsQuery
        implements Query<DescribeTopicPartitionsRequestData, DescribeTopicPartitionsResponseData> {
    private final ListenerViews views;
    private final int maxPageSize;

    TopicPartitionsQuery(ListenerViews views, int maxPageSize) {
        this.views = views;
        this.maxPageSize = maxPageSize;
    }

    @Override
    public DescribeTopicPartitionsResponseData answer(
            MetadataImage image, Request<DescribeTopicPartitionsRequestData> request) {
        DescribeTopicPartitionsRequestData asked = request.data();
        var page = new Page(request, views.of(image, request.caller()));
        if (page.start.partitionIndex() < 0) {
            throw Errors.INVALID_REQUEST.exception("The cursor's partition is negative. Send the cursor as received.");
        }
        if (asked.topics().isEmpty()) {
            addAll(image, page, request.permissions());
        } else {
            addNamed(image, page, request);
        }
        KeyedLists.fill(page.response.topics(), page.topics);
        return page.response;
    }

    private static void addAll(MetadataImage image, Page page, Permissions permissions) {
        // The image has no order by name. Keeping the smallest few avoids sorting every topic for each page.
        var firstByName = new TreeMap<String, Topic>();
        for (Topic topic : image.topics().all()) {
            String name = topic.name();
            boolean full = firstByName.size() > page.room + 1;
            if (name.compareTo(page.start.topicName()) >= 0
                    && (!full || name.compareTo(firstByName.lastKey()) < 0)
                    && TopicEntry.isListed(topic, permissions)) {
                firstByName.put(name, topic);
                if (full) {
                    firstByName.pollLastEntry();
                }
            }
        }
        for (Topic topic : firstByName.values()) {
            if (!page.add(TopicEntry.of(topic))) {
                return;
            }
        }
    }

    private static void addNamed(MetadataImage image, Page page, Request<DescribeTopicPartitionsRequestData> request) {
        var names = new TreeSet<String>();
        for (var topic : request.data().topics()) {
            names.add(topic.name());
        }
        if (request.data().cursor() != null && !names.contains(page.start.topicName())) {
            throw Errors.INVALID_REQUEST.exception("The cursor's topic is not among those asked for. Add it.");
        }
        for (String name : names.tailSet(page.start.topicName())) {
            if (!page.add(TopicEntry.lookUp(image, request.permissions(), name))) {
                return;
            }
        }
    }

    /** A response that is being filled. */
    private final class Page {
        final DescribeTopicPartitionsResponseData response = new DescribeTopicPartitionsResponseData();
        final List<DescribeTopicPartitionsResponseTopic> topics = new ArrayList<>();
        final DescribeTopicPartitionsRequestData.Cursor start;
        private final Permissions permissions;
        private final ListenerView brokers;
        int room;

        Page(Request<DescribeTopicPartitionsRequestData> request, ListenerView brokers) {
            this.start = Objects.requireNonNullElse(
                    request.data().cursor(), new DescribeTopicPartitionsRequestData.Cursor());
            this.permissions = request.permissions();
            this.brokers = brokers;
            this.room = Math.max(1, Math.min(maxPageSize, request.data().responsePartitionLimit()));
        }

        /** Returns false, having set the next cursor, if the topic did not fit whole. */
        boolean add(TopicEntry entry) {
            String name = Objects.requireNonNull(entry.name());
            int next = name.equals(start.topicName()) ? start.partitionIndex() : 0;
            if (room > 0) {
                var result = new DescribeTopicPartitionsResponseTopic()
                        .setErrorCode(entry.error().code())
                        .setName(name)
                        .setTopicId(Uuids.toKafka(entry.id()))
                        .setIsInternal(entry.isInternal());
                if (entry.error() != Errors.TOPIC_AUTHORIZATION_FAILED) {
                    result.setTopicAuthorizedOperations(AuthorizedOperations.onTopic(permissions, name));
                }
                topics.add(result);
                Topic topic = entry.topic();
                for (; topic != null && next < topic.partitionCount() && room > 0; next++, room--) {
                    result.partitions().add(describe(topic.partition(next)));
                }
                if (next >= entry.partitionCount()) {
                    return true;
                }
            }
            response.setNextCursor(new Cursor().setTopicName(name).setPartitionIndex(next));
            return false;
        }

        private DescribeTopicPartitionsResponsePartition describe(PartitionRecord partition) {
            return new DescribeTopicPartitionsResponsePartition()
                    .setPartitionIndex(partition.partitionId())
                    .setLeaderId(
                            brokers.hasListener(partition.leader()) ? partition.leader() : PartitionRecord.NO_LEADER)
                    .setLeaderEpoch(partition.leaderEpoch())
                    .setReplicaNodes(boxed(partition.replicas()))
                    .setIsrNodes(boxed(partition.isr()))
                    .setEligibleLeaderReplicas(boxed(partition.eligibleLeaderReplicas()))
                    .setLastKnownElr(boxed(partition.lastKnownElr()))
                    .setOfflineReplicas(boxed(brokers.offlineReplicas(partition)));
        }
    }

    private static List<Integer> boxed(int[] brokerIds) {
        var list = new ArrayList<Integer>(brokerIds.length);
        for (int id : brokerIds) {
            list.add(id);
        }
        return list;
    }
}
