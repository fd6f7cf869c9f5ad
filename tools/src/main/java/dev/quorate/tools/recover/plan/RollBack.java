package dev.quorate.tools.recover.plan;

import dev.quorate.image.Brokers;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Replay;
import dev.quorate.image.Topic;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.Directories;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.tools.cli.CommandException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.IntPredicate;

/** Blends an older state with the newest. The messages on the brokers do not go back in time with the metadata. */
final class RollBack {
    private RollBack() {}

    /**
     * The older state, with everything that says where messages are and how long they stay taken from the newest. An
     * old in-sync list could elect a replica that has fallen behind since, and an old retention could delete messages
     * at once.
     */
    static MetadataImage keepingMessages(MetadataImage older, MetadataImage newest) {
        // The newest partitions and registrations may have fields that only the newest feature levels can record.
        var replay = new Replay(new MetadataImage(
                newest.features(),
                newest.brokers(),
                newest.controllers(),
                older.topics(),
                older.configs(),
                older.quotas(),
                newest.nextProducerId(),
                older.acls(),
                older.scram(),
                older.tokens(),
                newest.zkMigrationState()));
        for (Topic topic : older.topics().all()) {
            Topic later = newest.topics().byId(topic.id());
            topic.forEachPartition(partition -> replay.apply(placedAmong(newest.brokers(), partition)));
            if (later != null) {
                later.forEachPartition(replay::apply);
                keepNewest(ConfigRecord.TOPIC, topic.name(), older, newest, replay);
            }
        }
        Set<String> brokers = new TreeSet<>();
        older.configs().forEach(ConfigRecord.BROKER, (name, values) -> brokers.add(name));
        newest.configs().forEach(ConfigRecord.BROKER, (name, values) -> brokers.add(name));
        brokers.forEach(name -> keepNewest(ConfigRecord.BROKER, name, older, newest, replay));
        return replay.visible();
    }

    private static void keepNewest(byte type, String name, MetadataImage older, MetadataImage newest, Replay replay) {
        Map<String, String> wanted = newest.configs().of(type, name);
        Set<String> keys = new TreeSet<>(older.configs().of(type, name).keySet());
        keys.addAll(wanted.keySet());
        keys.stream()
                .filter(RetentionSettings::goesWithTheMessages)
                .forEach(key -> replay.apply(new ConfigRecord(type, name, key, wanted.get(key))));
    }

    /** The newest state, with these topics where the older one has them. One that was gone also gets its configs. */
    static MetadataImage ofTopics(List<String> names, MetadataImage older, MetadataImage newest) {
        var replay = new Replay(newest);
        for (String name : new TreeSet<>(names)) {
            Topic topic = older.topics().byName(name);
            if (topic == null) {
                throw new CommandException("The backup has no topic " + name + ". Name a backup from when it existed.");
            }
            if (newest.topics().byId(topic.id()) == null) {
                requireFree(name, newest);
                replay.apply(new TopicRecord(name, topic.id()));
                older.configs()
                        .of(ConfigRecord.TOPIC, name)
                        .forEach((key, value) -> replay.apply(new ConfigRecord(ConfigRecord.TOPIC, name, key, value)));
            }
            topic.forEachPartition(partition -> replay.apply(placedAmong(newest.brokers(), partition)));
        }
        return replay.visible();
    }

    private static void requireFree(String name, MetadataImage newest) {
        Topic other = newest.topics().byName(name);
        other = other == null ? newest.topics().collidingWith(name) : other;
        if (other != null) {
            throw new CommandException("Another topic named " + other.name() + " is in the way of the backup's " + name
                    + ". Copy out the messages that you need from it, and delete it first.");
        }
    }

    /** The controller acts when a broker goes, so a leader that has already gone would never be replaced. */
    private static PartitionRecord placedAmong(Brokers brokers, PartitionRecord partition) {
        int[] replicas = partition.replicas();
        List<UUID> directories = new ArrayList<>(partition.directories());
        Set<Integer> lostTheirDisk = new TreeSet<>();
        for (int i = 0; i < directories.size(); i++) {
            if (isGone(directories.get(i), replicas[i], brokers)) {
                directories.set(i, Directories.UNASSIGNED);
                lostTheirDisk.add(replicas[i]);
            }
        }
        int[] isr = narrowed(narrowed(partition.isr(), id -> !lostTheirDisk.contains(id)), brokers::isActive);
        int leader = isr.length > 0 && brokers.isActive(isr[0]) ? isr[0] : PartitionRecord.NO_LEADER;
        boolean keepsLeader =
                leader != PartitionRecord.NO_LEADER && Arrays.stream(isr).anyMatch(id -> id == partition.leader());
        return new PartitionRecord(
                partition.topicId(),
                partition.partitionId(),
                replicas,
                isr,
                partition.removingReplicas(),
                partition.addingReplicas(),
                keepsLeader ? partition.leader() : leader,
                partition.leaderRecoveryState(),
                partition.leaderEpoch(),
                partition.partitionEpoch(),
                directories,
                partition.eligibleLeaderReplicas(),
                partition.lastKnownElr());
    }

    private static boolean isGone(UUID directory, int brokerId, Brokers brokers) {
        RegisterBrokerRecord broker = brokers.get(brokerId);
        return !Directories.isReserved(directory)
                && broker != null
                && !broker.logDirs().isEmpty()
                && !broker.logDirs().contains(directory);
    }

    /** Those that pass the test, or all of them if none does. */
    private static int[] narrowed(int[] ids, IntPredicate test) {
        int[] passed = Arrays.stream(ids).filter(test).toArray();
        return passed.length == 0 ? ids : passed;
    }
}
