package dev.quorate.tools.admin.topic;

import dev.quorate.image.Topic;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.describe.Describe;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Topics as the controllers' log has them. */
final class LoggedTopics extends TopicDirectory {
    private final Admin admin;

    LoggedTopics(Admin admin) {
        this.admin = admin;
    }

    @Override
    public Map<String, UUID> ids() {
        var ids = new TreeMap<String, UUID>();
        admin.image().topics().all().forEach(topic -> ids.put(topic.name(), topic.id()));
        return ids;
    }

    @Override
    public List<TopicState> describe(List<String> names) {
        var states = new ArrayList<TopicState>();
        for (String name : names) {
            Topic topic = admin.image().topics().byName(name);
            if (topic != null) {
                var partitions = new ArrayList<TopicState.Partition>();
                topic.forEachPartition(partition -> partitions.add(new TopicState.Partition(
                        partition.partitionId(),
                        partition.leader(),
                        Describe.list(partition.replicas()),
                        Describe.list(partition.isr()),
                        Describe.list(partition.addingReplicas()),
                        Describe.list(partition.removingReplicas()),
                        Describe.list(partition.eligibleLeaderReplicas()),
                        Describe.list(partition.lastKnownElr()))));
                states.add(new TopicState(name, topic.id(), partitions));
            }
        }
        return states;
    }
}
