package dev.quorate.image;

import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.TopicRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Short cuts for tests. */
final class Images {
    private Images() {}

    static List<MetadataRecord> records(MetadataImage image) {
        List<MetadataRecord> records = new ArrayList<>();
        image.forEachRecord(records::add);
        return records;
    }

    static MetadataImage after(RandomHistory history, int steps) {
        Replay replay = new Replay(MetadataImage.EMPTY);
        advance(replay, history, steps);
        return replay.visible();
    }

    /** Returns the records that fitted. */
    static List<MetadataRecord> advance(Replay replay, RandomHistory history, int steps) {
        List<MetadataRecord> applied = new ArrayList<>();
        while (applied.size() < steps) {
            MetadataRecord record = history.next();
            try {
                replay.apply(record);
            } catch (BadRecordException misfit) {
                continue;
            }
            applied.add(record);
        }
        return applied;
    }

    /** Three replicas a partition over twelve brokers, with every id a fresh object, as the codec gives them. */
    static void addTopic(Replay replay, String name, UUID id, int partitions) {
        replay.apply(new TopicRecord(name, id));
        for (int partition = 0; partition < partitions; partition++) {
            int[] replicas = {partition % 12, (partition + 1) % 12, (partition + 2) % 12};
            List<UUID> directories =
                    List.of(new UUID(9, replicas[0]), new UUID(9, replicas[1]), new UUID(9, replicas[2]));
            replay.apply(PartitionRecord.created(id, partition, replicas, replicas.clone(), directories));
        }
    }

    static MetadataImage withTopics(int topics, int partitionsEach) {
        Random random = new Random(1);
        Replay replay = new Replay(MetadataImage.EMPTY);
        for (int i = 0; i < topics; i++) {
            addTopic(replay, "topic-" + i, new UUID(random.nextLong(), random.nextLong()), partitionsEach);
        }
        return replay.visible();
    }
}
