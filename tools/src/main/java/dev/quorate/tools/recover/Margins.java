package dev.quorate.tools.recover;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Replay;
import dev.quorate.image.Topic;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.node.replica.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import java.util.Locale;

/**
 * How far a new quorum starts ahead of the newest copy. The lost quorum may have gone on past that copy, and whatever
 * it handed out then must look old to the brokers and never be handed out again.
 */
record Margins(long offsets, int raftEpochs, int leaderEpochs, int partitionEpochs, long producerIds) {
    static final int MAX_FACTOR = 1_000;

    static Margins times(int factor) {
        return new Margins(
                1_000_000_000L * factor, 100_000 * factor, 10_000 * factor, 100_000 * factor, 1_000_000_000L * factor);
    }

    /**
     * The state to seed: the chosen one, with every counter ahead of both it and the newest.
     *
     * @param furthest the highest offset and the highest epoch of any copy
     */
    Committed advance(Committed chosen, MetadataImage newest, LogPosition furthest, long nowMs, Terminal terminal) {
        var replay = new Replay(MetadataImage.EMPTY);
        StateCodec.forEachRecord(chosen.image(), terminal, "Moving epochs forward", record -> {
            // A lost controller's registration would block feature upgrades. Those that live register again.
            if (!(record instanceof RegisterControllerRecord)) {
                replay.apply(record instanceof PartitionRecord partition ? advance(partition, newest) : record);
            }
        });
        long nextProducerId = Math.max(chosen.image().nextProducerId(), newest.nextProducerId());
        replay.apply(new ProducerIdsRecord(-1, -1, nextProducerId + producerIds));
        return new Committed(
                replay.visible(),
                furthest.endOffset() + offsets,
                ahead(furthest.epoch(), raftEpochs),
                nowMs,
                chosen.kraftVersion());
    }

    private PartitionRecord advance(PartitionRecord partition, MetadataImage newest) {
        int id = partition.partitionId();
        Topic later = newest.topics().byId(partition.topicId());
        int leaderEpoch = partition.leaderEpoch();
        int partitionEpoch = partition.partitionEpoch();
        if (later != null && later.hasPartition(id)) {
            leaderEpoch = Math.max(leaderEpoch, later.leaderEpoch(id));
            partitionEpoch = Math.max(partitionEpoch, later.partitionEpoch(id));
        }
        return new PartitionRecord(
                partition.topicId(),
                id,
                partition.replicas(),
                partition.isr(),
                partition.removingReplicas(),
                partition.addingReplicas(),
                partition.leader(),
                partition.leaderRecoveryState(),
                ahead(leaderEpoch, leaderEpochs),
                ahead(partitionEpoch, partitionEpochs),
                partition.directories(),
                partition.eligibleLeaderReplicas(),
                partition.lastKnownElr());
    }

    /** Whether the two are about as far apart as a recovery puts them, in both offset and epoch. */
    boolean lieBetween(LogPosition earlier, LogPosition later) {
        return later.endOffset() - earlier.endOffset() > offsets / 2
                && later.epoch() - earlier.epoch() > raftEpochs / 2;
    }

    /** Leaves at least the margin again for the new quorum to use. */
    private static int ahead(int epoch, int margin) {
        if (epoch + 2L * margin > Integer.MAX_VALUE) {
            throw new CommandException("Epoch " + epoch + " is too near its limit to move forward by " + margin
                    + ". Lower --margin-factor, or leave out the copy that has it.");
        }
        return epoch + margin;
    }

    String describe() {
        return String.format(
                Locale.ROOT,
                "offsets +%,d, Raft epoch +%,d, leader epochs +%,d, partition epochs +%,d, producer ids +%,d",
                offsets,
                raftEpochs,
                leaderEpochs,
                partitionEpochs,
                producerIds);
    }
}
