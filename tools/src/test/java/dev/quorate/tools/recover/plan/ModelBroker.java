package dev.quorate.tools.recover.plan;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.node.role.Committed;
import dev.quorate.tools.backup.Backup;
import dev.quorate.tools.recover.Site;
import dev.quorate.tools.recover.copy.BackupCopy;
import dev.quorate.tools.recover.copy.Copy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** What a Kafka broker does to its messages when it gets new metadata, as seen of real ones. */
public final class ModelBroker {
    /** A partition, of a topic that a later one of the same name does not replace. */
    record PartitionId(UUID topicId, int index) {}

    final int id;
    final Map<PartitionId, List<Long>> logs = new HashMap<>();
    final List<Long> setAside = new ArrayList<>();
    Committed metadata = Committed.NOTHING;
    boolean running;
    /** Whether it follows the present quorum. */
    boolean joined;
    /** Whether it has applied no metadata since its start. */
    boolean starting;

    ModelBroker(int id) {
        this.id = id;
    }

    /** A running broker deletes the partitions that it has lost, and one that starts sets them aside. */
    void apply(Committed state) {
        metadata = state;
        joined = true;
        for (PartitionId key : List.copyOf(logs.keySet())) {
            if (!holds(state.image(), key)) {
                List<Long> messages = logs.remove(key);
                if (starting) {
                    setAside.addAll(messages);
                }
            }
        }
        starting = false;
    }

    private boolean holds(MetadataImage image, PartitionId key) {
        Topic topic = image.topics().byId(key.topicId());
        return topic != null && topic.hasPartition(key.index()) && topic.hasReplica(key.index(), id);
    }

    List<Long> log(PartitionId key) {
        return logs.computeIfAbsent(key, absent -> new ArrayList<>());
    }

    Copy copy() {
        return copyOf(id, metadata);
    }

    public static Copy copyOf(int nodeId, Committed state) {
        return new BackupCopy(
                Path.of(nodeId + "-" + state.endOffset()), new Backup(Site.CLUSTER, nodeId, 0, null, state));
    }
}
