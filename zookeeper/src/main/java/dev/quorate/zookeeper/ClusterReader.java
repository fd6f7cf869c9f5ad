package dev.quorate.zookeeper;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.catalog.feature.InitialFeatures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** Reads everything that Kafka keeps in ZooKeeper, in an order that depends on the content alone. */
public final class ClusterReader {
    private static final String BROKERS = "/brokers/ids";
    private static final String PRODUCER_IDS = "/latest_producer_id_block";

    /** Whatever changes a cluster's metadata, a broker or a tool, changes one of these. */
    private static final List<String> CHANGE_MARKERS = List.of(
            BROKERS,
            TopicZnodes.ROOT,
            TopicZnodes.DELETIONS,
            TopicZnodes.MOVES,
            "/config/changes",
            "/kafka-acl-changes",
            "/kafka-acl-extended-changes");

    /** Those that are carried, and those that only served ZooKeeper's controller: its election and its signals. */
    private static final Map<String, Set<String>> KNOWN_CHILDREN = new TreeMap<>(Map.of(
            "/",
            Set.of(
                    "admin",
                    "brokers",
                    "cluster",
                    "config",
                    "consumers",
                    "controller",
                    "controller_epoch",
                    "delegation_token",
                    "feature",
                    "isr_change_notification",
                    "kafka-acl",
                    "kafka-acl-changes",
                    "kafka-acl-extended",
                    "kafka-acl-extended-changes",
                    "latest_producer_id_block",
                    "log_dir_event_notification",
                    "migration",
                    "zookeeper"),
            "/admin",
            Set.of("delete_topics", "reassign_partitions"),
            "/brokers",
            Set.of("ids", "seqid", "topics"),
            "/consumers",
            Set.of()));

    private static final Set<String> CONFIG_KINDS = Set.of("brokers", "changes", "clients", "ips", "topics", "users");

    private final ZnodeReader zooKeeper;
    private final RecordCollector collector;

    private ClusterReader(ZnodeReader zooKeeper, RecordCollector collector) {
        this.zooKeeper = zooKeeper;
        this.collector = collector;
    }

    /** Reads the whole cluster. The brokers' settings supply what ZooKeeper lacks, such as the secret for passwords. */
    public static ZooKeeperCluster read(
            ZnodeReader zooKeeper, List<Map<String, String>> brokerSettings, RecordCollector collector)
            throws IOException, InterruptedException {
        return new ClusterReader(zooKeeper, collector).read(brokerSettings);
    }

    /** The id that each topic has, or that an import gives it. A topic that cannot be read becomes an obstacle. */
    public static Map<String, UUID> topicIds(ZnodeReader zooKeeper, String clusterId, RecordCollector collector) {
        Map<String, UUID> ids = new HashMap<>();
        for (Znode znode : zooKeeper.children("Reading topics", List.of(TopicZnodes.ROOT))) {
            collector.decode(znode, topic -> ids.put(topic.name(), TopicZnodes.idOf(topic, clusterId)));
        }
        return ids;
    }

    public static String clusterId(ZnodeReader zooKeeper) {
        Znode znode = zooKeeper.get("/cluster/id");
        if (znode == null) {
            throw new ZooKeeperException("ZooKeeper has no /cluster/id there, so no Kafka cluster. Give --connect the"
                    + " brokers' zookeeper.connect, with its chroot.");
        }
        try {
            return Znode.text(znode.json(1), "id");
        } catch (UnreadableException e) {
            throw new ZooKeeperException(
                    "/cluster/id " + e.getMessage() + ". Mend it with the id in a broker's meta.properties.", e);
        }
    }

    private ZooKeeperCluster read(List<Map<String, String>> brokerSettings) throws IOException, InterruptedException {
        List<Long> before = zooKeeper.lastChanges(CHANGE_MARKERS);
        String clusterId = clusterId(zooKeeper);
        // Eligible leader replicas need a cluster-wide min.insync.replicas, which would override the brokers' own.
        InitialFeatures.records(collector.version(), Map.of(Feature.ELIGIBLE_LEADER_REPLICAS.featureName(), (short) 0))
                .forEach(collector::add);
        var topics = new TopicZnodes(collector, clusterId);
        topics.read(
                zooKeeper,
                brokerSettings.stream()
                        .noneMatch(settings -> settings.getOrDefault("delete.topic.enable", "")
                                .strip()
                                .equalsIgnoreCase("false")));
        new ConfigZnodes(collector, new Passwords(brokerSettings)).read(zooKeeper, topics::isCarried);
        new ClientZnodes(collector).read(zooKeeper);
        AclStore.read(zooKeeper, brokerSettings, collector);
        zooKeeper
                .children("Reading tokens", List.of("/delegation_token/tokens"))
                .forEach(token -> collector.decode(token, this::token));
        Znode block = zooKeeper.get(PRODUCER_IDS);
        if (block != null && block.data().length > 0) {
            collector.decode(block, this::producerIds);
        }
        reportUnknownZnodes();
        return new ZooKeeperCluster(
                clusterId,
                MetadataImage.EMPTY.apply(collector.records()),
                topics.withoutId(),
                zooKeeper.childNames(BROKERS),
                zooKeeper.get("/migration") != null,
                !before.equals(zooKeeper.lastChanges(CHANGE_MARKERS)));
    }

    private void producerIds(Znode block) {
        collector.add(new ProducerIdsRecord(-1, -1, Znode.number(block.json(1), "block_end") + 1));
    }

    private void token(Znode znode) {
        if (!collector.version().hasDelegationTokens()) {
            throw new UnreadableException("needs --release-version 3.6 or later");
        }
        JsonNode json = znode.json(3);
        String owner = Znode.text(json, "owner");
        List<String> renewers = new ArrayList<>();
        Znode.array(json, "renewers").forEach(renewer -> renewers.add(Znode.percentDecoded(renewer.asText())));
        collector.add(new DelegationTokenRecord(
                Znode.text(json, "tokenId"),
                Znode.percentDecoded(owner),
                Znode.percentDecoded(json.path("tokenRequester").asText(owner)),
                renewers,
                Znode.number(json, "issueTimestamp"),
                Znode.number(json, "maxTimestamp"),
                Znode.number(json, "expiryTimestamp")));
    }

    /** Other programs may share the tree, so only unknown configs stop an import. */
    private void reportUnknownZnodes() {
        KNOWN_CHILDREN.forEach((parent, known) -> {
            for (String name : zooKeeper.childNames(parent)) {
                if (!known.contains(name)) {
                    collector.addNote((parent.equals("/") ? "" : parent) + "/" + name
                            + " means nothing to Kafka 4, and stays in ZooKeeper.");
                }
            }
        });
        for (Znode kind : zooKeeper.children("", List.of("/config"))) {
            if (!CONFIG_KINDS.contains(kind.name()) && kind.childCount() > 0) {
                collector.addObstacle(kind.path(), "holds configs of an unknown kind");
            }
        }
    }
}
