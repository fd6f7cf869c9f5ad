package dev.quorate.tools.shell;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.describe.Describe;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lays one state out under ZooKeeper's paths, with ZooKeeper's field names. */
final class MetadataTree {
    private final Committed state;
    private final MetadataImage image;

    private MetadataTree(Committed state) {
        this.state = state;
        this.image = state.image();
    }

    /** @param leader the active controller, or -1 if the source does not tell */
    static TreeNode root(String clusterId, Committed state, int leader) {
        var tree = new MetadataTree(state);
        Map<String, TreeNode> top = new HashMap<>();
        top.put("admin", TreeNode.folder(Map.of("reassign_partitions", TreeNode.leaf(tree::reassignments))));
        top.put("brokers", tree.brokers());
        top.put(
                "cluster",
                TreeNode.folder(Map.of(
                        "id",
                        TreeNode.leaf(() -> new Fields().with("version", "1").with("id", clusterId)))));
        top.put("config", new ConfigTree(state.image()).root());
        top.put(
                "controller",
                TreeNode.leaf(() -> version(2).with("brokerid", leader).with("kraftControllerEpoch", state.epoch())));
        top.put("controller_epoch", TreeNode.leaf(state::epoch));
        top.put("controllers", tree.controllers());
        top.put("delegation_token", TreeNode.folder(Map.of("tokens", tree.tokens())));
        top.put("feature", TreeNode.leaf(tree::features));
        top.put("kafka-acl", tree.acls(Acl.LITERAL));
        top.put("kafka-acl-extended", TreeNode.folder(Map.of("prefixed", tree.acls(Acl.PREFIXED))));
        top.put(
                "latest_producer_id_block",
                TreeNode.leaf(() ->
                        version(1).with("block_end", Long.toString(state.image().nextProducerId() - 1))));
        top.put("log", TreeNode.leaf(tree::position));
        return TreeNode.folder(top);
    }

    static Fields version(int version) {
        return new Fields().with("version", version);
    }

    private TreeNode brokers() {
        return TreeNode.folder(Map.of(
                "ids", brokers(broker -> !broker.fenced()),
                "fenced", brokers(RegisterBrokerRecord::fenced),
                "topics", TreeNode.folder(() -> topicNames(image), this::topic)));
    }

    private TreeNode brokers(Predicate<RegisterBrokerRecord> wanted) {
        return TreeNode.lazyFolder(children -> image.brokers().all().stream()
                .filter(wanted)
                .forEach(broker -> children.put("" + broker.brokerId(), TreeNode.leaf(() -> broker(broker)))));
    }

    private static Fields broker(RegisterBrokerRecord broker) {
        Fields fields = version(5);
        if (!broker.endpoints().isEmpty()) {
            Endpoint first = broker.endpoints().get(0);
            fields.with("host", first.host()).with("port", first.port());
        }
        return fields.withAll(Describe.broker(broker));
    }

    private TreeNode controllers() {
        return TreeNode.lazyFolder(children -> image.controllers()
                .all()
                .forEach(each ->
                        children.put("" + each.controllerId(), TreeNode.leaf(() -> Describe.controller(each)))));
    }

    static List<String> topicNames(MetadataImage image) {
        return image.topics().all().stream().map(Topic::name).sorted().toList();
    }

    private @Nullable TreeNode topic(String name) {
        Topic topic = image.topics().byName(name);
        if (topic == null) {
            return null;
        }
        TreeNode partitions = TreeNode.folder(() -> partitionNames(topic), number -> partition(topic, number));
        return TreeNode.folder(Map.of("partitions", partitions)).withData(() -> assignment(topic));
    }

    private static List<String> partitionNames(Topic topic) {
        List<String> names = new ArrayList<>(topic.partitionCount());
        for (int number = 0; names.size() < topic.partitionCount(); number++) {
            if (topic.hasPartition(number)) {
                names.add(Integer.toString(number));
            }
        }
        return names;
    }

    private static @Nullable TreeNode partition(Topic topic, String name) {
        int number;
        try {
            number = Integer.parseInt(name);
        } catch (NumberFormatException e) {
            return null;
        }
        if (number < 0 || !topic.hasPartition(number)) {
            return null;
        }
        TreeNode state = TreeNode.leaf(() -> version(1).withAll(Describe.partition(topic.partition(number))));
        return TreeNode.folder(() -> List.of("state"), child -> child.equals("state") ? state : null);
    }

    private static Fields assignment(Topic topic) {
        var replicas = new Fields();
        var adding = new Fields();
        var removing = new Fields();
        topic.forEachPartition(partition -> {
            String number = Integer.toString(partition.partitionId());
            replicas.with(number, Describe.list(partition.replicas()));
            if (partition.addingReplicas().length > 0) {
                adding.with(number, Describe.list(partition.addingReplicas()));
            }
            if (partition.removingReplicas().length > 0) {
                removing.with(number, Describe.list(partition.removingReplicas()));
            }
        });
        return version(3)
                .with("topic_id", Uuids.text(topic.id()))
                .with("partitions", replicas)
                .with("adding_replicas", adding)
                .with("removing_replicas", removing);
    }

    private Fields reassignments() {
        List<Fields> moves = new ArrayList<>();
        image.topics().forEachReassigning((topic, number) -> {
            PartitionRecord partition = topic.partition(number);
            List<Integer> target = new ArrayList<>(Describe.list(partition.replicas()));
            target.removeAll(Describe.list(partition.removingReplicas()));
            moves.add(new Fields()
                    .with("topic", topic.name())
                    .with("partition", number)
                    .with("replicas", target));
        });
        return version(1).with("partitions", moves);
    }

    private TreeNode acls(byte patternType) {
        return TreeNode.lazyFolder(types -> {
            Map<String, Map<String, List<Acl>>> grouped = new TreeMap<>();
            for (AccessControlEntryRecord entry : image.acls().all()) {
                Acl acl = entry.acl();
                if (acl.patternType() == patternType) {
                    grouped.computeIfAbsent(Describe.resourceType(acl), type -> new TreeMap<>())
                            .computeIfAbsent(TreeNode.encode(acl.resourceName()), name -> new ArrayList<>())
                            .add(acl);
                }
            }
            grouped.forEach((type, byName) -> types.put(
                    type,
                    TreeNode.lazyFolder(names -> byName.forEach((name, acls) -> names.put(name, aclList(acls))))));
        });
    }

    private static TreeNode aclList(List<Acl> acls) {
        Comparator<Acl> order = Comparator.comparing(Acl::principal)
                .thenComparing(Acl::operation)
                .thenComparing(Acl::host);
        return TreeNode.leaf(() -> version(1)
                .with("acls", acls.stream().sorted(order).map(Describe::acl).toList()));
    }

    private TreeNode tokens() {
        return TreeNode.lazyFolder(children -> image.tokens().all().stream()
                .sorted(Comparator.comparing(DelegationTokenRecord::tokenId))
                .forEach(token ->
                        children.put(TreeNode.encode(token.tokenId()), TreeNode.leaf(() -> Describe.token(token)))));
    }

    private Fields features() {
        Map<String, Short> levels = new TreeMap<>(image.features().levels());
        levels.put("kraft.version", (short) state.kraftVersion());
        return new Fields().with("features", levels);
    }

    private Fields position() {
        return new Fields()
                .with("offset", state.endOffset() - 1)
                .with("epoch", state.epoch())
                .with(
                        "time",
                        state.endOffset() == 0
                                ? null
                                : Instant.ofEpochMilli(state.timestampMs()).toString())
                .with("topics", image.topics().count())
                .with("partitions", image.topics().partitionCount());
    }
}
