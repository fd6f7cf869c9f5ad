package dev.quorate.tools.zookeeper;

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

/** Carries topics and their partitions, and settles the deletions and reassignments that were pending. */
final class TopicZnodes {
    static final String ROOT = "/brokers/topics";
    static final String DELETIONS = "/admin/delete_topics";
    static final String MOVES = "/admin/reassign_partitions";
    private static final int FORMAT = 3;
    private static final int[] NONE = {};

    private final Cargo cargo;
    private final String clusterId;
    private final Map<String, Layout> layouts = new LinkedHashMap<>();
    private final Map<UUID, String> namesById = new HashMap<>();
    private final Set<String> carried = new HashSet<>();
    private final List<String> withoutId = new ArrayList<>();

    private record Layout(Znode znode, UUID id, List<Assignment> partitions) {
        String statePath(int partition) {
            return znode.path() + "/partitions/" + partition + "/state";
        }
    }

    TopicZnodes(Cargo cargo, String clusterId) {
        this.cargo = cargo;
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
        Set<String> doomed = new HashSet<>(zooKeeper.childNames(DELETIONS));
        for (Znode topic : zooKeeper.children("Reading topics", List.of(ROOT))) {
            if (doomed.contains(topic.name())) {
                cargo.note("Topic " + topic.name() + " is marked for deletion, "
                        + (deletesTopics ? "and is left out." : "but is carried since delete.topic.enable is off."));
            }
            if (!deletesTopics || !doomed.contains(topic.name())) {
                cargo.carry(topic, this::readLayout);
            }
        }
        Znode moves = zooKeeper.get(MOVES);
        if (moves != null) {
            cargo.carry(moves, this::startMoves);
        }
        Map<String, Znode> states = readStates(zooKeeper);
        layouts.values().forEach(layout -> cargo.carry(layout.znode(), topic -> carry(layout, states)));
    }

    boolean isCarried(String topic) {
        return carried.contains(topic);
    }

    List<String> withoutId() {
        return withoutId;
    }

    private void readLayout(Znode topic) {
        JsonNode json = topic.json(FORMAT);
        JsonNode replicas = Znode.object(json, "partitions");
        if (replicas.isEmpty() || topic.name().equals("__cluster_metadata")) {
            throw new Unreadable(replicas.isEmpty() ? "has no partitions" : "has the name of the metadata log");
        }
        List<Assignment> partitions = new ArrayList<>();
        for (int index = 0; index < replicas.size(); index++) {
            String key = Integer.toString(index);
            var assignment = new Assignment(
                    Znode.brokers(replicas, key),
                    optional(json.path("adding_replicas"), key),
                    optional(json.path("removing_replicas"), key));
            if (assignment.target().isEmpty()) {
                throw new Unreadable("has no replicas for partition " + index);
            }
            partitions.add(assignment);
        }
        UUID id = idOf(topic, clusterId);
        String rival = namesById.putIfAbsent(id, topic.name());
        if (rival != null) {
            throw new Unreadable("has the same id as topic " + rival);
        }
        if (storedId(json) == null) {
            withoutId.add(topic.name());
        }
        layouts.put(topic.name(), new Layout(topic, id, partitions));
    }

    private static List<Integer> optional(JsonNode lists, String partition) {
        return lists.has(partition) ? Znode.brokers(lists, partition) : List.of();
    }

    private void startMoves(Znode moves) {
        for (JsonNode move : Znode.array(moves.json(1), "partitions")) {
            String topic = Znode.text(move, "topic");
            int index = Znode.integer(move, "partition");
            List<Integer> target = Znode.brokers(move, "replicas");
            Layout layout = layouts.get(topic);
            if (layout == null || index < 0 || index >= layout.partitions().size() || target.isEmpty()) {
                cargo.note("The request to move " + topic + "-" + index + " to " + target + " cannot be met, and is"
                        + " left out.");
            } else {
                layout.partitions().set(index, layout.partitions().get(index).movingTo(target));
            }
        }
    }

    private Map<String, Znode> readStates(ZnodeReader zooKeeper) {
        List<String> paths = new ArrayList<>();
        for (Layout layout : layouts.values()) {
            for (int index = 0; index < layout.partitions().size(); index++) {
                paths.add(layout.statePath(index));
            }
        }
        Map<String, Znode> states = new HashMap<>();
        zooKeeper.getAll("Reading partitions", paths).forEach(state -> states.put(state.path(), state));
        return states;
    }

    private void carry(Layout layout, Map<String, Znode> states) {
        String name = layout.znode().name();
        cargo.add(new TopicRecord(name, layout.id()));
        for (int index = 0; index < layout.partitions().size(); index++) {
            try {
                cargo.add(partition(layout, index, states.get(layout.statePath(index))));
            } catch (Unreadable e) {
                throw new Unreadable("has a state for partition " + index + " that " + e.getMessage());
            }
        }
        carried.add(name);
    }

    private PartitionRecord partition(Layout layout, int index, @Nullable Znode state) {
        Assignment assignment = layout.partitions().get(index);
        List<Integer> isr = assignment.replicas();
        int leader = PartitionRecord.NO_LEADER;
        int leaderEpoch = 0;
        byte recovery = PartitionRecord.RECOVERED;
        if (state == null) {
            cargo.note(
                    "Partition " + layout.znode().name() + "-" + index + " never had a leader. Any replica may lead.");
        } else {
            JsonNode json = state.json(1);
            isr = Znode.brokers(json, "isr");
            leader = Znode.integer(json, "leader");
            leaderEpoch = Znode.integer(json, "leader_epoch");
            recovery = json.path("leader_recovery_state").asInt() == 0 ? recovery : PartitionRecord.RECOVERING;
            if (isr.retainAll(assignment.replicas())) {
                cargo.note(state.path() + " lists brokers that are no replicas as in sync. They are left out.");
            }
            if (isr.isEmpty()) {
                throw new Unreadable("lists no replica as in sync");
            }
        }
        return new PartitionRecord(
                layout.id(),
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
                        cargo.version().hasDirectories() ? assignment.replicas().size() : 0, Directories.MIGRATING),
                NONE,
                NONE);
    }

    private static int[] array(List<Integer> ids) {
        return ids.isEmpty() ? NONE : ids.stream().mapToInt(Integer::intValue).toArray();
    }
}
