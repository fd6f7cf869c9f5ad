package dev.quorate.system.differential;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AssignReplicasToDirsRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.image.TopicImage;
import org.apache.kafka.metadata.BrokerRegistration;
import org.apache.kafka.metadata.LeaderRecoveryState;
import org.apache.kafka.metadata.PartitionRegistration;
import org.apache.kafka.metadata.Replicas;
import org.jspecify.annotations.Nullable;

/** Steers the comparison around the deliberate differences that docs/reference/compatibility.md lists. */
final class KnownDifferences {
    private final Set<Integer> withSession = new TreeSet<>();
    private final Set<Integer> toldToStop = new HashSet<>();
    private final Set<Uuid> hauntedDirectories = new HashSet<>();

    /** The brokers whose current incarnation has sent a heartbeat since its session last ended. */
    List<Integer> brokersWithSession() {
        return List.copyOf(withSession);
    }

    void sessionEnded(int broker) {
        withSession.remove(broker);
        toldToStop.remove(broker);
    }

    /** Follows what Kafka remembers outside its log. */
    void observe(Step step, Reply reply, MetadataImage before, MetadataImage after) {
        if (step.request() instanceof BrokerHeartbeatRequestData beat && reply.succeeded()) {
            withSession.add(beat.brokerId());
            if (beat.wantShutDown() && after.cluster().broker(beat.brokerId()).fenced()) {
                toldToStop.add(beat.brokerId());
            } else {
                toldToStop.remove(beat.brokerId());
            }
        }
        for (int broker : brokersWithSession()) {
            if (before.cluster().brokerEpoch(broker) != after.cluster().brokerEpoch(broker)) {
                sessionEnded(broker);
            }
        }
        if (step.request() instanceof DeleteTopicsRequestData) {
            before.topics().topicsById().values().stream()
                    .filter(topic -> after.topics().getTopic(topic.id()) == null)
                    .flatMap(topic -> topic.partitions().values().stream())
                    .filter(partition -> partition.isr.length == 0)
                    .forEach(partition -> hauntedDirectories.addAll(List.of(partition.directories)));
        }
    }

    /** Whether the two would rightly treat this request differently, given Kafka's state. */
    boolean rulesOut(ApiMessage request, MetadataImage image) {
        if (request instanceof BrokerRegistrationRequestData registration) {
            return restartsWithinSession(registration, image.cluster().broker(registration.brokerId()));
        }
        if (request instanceof BrokerHeartbeatRequestData beat) {
            // Kafka still lists a deleted partition under its directory, and resigns when it finds that out.
            return !Collections.disjoint(beat.offlineLogDirs(), hauntedDirectories) || failsWhileStopping(beat);
        }
        if (request instanceof UpdateFeaturesRequestData update) {
            // Kafka overlooks this flag of version 0.
            return update.featureUpdates().stream().anyMatch(feature -> feature.allowDowngrade());
        }
        if (request instanceof IncrementalAlterConfigsRequestData increment) {
            return increment.resources().stream()
                    .anyMatch(resource -> resource.configs().stream()
                            .anyMatch(config -> isListEditThatKafkaFails(config)
                                    || (config.name().equals("min.insync.replicas")
                                            && governsAnElr(resource.resourceName(), image))));
        }
        if (request instanceof AlterConfigsRequestData replacement) {
            return replacement.resources().stream().anyMatch(resource -> governsAnElr(resource.resourceName(), image));
        }
        if (request instanceof AlterClientQuotasRequestData quotas) {
            // Kafka applies the first entry for an entity, and yet reports it as refused.
            return quotas.entries().stream()
                            .map(entry -> Set.copyOf(entry.entity()))
                            .distinct()
                            .count()
                    < quotas.entries().size();
        }
        if (request instanceof DescribeClusterRequestData) {
            return !image.features().metadataVersionOrThrow().isControllerRegistrationSupported();
        }
        if (request instanceof AssignReplicasToDirsRequestData assignment) {
            return takesUnsettledReplicaOffline(assignment, image);
        }
        if (request instanceof AlterPartitionRequestData update) {
            // Kafka lets the old leader's word that it has recovered stand for an unclean successor too.
            return update.topics().stream()
                    .flatMap(topic -> topic.partitions().stream()
                            .map(partition -> image.topics().getPartition(topic.topicId(), partition.partitionIndex())))
                    .anyMatch(partition -> partition != null
                            && partition.leaderRecoveryState == LeaderRecoveryState.RECOVERING
                            && partition.hasLeader()
                            && !leadsFromOnlineDirectory(partition, image));
        }
        if (request instanceof CreateTopicsRequestData creation) {
            return creation.topics().find("c.d") != null && creation.topics().find("c_d") != null;
        }
        if (request instanceof CreatePartitionsRequestData growth) {
            return growth.topics().stream()
                    .map(topic -> image.topics().getTopic(topic.name()))
                    .anyMatch(topic -> topic != null && hasNoPlainReplicationFactor(topic));
        }
        if (request instanceof AlterPartitionReassignmentsRequestData moves) {
            return moves.topics().stream()
                    .anyMatch(topic -> topic.partitions().stream()
                            .anyMatch(move -> mixesTwoMoves(
                                    partition(image, topic.name(), move.partitionIndex()), move.replicas())));
        }
        return false;
    }

    /** Topics in which Kafka counts on a broker that holds no replica. The two would part ways on them. */
    static List<String> spoiltTopics(MetadataImage image) {
        return image.topics().topicsByName().values().stream()
                .filter(topic -> topic.partitions().values().stream()
                        .anyMatch(partition -> !Replicas.contains(Replicas.toList(partition.replicas), partition.elr)
                                || !Replicas.contains(Replicas.toList(partition.replicas), partition.lastKnownElr)))
                .map(TopicImage::name)
                .toList();
    }

    /** Whenever it changes a registration, Kafka forgets how far that broker has read, until its next heartbeat. */
    @SuppressWarnings("ReferenceEquality") // A record that changes nothing has the same effect, and makes a new image.
    static @Nullable BrokerRegistration brokerWithForgottenOffset(
            ApiMessage request, MetadataImage before, MetadataImage after) {
        BrokerRegistration broker = null;
        if (request instanceof BrokerRegistrationRequestData registration) {
            broker = after.cluster().broker(registration.brokerId());
        } else if (request instanceof BrokerHeartbeatRequestData beat) {
            broker = after.cluster().broker(beat.brokerId());
        }
        return broker == null || broker.fenced() || broker.inControlledShutdown() || before.cluster() == after.cluster()
                ? null
                : broker;
    }

    /** Whether the replies differ only in that we name the fault where Kafka fails to. */
    static boolean excuses(Reply kafka, Reply quorate) {
        return !quorate.succeeded()
                && (kafka.equals(Reply.DISCONNECTED) || kafka.errors().contains(Errors.UNKNOWN_SERVER_ERROR));
    }

    private boolean restartsWithinSession(BrokerRegistrationRequestData request, @Nullable BrokerRegistration known) {
        if (known == null) {
            return false;
        }
        if (known.incarnationId().equals(request.incarnationId())) {
            // Kafka forgets that the broker was stopping.
            return known.inControlledShutdown();
        }
        return withSession.contains(known.id())
                && (toldToStop.contains(known.id()) || request.previousBrokerEpoch() == known.epoch());
    }

    /** Kafka goes by the replica count of an arbitrary partition, and counts replicas that are being removed. */
    private static boolean hasNoPlainReplicationFactor(TopicImage topic) {
        PartitionRegistration first = topic.partitions().get(0);
        return first.removingReplicas.length > 0
                || topic.partitions().values().stream()
                        .anyMatch(other -> other.replicas.length != first.replicas.length);
    }

    /** Kafka fails the whole request over a null operand, and does not know that a subscription's keys are lists. */
    private static boolean isListEditThatKafkaFails(IncrementalAlterConfigsRequestData.AlterableConfig config) {
        return config.configOperation() > OpType.DELETE.id()
                && (config.value() == null || Set.of("metrics", "match").contains(config.name()));
    }

    /** When a config change clears an ELR, Kafka leaves it in an index, and resigns once the topic is deleted too. */
    private static boolean governsAnElr(String resourceName, MetadataImage image) {
        return image.topics().topicsById().values().stream()
                .filter(topic -> resourceName.isEmpty() || topic.name().equals(resourceName))
                .flatMap(topic -> topic.partitions().values().stream())
                .anyMatch(partition -> partition.elr.length > 0);
    }

    /** Kafka records the directory and the eviction from the same old state, so any other due change happens twice. */
    private static boolean takesUnsettledReplicaOffline(AssignReplicasToDirsRequestData request, MetadataImage image) {
        BrokerRegistration broker = image.cluster().broker(request.brokerId());
        return broker != null
                && request.directories().stream()
                        .filter(directory -> !broker.hasOnlineDir(directory.id()))
                        .flatMap(directory -> directory.topics().stream())
                        .flatMap(topic -> topic.partitions().stream()
                                .map(replica -> image.topics().getPartition(topic.topicId(), replica.partitionIndex())))
                        .anyMatch(partition -> partition != null && !isSettled(partition, image));
    }

    private static boolean isSettled(PartitionRegistration partition, MetadataImage image) {
        return partition.hasLeader()
                && leadsFromOnlineDirectory(partition, image)
                && !PartitionRequests.isReassigning(partition)
                && partition.elr.length == 0;
    }

    private static boolean leadsFromOnlineDirectory(PartitionRegistration partition, MetadataImage image) {
        return image.cluster().broker(partition.leader).hasOnlineDir(partition.directory(partition.leader));
    }

    /** Kafka works out the two sets of partition changes from the same old state. */
    private static boolean failsWhileStopping(BrokerHeartbeatRequestData beat) {
        return beat.wantShutDown() && !beat.offlineLogDirs().isEmpty();
    }

    /** Kafka keeps a list of the earlier move wherever the new move's own list would be empty, and otherwise drops it. */
    private static boolean mixesTwoMoves(@Nullable PartitionRegistration partition, @Nullable List<Integer> target) {
        if (partition == null || target == null || !PartitionRequests.isReassigning(partition)) {
            return false;
        }
        List<Integer> replicas = Replicas.toList(partition.replicas);
        List<Integer> adding = Replicas.toList(partition.addingReplicas);
        boolean sameAdding =
                replicas.containsAll(target) ? target.containsAll(adding) : Collections.disjoint(target, adding);
        boolean sameRemoving = partition.removingReplicas.length == 0 || !target.containsAll(replicas);
        return !sameAdding || !sameRemoving;
    }

    private static @Nullable PartitionRegistration partition(MetadataImage image, String topic, int index) {
        TopicImage found = image.topics().getTopic(topic);
        return found == null ? null : found.partitions().get(index);
    }
}
