package dev.quorate.observer;

import dev.quorate.image.record.PartitionRecord;
import java.util.List;
import java.util.UUID;

/**
 * One partition. Lists hold broker ids.
 *
 * @param topic the topic's name
 * @param topicId tells this topic from earlier ones of the same name
 * @param index from 0
 * @param leader {@link #NO_LEADER} if there is none
 * @param leaderEpoch rises with each change of leader
 * @param partitionEpoch rises with each change of any kind
 * @param replicas the preferred leader first
 * @param isr the in-sync replicas
 * @param eligibleLeaders replicas outside the ISR that still hold everything committed
 * @param adding replicas that a reassignment is adding
 * @param removing replicas that a reassignment is removing
 * @param recovering whether the leader came from an unclean election and has reported no ISR since
 */
public record PartitionInfo(
        String topic,
        UUID topicId,
        int index,
        int leader,
        int leaderEpoch,
        int partitionEpoch,
        List<Integer> replicas,
        List<Integer> isr,
        List<Integer> eligibleLeaders,
        List<Integer> adding,
        List<Integer> removing,
        boolean recovering) {
    /** In place of a broker id, for a partition that is offline. */
    public static final int NO_LEADER = -1;

    static PartitionInfo of(String topic, PartitionRecord record) {
        return new PartitionInfo(
                topic,
                record.topicId(),
                record.partitionId(),
                record.leader(),
                record.leaderEpoch(),
                record.partitionEpoch(),
                ids(record.replicas()),
                ids(record.isr()),
                ids(record.eligibleLeaderReplicas()),
                ids(record.addingReplicas()),
                ids(record.removingReplicas()),
                record.leaderRecoveryState() == PartitionRecord.RECOVERING);
    }

    private static List<Integer> ids(int[] brokers) {
        return brokers.length == 0 ? List.of() : new ComputedList<>(brokers.length, index -> brokers[index]);
    }
}
