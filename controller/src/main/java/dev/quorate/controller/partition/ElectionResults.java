package dev.quorate.controller.partition;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.message.ElectLeadersResponseData.PartitionResult;
import org.apache.kafka.common.protocol.Errors;

/**
 * One topic's results in a reply to ElectLeaders. A reply may list every partition of the cluster, and an object for
 * each would take more heap than the partitions do. So results are kept as numbers, and made up as they are encoded.
 */
final class ElectionResults extends AbstractList<PartitionResult> {
    /** The same few sentences, repeated for a whole cluster, would be most of the reply. */
    private static final int MAX_MESSAGES = 1000;

    private static final Map<Errors, String> MESSAGES = Map.of(
            Errors.UNKNOWN_TOPIC_OR_PARTITION, "There is no such partition.",
            Errors.ELECTION_NOT_NEEDED, "The partition has such a leader already.",
            Errors.PREFERRED_LEADER_NOT_AVAILABLE,
                    "The preferred leader is down or out of sync. Try again once it has caught up.",
            Errors.ELIGIBLE_LEADERS_NOT_AVAILABLE, "No replica is online. Start one of them.");

    private int[] partitions = new int[1];
    private short[] errors = new short[1];
    private int size;
    private int explained;

    /** Counts the failures of a whole reply. Only the first get a message; a client has its own words for the rest. */
    static final class Failures {
        private int count;
    }

    void add(int partition, Errors error, Failures failures) {
        if (size == partitions.length) {
            partitions = Arrays.copyOf(partitions, size + size / 2 + 1);
            errors = Arrays.copyOf(errors, partitions.length);
        }
        partitions[size] = partition;
        errors[size++] = error.code();
        if (error != Errors.NONE && ++failures.count <= MAX_MESSAGES) {
            explained = size;
        }
    }

    @Override
    public PartitionResult get(int index) {
        short error = errors[Objects.checkIndex(index, size)];
        return new PartitionResult()
                .setPartitionId(partitions[index])
                .setErrorCode(error)
                .setErrorMessage(index < explained ? MESSAGES.get(Errors.forCode(error)) : null);
    }

    @Override
    public int size() {
        return size;
    }
}
