package dev.quorate.system.differential;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metadata.AccessControlEntryRecord;
import org.apache.kafka.common.metadata.DelegationTokenRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.RegisterBrokerRecord;
import org.apache.kafka.common.metadata.RegisterControllerRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.image.TopicImage;
import org.apache.kafka.image.writer.ImageWriter;
import org.apache.kafka.image.writer.ImageWriterOptions;
import org.apache.kafka.image.writer.RecordListWriter;
import org.apache.kafka.server.common.ApiMessageAndVersion;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** An image as sorted lines, without the ids, epochs and times that each controller picks for itself. */
final class State {
    private static final ImageWriterOptions EVERYTHING = new ImageWriterOptions.Builder(
                    MetadataVersion.latestProduction())
            .setEligibleLeaderReplicasEnabled(true)
            .build();

    /** Kafka's images share their unchanged parts, so only a part that a request has replaced is rendered again. */
    private IdentityHashMap<Object, List<String>> rendered = new IdentityHashMap<>();

    List<String> lines(MetadataImage image) {
        var previous = rendered;
        rendered = new IdentityHashMap<>();
        List<String> lines = new ArrayList<>();
        BiConsumer<Object, Consumer<ImageWriter>> add = (part, writer) -> {
            List<String> known = previous.get(part);
            rendered.put(part, known == null ? render(writer, image) : known);
            lines.addAll(rendered.get(part));
        };
        lines.add(image.features().metadataVersion() + " "
                + new TreeMap<>(image.features().finalizedVersions()));
        add.accept(image.cluster(), out -> image.cluster().write(out, EVERYTHING));
        for (TopicImage topic : new TreeMap<>(image.topics().topicsByName()).values()) {
            add.accept(topic, out -> topic.write(out, EVERYTHING));
        }
        add.accept(image.configs(), image.configs()::write);
        add.accept(image.clientQuotas(), image.clientQuotas()::write);
        add.accept(image.producerIds(), image.producerIds()::write);
        add.accept(image.acls(), image.acls()::write);
        add.accept(image.scram(), out -> image.scram().write(out, EVERYTHING));
        add.accept(image.delegationTokens(), out -> image.delegationTokens().write(out, EVERYTHING));
        return lines;
    }

    private static List<String> render(Consumer<ImageWriter> part, MetadataImage image) {
        var writer = new RecordListWriter();
        part.accept(writer);
        return writer.records().stream()
                .map(ApiMessageAndVersion::message)
                .filter(record -> !(record instanceof RegisterControllerRecord controller
                        && controller.controllerId() == Contestant.NODE_ID))
                .map(record -> line(record, image))
                .sorted()
                .toList();
    }

    private static String line(ApiMessage record, MetadataImage image) {
        if (record instanceof TopicRecord topic) {
            return "Topic " + topic.name();
        }
        if (record instanceof PartitionRecord partition) {
            return image.topics().getTopic(partition.topicId()).name() + " "
                    + partition
                            .setTopicId(Uuid.ZERO_UUID)
                            .setEligibleLeaderReplicas(sorted(partition.eligibleLeaderReplicas()));
        }
        if (record instanceof RegisterBrokerRecord broker) {
            String features = broker.features().stream()
                    .map(feature ->
                            feature.name() + " " + feature.minSupportedVersion() + "-" + feature.maxSupportedVersion())
                    .sorted()
                    .toList()
                    .toString();
            broker.features().clear();
            return broker.setBrokerEpoch(0) + features;
        }
        if (record instanceof AccessControlEntryRecord acl) {
            return acl.setId(Uuid.ZERO_UUID).toString();
        }
        if (record instanceof DelegationTokenRecord token) {
            long issued = token.issueTimestamp();
            return "Token of " + token.owner() + " from " + token.requester() + " for " + token.renewers() + " lasts "
                    + days(token.expirationTimestamp() - issued) + " of " + days(token.maxTimestamp() - issued)
                    + " days";
        }
        return record.toString();
    }

    /** Lifetimes are asked for in whole days, which hides when exactly a renewal arrived. */
    private static long days(long ms) {
        return TimeUnit.MILLISECONDS.toDays(ms);
    }

    private static @Nullable List<Integer> sorted(@Nullable List<Integer> ids) {
        return ids == null ? null : ids.stream().sorted().toList();
    }
}
