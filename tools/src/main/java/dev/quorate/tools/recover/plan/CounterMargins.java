package dev.quorate.tools.recover.plan;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Replay;
import dev.quorate.image.Topic;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.backup.StateCodec;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Terminal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * How far a new quorum starts ahead of the copies. The lost quorum may have gone on past them, and whatever it handed
 * out then must look old to the brokers and never be handed out again.
 *
 * <p>An earlier recovery may have left no trace in the copies, and would have added the same margins to them. So every
 * counter also follows the clock, which runs faster than a cluster counts: a later recovery starts beyond all that an
 * earlier one can have reached.
 */
public record CounterMargins(long offsets, int raftEpochs, int leaderEpochs, int partitionEpochs, long producerIds) {
    public static final int MAX_FACTOR = 1_000;

    private static final long ORIGIN_MS = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();
    /** At this pace an epoch's 31 bits last until 2059. */
    private static final long MS_PER_EPOCH = 500;
    /** At this pace an offset stays exact in JSON and in Prometheus, which have 53 bits. */
    private static final long COUNTS_PER_MS = 1_000;

    private static final long USUAL_COUNTS = RecoveryHistory.LOWEST_START;

    public static CounterMargins times(int factor) {
        return new CounterMargins(
                USUAL_COUNTS * factor, 100_000 * factor, 10_000 * factor, 100_000 * factor, USUAL_COUNTS * factor);
    }

    /** Whether recoveries at these two times would draw the same epochs from the same copies. */
    public static boolean isSameEpoch(long oneMs, long otherMs) {
        return Math.floorDiv(oneMs, MS_PER_EPOCH) == Math.floorDiv(otherMs, MS_PER_EPOCH);
    }

    /** @param furthest the highest offset and the highest epoch of any copy */
    LogPosition start(LogPosition furthest, long nowMs) {
        return new LogPosition(
                Math.max(RecoveryHistory.LOWEST_START, countAhead(furthest.endOffset(), offsets, nowMs)),
                epochAhead(furthest.epoch(), raftEpochs, nowMs));
    }

    /** The image to seed: the chosen one, with every counter ahead of both it and the others. */
    MetadataImage advance(MetadataImage chosen, List<MetadataImage> others, long nowMs, Terminal terminal) {
        var replay = new Replay(MetadataImage.EMPTY);
        StateCodec.forEachRecord(chosen, terminal, "Moving epochs forward", record -> {
            // A lost controller's registration would block feature upgrades. Those that live register again.
            boolean isOfTheOldQuorum = record instanceof RegisterControllerRecord
                    || (record instanceof ConfigRecord config && RecoveryHistory.isStoredIn(config));
            if (!isOfTheOldQuorum) {
                replay.apply(record instanceof PartitionRecord partition ? advance(partition, others, nowMs) : record);
            }
        });
        // Two producers with one id would have each other's messages dropped as duplicates.
        long nextProducerId =
                others.stream().mapToLong(MetadataImage::nextProducerId).reduce(chosen.nextProducerId(), Math::max);
        replay.apply(new ProducerIdsRecord(-1, -1, countAhead(nextProducerId, producerIds, nowMs)));
        return replay.visible();
    }

    /**
     * Brokers ignore a change whose epoch is not above the one that they know, and order a partition's messages by
     * leader epoch. They may know the epochs of any history, so the new ones must be above those of all.
     */
    private PartitionRecord advance(PartitionRecord partition, List<MetadataImage> others, long nowMs) {
        int id = partition.partitionId();
        int leaderEpoch = partition.leaderEpoch();
        int partitionEpoch = partition.partitionEpoch();
        for (MetadataImage other : others) {
            Topic topic = other.topics().byId(partition.topicId());
            if (topic != null && topic.hasPartition(id)) {
                leaderEpoch = Math.max(leaderEpoch, topic.leaderEpoch(id));
                partitionEpoch = Math.max(partitionEpoch, topic.partitionEpoch(id));
            }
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
                epochAhead(leaderEpoch, leaderEpochs, nowMs),
                epochAhead(partitionEpoch, partitionEpochs, nowMs),
                partition.directories(),
                partition.eligibleLeaderReplicas(),
                partition.lastKnownElr());
    }

    /** Whether the two are about as far apart as a recovery puts them, in both offset and epoch. */
    boolean lieBetween(LogPosition earlier, LogPosition later) {
        return later.endOffset() - earlier.endOffset() > offsets / 2
                && later.epoch() - earlier.epoch() > raftEpochs / 2;
    }

    private static long countAhead(long count, long margin, long nowMs) {
        if (count > StateCodec.MAX_COUNT) {
            throw new CommandException("A copy has counted offsets or producer ids up to " + count
                    + ", which no cluster reaches. Leave that copy out.");
        }
        long clock = (nowMs - ORIGIN_MS) * COUNTS_PER_MS;
        // What the clock has overtaken stays behind it. A margin would only borrow numbers from a later recovery.
        return count < clock && margin == USUAL_COUNTS ? clock : stepped(clock, count, margin);
    }

    /** Leaves at least the margin again for the new quorum to use. */
    private static int epochAhead(int epoch, int margin, long nowMs) {
        long ahead = stepped(Math.floorDiv(nowMs - ORIGIN_MS, MS_PER_EPOCH), epoch, margin);
        if (ahead + margin > Integer.MAX_VALUE) {
            throw new CommandException("Epoch " + epoch + " would move forward to " + ahead + ", too near its limit."
                    + " Check this machine's clock, lower --margin-factor, or leave out the copy that has it.");
        }
        return (int) ahead;
    }

    /** The clock's reading, raised by whole margins until it is one margin above the counter. */
    private static long stepped(long clock, long counter, long margin) {
        long least = counter + margin;
        return clock >= least ? clock : least + Math.floorMod(clock - least, margin);
    }

    Fields toFields() {
        return new Fields()
                .with("offsets", offsets)
                .with("raftEpochs", raftEpochs)
                .with("leaderEpochs", leaderEpochs)
                .with("partitionEpochs", partitionEpochs)
                .with("producerIds", producerIds);
    }

    String describe() {
        return String.format(
                Locale.ROOT,
                "offsets and producer ids move up to the clock, or by %,d if they are past it; the Raft epoch moves by"
                        + " at least %,d, leader epochs by %,d and partition epochs by %,d",
                offsets,
                raftEpochs,
                leaderEpochs,
                partitionEpochs);
    }
}
