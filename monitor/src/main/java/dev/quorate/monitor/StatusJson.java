package dev.quorate.monitor;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.quorate.image.BrokerLoad;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.foundation.loop.LatencyHistogram;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Node;
import dev.quorate.raft.RaftStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;

/** What the status page asks for. The port knows no callers, so with an authorizer on it gives out numbers only. */
final class StatusJson {
    private static final int MAX_TOPICS = 50;
    private static final JsonFactory JSON = new JsonFactory();

    private final Node node;
    private final PeerView peers;
    private final RecentChanges changes;
    private final boolean showsNames;

    StatusJson(Node node, PeerView peers, RecentChanges changes) {
        this.node = node;
        this.peers = peers;
        this.changes = changes;
        showsNames = node.settings().authorizer().className().isEmpty();
    }

    void writeStatus(OutputStream output) throws IOException {
        RaftStatus status = node.quorum().status();
        MetadataImage image = image();
        try (JsonGenerator json = JSON.createGenerator(output)) {
            json.writeStartObject();
            json.writeNumberField("node", node.settings().nodeId());
            json.writeStringField("cluster", named(node.clusterId()));
            json.writeStringField("state", status.state().name().toLowerCase(Locale.ROOT));
            json.writeStringField("obstacle", Readiness.obstacle(node).orElse(null));
            json.writeBooleanField("showsNames", showsNames);
            json.writeNumberField("nowMs", node.platform().clock().monotonicMs());
            json.writeNumberField("leader", status.leadership().leaderId());
            json.writeNumberField("epoch", status.leadership().epoch());
            json.writeNumberField("highWatermark", status.highWatermark());
            json.writeNumberField("topics", image.topics().count());
            json.writeNumberField("partitions", image.topics().partitionCount());
            json.writeNumberField("leaderless", image.topics().leaderlessCount());
            writeLatencies(json, "commits", node.meters().commits());
            writeLatencies(json, "syncs", node.meters().syncs());
            writeAll(json, "voterIds", status.membership().voters().ids(), id -> json.writeNumberField("id", id));
            writeAll(json, "replicas", peers.current(), peer -> write(json, peer));
            writeAll(json, "brokers", image.brokers().all(), broker -> write(json, broker, image));
            writeAll(json, "changes", changes.entries(), change -> write(json, change));
            json.writeEndObject();
        }
    }

    /** The first topics, by name, that contain the text. */
    void writeTopics(OutputStream output, String text) throws IOException {
        var first = new TreeMap<String, Topic>();
        int matches = 0;
        for (Topic topic : showsNames ? image().topics().all() : List.<Topic>of()) {
            if (topic.name().contains(text)) {
                matches++;
                if (first.size() < MAX_TOPICS || topic.name().compareTo(first.lastKey()) < 0) {
                    first.put(topic.name(), topic);
                }
                if (first.size() > MAX_TOPICS) {
                    first.pollLastEntry();
                }
            }
        }
        try (JsonGenerator json = JSON.createGenerator(output)) {
            json.writeStartObject();
            json.writeNumberField("matches", matches);
            writeAll(json, "topics", first.values(), topic -> write(json, topic));
            json.writeEndObject();
        }
    }

    private static void write(JsonGenerator json, Topic topic) throws IOException {
        int leaderless = 0;
        int underReplicated = 0;
        for (int partition = 0; topic.hasPartition(partition); partition++) {
            leaderless += topic.leader(partition) < 0 ? 1 : 0;
            underReplicated += topic.isrSize(partition) < topic.replicaCount(partition) ? 1 : 0;
        }
        json.writeStringField("name", topic.name());
        json.writeNumberField("partitions", topic.partitionCount());
        json.writeNumberField("leaderless", leaderless);
        json.writeNumberField("underReplicated", underReplicated);
    }

    private static void write(JsonGenerator json, PeerView.Peer peer) throws IOException {
        json.writeNumberField("id", peer.id());
        json.writeBooleanField("voter", peer.isVoter());
        json.writeNumberField("lag", peer.lag());
        json.writeNumberField("silenceMs", peer.silenceMs());
        json.writeBooleanField("inRepair", peer.inRepair());
    }

    private void write(JsonGenerator json, RegisterBrokerRecord broker, MetadataImage image) throws IOException {
        BrokerLoad load = image.topics().load(broker.brokerId());
        json.writeNumberField("id", broker.brokerId());
        json.writeStringField("rack", named(Objects.requireNonNullElse(broker.rack(), "")));
        json.writeStringField(
                "state", broker.fenced() ? "fenced" : broker.inControlledShutdown() ? "stopping" : "active");
        json.writeNumberField("replicas", load.replicas());
        json.writeNumberField("leaders", load.leaders());
    }

    private void write(JsonGenerator json, RecentChanges.Entry change) throws IOException {
        json.writeNumberField("timestampMs", change.timestampMs());
        json.writeNumberField("offset", change.offset());
        json.writeStringField("what", change.what());
        json.writeStringField("subject", named(change.subject()));
    }

    private static void writeLatencies(JsonGenerator json, String name, LatencyHistogram latencies) throws IOException {
        json.writeObjectFieldStart(name);
        json.writeNumberField("count", latencies.count());
        json.writeNumberField("seconds", latencies.totalSeconds());
        json.writeEndObject();
    }

    private static <T> void writeAll(JsonGenerator json, String name, Collection<T> items, Fields<T> fields)
            throws IOException {
        json.writeArrayFieldStart(name);
        for (T item : items) {
            json.writeStartObject();
            fields.write(item);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private String named(String text) {
        return showsNames ? text : "";
    }

    private MetadataImage image() {
        return Objects.requireNonNullElse(node.replica().committed(), Committed.NOTHING)
                .image();
    }

    private interface Fields<T> {
        void write(T item) throws IOException;
    }
}
