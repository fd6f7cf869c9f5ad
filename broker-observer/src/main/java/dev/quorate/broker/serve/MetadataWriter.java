package dev.quorate.broker.serve;

import dev.quorate.image.Topic;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.protocol.api.Apis;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Metadata response straight from the image. Kafka's message classes would first build several objects for
 * each partition, which at a million partitions takes most of the time and ten times the memory.
 */
final class MetadataWriter {
    private static final int FIRST_WITH_RACK_CONTROLLER_AND_INTERNAL = 1;
    private static final int FIRST_WITH_CLUSTER_ID = 2;
    private static final int FIRST_WITH_THROTTLE = 3;
    private static final int FIRST_WITH_OFFLINE_REPLICAS = 5;
    private static final int FIRST_WITH_LISTENER_ERROR = 6;
    private static final int FIRST_WITH_LEADER_EPOCH = 7;
    private static final int FIRST_WITH_OPERATIONS = 8;
    private static final int FIRST_WITH_TOPIC_ID = 10;
    private static final int LAST_WITH_CLUSTER_OPERATIONS = 10;
    private static final int FIRST_WITH_ERROR = 13;

    /** Room for the fixed-size fields and the lengths of any one structure. */
    private static final int FIXED_FIELDS_BYTES = 64;
    /** With three replicas, in a recent version. */
    private static final int USUAL_PARTITION_BYTES = 42;

    private static final int USUAL_ENTRY_BYTES = 64;

    private final short version;
    private final boolean flexible;
    private final ListenerView brokers;
    private final int maxBytes;
    private ByteBuffer out;

    /** It, or any later call, throws {@link BufferOverflowException} if the response outgrows {@code maxBytes}. */
    MetadataWriter(short version, ListenerView brokers, int topicCount, long partitionCount, int maxBytes) {
        this.version = version;
        this.flexible = Apis.METADATA.isFlexible(version);
        this.brokers = brokers;
        this.maxBytes = maxBytes;
        long entries = 4L + topicCount + brokers.live().size();
        out = allocate(entries * USUAL_ENTRY_BYTES + partitionCount * USUAL_PARTITION_BYTES);
    }

    /** Everything before the first topic. */
    void begin(int correlationId, String clusterId, int topicCount) {
        out.putInt(correlationId);
        endStructure();
        if (version >= FIRST_WITH_THROTTLE) {
            out.putInt(0);
        }
        arrayLength(brokers.live().size());
        for (ListenerView.Reachable broker : brokers.live()) {
            out.putInt(broker.id());
            string(broker.host());
            out.putInt(broker.port());
            if (version >= FIRST_WITH_RACK_CONTROLLER_AND_INTERNAL) {
                string(broker.rack());
            }
            endStructure();
        }
        if (version >= FIRST_WITH_CLUSTER_ID) {
            string(clusterId);
        }
        if (version >= FIRST_WITH_RACK_CONTROLLER_AND_INTERNAL) {
            out.putInt(brokers.adminBroker());
        }
        arrayLength(topicCount);
    }

    void topic(TopicEntry entry, int authorizedOperations) {
        out.putShort(entry.error().code());
        string(entry.name());
        if (version >= FIRST_WITH_TOPIC_ID) {
            out.putLong(entry.id().getMostSignificantBits()).putLong(entry.id().getLeastSignificantBits());
        }
        if (version >= FIRST_WITH_RACK_CONTROLLER_AND_INTERNAL) {
            out.put((byte) (entry.isInternal() ? 1 : 0));
        }
        arrayLength(entry.partitionCount());
        Topic topic = entry.topic();
        for (int index = 0; topic != null && index < topic.partitionCount(); index++) {
            partition(topic.partition(index));
        }
        if (version >= FIRST_WITH_OPERATIONS) {
            out.putInt(authorizedOperations);
        }
        endStructure();
    }

    /** Returns the header and the body. */
    ByteBuffer end(int clusterAuthorizedOperations) {
        if (version >= FIRST_WITH_OPERATIONS && version <= LAST_WITH_CLUSTER_OPERATIONS) {
            out.putInt(clusterAuthorizedOperations);
        }
        if (version >= FIRST_WITH_ERROR) {
            out.putShort(Errors.NONE.code());
        }
        endStructure();
        return out.flip();
    }

    private void partition(PartitionRecord partition) {
        // The oldest version cannot mark a replica as offline, so it leaves such replicas out.
        int[] replicas = version == 0 ? live(partition.replicas()) : partition.replicas();
        int[] isr = version == 0 ? live(partition.isr()) : partition.isr();
        reserve(Integer.BYTES * (2 * replicas.length + isr.length));
        if (brokers.hasListener(partition.leader())) {
            boolean whole = replicas.length == partition.replicas().length;
            out.putShort((whole ? Errors.NONE : Errors.REPLICA_NOT_AVAILABLE).code());
            out.putInt(partition.partitionId()).putInt(partition.leader());
        } else {
            boolean lacksListener = version >= FIRST_WITH_LISTENER_ERROR && brokers.isRegistered(partition.leader());
            out.putShort((lacksListener ? Errors.LISTENER_NOT_FOUND : Errors.LEADER_NOT_AVAILABLE).code());
            out.putInt(partition.partitionId()).putInt(PartitionRecord.NO_LEADER);
        }
        if (version >= FIRST_WITH_LEADER_EPOCH) {
            out.putInt(partition.leaderEpoch());
        }
        ids(replicas);
        ids(isr);
        if (version >= FIRST_WITH_OFFLINE_REPLICAS) {
            ids(brokers.offlineReplicas(partition));
        }
        endStructure();
    }

    private int[] live(int[] brokerIds) {
        return Arrays.stream(brokerIds).filter(brokers::isLive).toArray();
    }

    private void ids(int[] brokerIds) {
        arrayLength(brokerIds.length);
        for (int id : brokerIds) {
            out.putInt(id);
        }
    }

    private void arrayLength(int length) {
        if (flexible) {
            ByteUtils.writeUnsignedVarint(length + 1, out);
        } else {
            out.putInt(length);
        }
    }

    private void string(@Nullable String text) {
        byte[] bytes = text == null ? new byte[0] : text.getBytes(StandardCharsets.UTF_8);
        reserve(bytes.length);
        int length = text == null ? -1 : bytes.length;
        if (flexible) {
            ByteUtils.writeUnsignedVarint(length + 1, out);
        } else {
            out.putShort((short) length);
        }
        out.put(bytes);
    }

    private void endStructure() {
        if (flexible) {
            out.put((byte) 0);
        }
    }

    private void reserve(int variableBytes) {
        int needed = variableBytes + FIXED_FIELDS_BYTES;
        if (out.remaining() < needed) {
            long required = (long) out.position() + needed;
            out = allocate(Math.max(required, Math.min(required + out.position() / 2, maxBytes)))
                    .put(out.flip());
        }
    }

    private ByteBuffer allocate(long bytes) {
        if (bytes > maxBytes) {
            throw new BufferOverflowException();
        }
        return ByteBuffer.allocate((int) bytes);
    }
}
