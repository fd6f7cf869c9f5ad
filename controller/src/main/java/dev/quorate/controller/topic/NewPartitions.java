package dev.quorate.controller.topic;

import dev.quorate.controller.partition.BrokerIds;
import dev.quorate.controller.partition.LogDirs;
import dev.quorate.controller.partition.ManualAssignment;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.errors.InvalidReplicaAssignmentException;
import org.jspecify.annotations.Nullable;

/** Finds the replicas of one request's new partitions, and makes their records. */
final class NewPartitions {
    private final MetadataImage image;
    private final RandomGenerator random;
    private @Nullable ReplicaPlacer placer;

    NewPartitions(MetadataImage image, RandomGenerator random) {
        this.image = image;
        this.random = random;
    }

    int[][] place(int count, int replicationFactor) {
        if (placer == null) {
            placer = new ReplicaPlacer(candidates(), random);
        }
        return placer.place(count, replicationFactor);
    }

    int[] chosenByUser(List<Integer> brokerIds, int replicationFactor) {
        int[] replicas = ManualAssignment.checked(image.brokers(), brokerIds);
        if (replicas.length != replicationFactor) {
            throw new InvalidReplicaAssignmentException("One partition has " + replicas.length + " replicas and the"
                    + " topic's first has " + replicationFactor + ". Give them all the same number.");
        }
        for (int replica : replicas) {
            if (image.brokers().isActive(replica)) {
                return replicas;
            }
        }
        throw new InvalidReplicaAssignmentException("None of the brokers " + brokerIds
                + " can lead: each is fenced or stopping. Start one of them, or name another.");
    }

    void addRecords(List<MetadataRecord> records, UUID topicId, int firstIndex, int[][] assignment) {
        boolean hasDirectories = image.metadataVersion().hasDirectories();
        for (int i = 0; i < assignment.length; i++) {
            int[] replicas = assignment[i];
            int[] isr = replicas;
            UUID[] directories = new UUID[replicas.length];
            for (int slot = 0; slot < replicas.length; slot++) {
                RegisterBrokerRecord broker =
                        Objects.requireNonNull(image.brokers().get(replicas[slot]));
                directories[slot] = LogDirs.forNewReplica(broker);
                if (!broker.isActive()) {
                    isr = BrokerIds.without(isr, replicas[slot]);
                }
            }
            records.add(PartitionRecord.created(
                    topicId, firstIndex + i, replicas, isr, hasDirectories ? List.of(directories) : List.of()));
        }
    }

    private List<ReplicaPlacer.Candidate> candidates() {
        List<ReplicaPlacer.Candidate> candidates = new ArrayList<>();
        for (RegisterBrokerRecord broker : image.brokers().all()) {
            // Once it has stopped, a broker is as likely to come back as any other fenced one.
            boolean stopping = broker.inControlledShutdown() && !broker.fenced();
            if (!stopping && !LogDirs.areAllCordoned(broker)) {
                var load = image.topics().load(broker.brokerId());
                candidates.add(new ReplicaPlacer.Candidate(
                        broker.brokerId(), broker.rack(), broker.fenced(), load.replicas(), load.preferred()));
            }
        }
        return candidates;
    }
}
