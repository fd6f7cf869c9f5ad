package dev.quorate.observer;

/**
 * Told which partitions a {@link RegisteredBroker} leads. Calls come one at a time and in order, on a {@link
 * Subscription}'s thread. Each {@link #onGained} is followed by one {@link #onLost}, at the latest on closing.
 */
public interface LeadershipListener {
    /** This broker leads the partition from {@link PartitionInfo#leaderEpoch} on. */
    void onGained(PartitionInfo partition);

    /** The ISR or the replicas of a partition that this broker leads have changed, within one leader epoch. */
    default void onChanged(PartitionInfo partition) {}

    /**
     * This broker's term has ended: another leads, a new term follows at once, or the topic or the broker is gone.
     *
     * @param partition as it last was under this broker
     */
    void onLost(PartitionInfo partition);
}
