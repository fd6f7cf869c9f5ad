package dev.quorate.zookeeper;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quorate.image.record.Directories;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decodes topics and their partitions, and settles the deletions and reassignments that were pending. */
final class TopicZnodes {
    static final String ROOT = "/brokers/topics";
    static final String DELETIONS = "/admin/delete_topics";
    static final String MOVES = "/admin/reassign_partitions";
    private static final int FORMAT = 3;
    private static final int[] NONE = {};

    private final RecordCollector collector;
    private final String clusterId;
    private final Map<String, AssignedTopic> assigned = new LinkedHashMap<>();
    private final Map<UUID, String> namesById = new HashMap<>();
    private final Set<String> carried = new HashSet<>();
    private final List<String> withoutId = new ArrayList<>();

    private record AssignedTopic(Znode znode, UUID id, List<Assignment> partitions) {
        String statePath(int partition) {
            return znode.path() + "/partitions/" + partition + "/state";
        }
    }

    TopicZnodes(RecordCollector collector, String clusterId) {
        this.collector = collector;
        this.clusterId = clusterId;
    }

    /** The id that a topic has, or that an import gives it. */
    static UUID idOf(Znode topic, String clusterId) {
        UUID stored = storedId(topic.json(FORMAT));
        return stored != null
                ? stored
                : new Digest().add(clusterId).add(topic.name()).toId();
    }

    private static @Nullable UUID storedId(JsonNode topic) {
        UUID id = topic.hasNonNull("topic_id") ? Uuids.parse(Znode.text(topic, "topic_id")) : null;
        return new UUID(0, 0).equals(id) ? null : id;
    }

    /** @param deletesTopics the brokers' delete.topic.enable */
    void read(ZnodeReader zooKeeper, boolean deletesTopics) {
        Set<String> markedForDeletion = new HashSet<>(zooKeeper.childNames(DELETIONS));
        for (Znode topic : zooKeeper.children("Reading topics", List.of(ROOT))) {
            if (markedForDeletion.contains(topic.name())) {
                collector.addNote("Topic " + topic.name() + " is marked for deletion, "
                        + (deletesTopics ? "and is left out." : "but is carried since delete.topic.enable is off."));
            }
            if (!deletesTopics || !markedForDeletion.contains(topic.name())) {
                collector.decode(topic, this::readAssignments);
            }
        }
        Znode moves = zooKeeper.get(MOVES);
        if (moves != null) {
            collector.decode(moves, this::startMoves);
        }
        Map<String, Znode> states = readStates(zooKeeper);
        assigned.values().forEach(topic -> collector.decode(topic.znode(), znode -> addRecords(topic, states)));
    }

    boolean isCarried(String topic) {
        return carried.contains(topic);
    }

    List<String> withoutId() {
        return withoutId;
    }

    private void readAssignments(Znode topic) {
        JsonNode json = topic.json(FORMAT);
        JsonNode replicas = Znode.object(json, "partitions");
        if (replicas.isEmpty() || topic.name().equals("__cluster_metadata")) {
            throw new UnreadableException(
                    replicas.isEmpty() ? "has no partitions" : "has the name of the metadata log");
        }
        List<Assignment> partitions = new ArrayList<>();
        for (int index = 0; index < replicas.size(); index++) {
            String key = Integer.toString(index);
            var assignment = new Assignment(
                    Znode.brokers(replicas, key),
                    optional(json.path("adding_replicas"), key),
                    optional(json.path("removing_replicas"), key));
            if (assignment.target().isEmpty()) {
                throw new UnreadableException("has no replicas for partition " + index);
            }
            partitions.add(assignment);
        }
        UUID id = idOf(topic, clusterId);
        String rival = namesById.putIfAbsent(id, topic.name());
        if (rival != null) {
            throw new UnreadableException("has the same id as topic " + rival);
        }
        if (storedId(json) == null) {
            withoutId.add(topic.name());
        }
        assigned.put(topic.name(), new AssignedTopic(topic, id, partitions));
    }

    private static List<Integer> optional(JsonNode lists, String partition) {
        return lists.has(partition) ? Znode.brokers(lists, partition) : List.of();
    }

    private void startMoves(Znode moves) {
        for (JsonNode move : Znode.array(moves.json(1), "partitions")) {
            String name = Znode.text(move, "topic");
            int index = Znode.integer(move, "partition");
            List<Integer> target = Znode.brokers(move, "replicas");
            AssignedTopic topic = assigned.get(name);
            if (topic == null || index < 0 || index >= topic.partitions().size() || target.isEmpty()) {
                collector.addNote("The request to move " + name + "-" + index + " to " + target
                        + " cannot be met, and is" + " left out.");
            } else {
                topic.partitions().set(index, topic.partitions().get(index).movingTo(target));
            }
        }
    }

    private Map<String, Znode> readStates(ZnodeReader zooKeeper) {
        List<String> paths = new ArrayList<>();
        for (AssignedTopic topic : assigned.values()) {
            for (int index = 0; index < topic.partitions().size(); index++) {
                paths.add(topic.statePath(index));
            }
        }
        Map<String, Znode> states = new HashMap<>();
        zooKeeper.getAll("Reading partitions", paths).forEach(state -> states.put(state.path(), state));
        return states;
    }

    private void addRecords(AssignedTopic topic, Map<String, Znode> states) {
        String name = topic.znode().name();
        collector.add(new TopicRecord(name, topic.id()));
        for (int index = 0; index < topic.partitions().size(); index++) {
            try {
                collector.add(partition(topic, index, states.get(topic.statePath(index))));
            } catch (UnreadableException e) {
                throw new UnreadableException("has a state for partition " + index + " that " + e.getMessage());
            }
        }
        carried.add(name);
    }

    private PartitionRecord partition(AssignedTopic topic, int index, @Nullable Znode state) {
        Assignment assignment = topic.partitions().get(index);
        List<Integer> isr = assignment.replicas();
        int leader = PartitionRecord.NO_LEADER;
        int leaderEpoch = 0;
        byte recovery = PartitionRecord.RECOVERED;
        if (state == null) {
            collector.addNote(
                    "Partition " + topic.znode().name() + "-" + index + " never had a leader. Any replica may lead.");
        } else {
            JsonNode json = state.json(1);
            isr = Znode.brokers(json, "isr");
            leader = Znode.integer(json, "leader");
            leaderEpoch = Znode.integer(json, "leader_epoch");
            recovery = json.path("leader_recovery_state").asInt() == 0 ? recovery : PartitionRecord.RECOVERING;
            if (isr.retainAll(assignment.replicas())) {
                collector.addNote(state.path() + " lists brokers that are no replicas as in sync. They are left out.");
            }
            if (isr.isEmpty()) {
                throw new UnreadableException("lists no replica as in sync");
            }
        }
        return new PartitionRecord(
                topic.id(),
                index,
                array(assignment.replicas()),
                array(isr),
                array(assignment.removing()),
                array(assignment.adding()),
                isr.contains(leader) ? leader : PartitionRecord.NO_LEADER,
                recovery,
                leaderEpoch,
                state == null ? 0 : state.version(),
                Collections.nCopies(
                        collector.version().hasDirectories()
                                ? assignment.replicas().size()
                                : 0,
                        Directories.MIGRATING),
                NONE,
                NONE);
    }

    private static int[] array(List<Integer> ids) {
        return ids.isEmpty() ? NONE : ids.stream().mapToInt(Integer::intValue).toArray();
    }
}
