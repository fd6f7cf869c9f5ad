package dev.quorate.broker.forward;

import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.RawSettings;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.codec.KeyedLists;
import dev.quorate.node.protocol.leader.Sender;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates, in the client's name, the unknown topics that a Metadata request names. Nobody waits for the result. */
public final class AutoCreation {
    private static final Logger LOG = LoggerFactory.getLogger(AutoCreation.class);
    private static final int CONTROLLER_DECIDES = -1;

    /** Clients keep asking until a topic exists, so one that finds no room here is only delayed. */
    private static final int MAX_PENDING = 1_000;

    private final Envelopes envelopes;
    private final boolean enabled;
    private final int partitions;
    private final short replicationFactor;
    private final int timeoutMs;
    private final Set<String> pending = ConcurrentHashMap.newKeySet();

    public AutoCreation(NodeSettings settings, Envelopes envelopes) {
        this.envelopes = envelopes;
        RawSettings raw = settings.raw();
        // An observer sits beside brokers whose own choice it cannot know.
        enabled = raw.flag("auto.create.topics.enable", settings.roles().isBroker());
        partitions = raw.intValue("num.partitions", CONTROLLER_DECIDES, 1);
        replicationFactor =
                (short) Math.min(Short.MAX_VALUE, raw.intValue("default.replication.factor", CONTROLLER_DECIDES, 1));
        timeoutMs = settings.broker().requestTimeoutMs();
    }

    public boolean isEnabled() {
        return enabled;
    }

    public void create(Caller client, List<String> names) {
        var topics = new ArrayList<CreatableTopic>();
        for (String name : names) {
            if (pending.size() < MAX_PENDING && pending.add(name)) {
                topics.add(new CreatableTopic()
                        .setName(name)
                        .setNumPartitions(partitions)
                        .setReplicationFactor(replicationFactor));
            }
        }
        if (topics.isEmpty()) {
            return;
        }
        var request = new CreateTopicsRequestData().setTimeoutMs(timeoutMs);
        KeyedLists.fill(request.topics(), topics);
        short version = Apis.CREATE_TOPICS.maxVersion();
        ByteBuffer frame = Frames.request(Apis.CREATE_TOPICS, version, 0, client.clientId(), request);
        var sender = new Sender(client.share(Apis.METADATA.key()), () -> false);
        envelopes.send(client, sender, frame, timeoutMs, outcome -> {
            for (CreatableTopic topic : topics) {
                pending.remove(topic.name());
            }
            if (outcome instanceof Outcome.Answered<EnvelopeResponseData> answered
                    && answered.response().errorCode() == Errors.NONE.code()) {
                logRefusals(Frames.readResponse(
                        Apis.CREATE_TOPICS, version, answered.response().responseData()));
            }
        });
    }

    private static void logRefusals(CreateTopicsResponseData response) {
        for (var topic : response.topics()) {
            Errors error = Errors.forCode(topic.errorCode());
            if (error != Errors.NONE && error != Errors.TOPIC_ALREADY_EXISTS) {
                LOG.info("Could not create topic {} automatically: {}: {}", topic.name(), error, topic.errorMessage());
            }
        }
    }
}
