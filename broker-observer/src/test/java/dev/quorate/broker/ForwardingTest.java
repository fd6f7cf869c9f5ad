package dev.quorate.broker;

import static dev.quorate.node.protocol.api.Apis.CREATE_TOPICS;
import static dev.quorate.node.protocol.api.Apis.DESCRIBE_QUORUM;
import static dev.quorate.node.protocol.api.Apis.ENVELOPE;
import static dev.quorate.node.protocol.api.Apis.INCREMENTAL_ALTER_CONFIGS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.broker.Rig.ClientCall;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.storage.SimulatedDisk;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class ForwardingTest {
    private static final ByteBuffer CONTROLLERS_BYTES = ByteBuffer.wrap(new byte[] {1, 2, 3});

    private final Rig rig = Rig.observer().commit(new NoOpRecord());

    @Test
    void relaysBytesUnchangedOnceTheCacheShowsTheWrite() {
        var call = createTopic();
        var envelope = rig.answer(ENVELOPE, committedAt(3, CONTROLLERS_BYTES));
        assertThat(envelope.requestData()).isEqualTo(call.frame());

        rig.commit(new NoOpRecord());
        assertThat(call.isPending()).isTrue();
        rig.commit(new NoOpRecord());
        assertThat(call.reply).isEqualTo(CONTROLLERS_BYTES);
    }

    @Test
    void asksAStockControllerForAHighWatermarkFromAfterTheWrite() {
        var first = createTopic();
        var second = createTopic();
        rig.answer(ENVELOPE, new EnvelopeResponseData().setResponseData(CONTROLLERS_BYTES));
        rig.answer(ENVELOPE, new EnvelopeResponseData().setResponseData(CONTROLLERS_BYTES));

        rig.answer(DESCRIBE_QUORUM, highWatermark(-1));
        rig.time.advance(100);
        assertThat(first.isPending()).isTrue();
        rig.answer(DESCRIBE_QUORUM, highWatermark(2));
        rig.commit(new NoOpRecord());
        assertThat(first.reply).isEqualTo(CONTROLLERS_BYTES);

        assertThat(second.isPending()).isTrue();
        rig.answer(DESCRIBE_QUORUM, highWatermark(2));
        assertThat(second.reply).isEqualTo(CONTROLLERS_BYTES);
    }

    @Test
    void doesNotAcknowledgeAWriteThatItNeverSees() {
        var call = createTopic();
        rig.answer(ENVELOPE, committedAt(99, CONTROLLERS_BYTES));
        rig.time.advance(30_000);

        assertThat(errorOf(call)).isEqualTo(Errors.REQUEST_TIMED_OUT);
    }

    @Test
    void timesOutWhenNoControllerAnswers() {
        var call = createTopic();
        rig.time.advance(30_000);

        assertThat(errorOf(call)).isEqualTo(Errors.REQUEST_TIMED_OUT);
    }

    @Test
    void doesNotBlameTheClientForItsOwnMissingPermission() {
        var call = createTopic();
        rig.answer(ENVELOPE, new EnvelopeResponseData().setErrorCode(Errors.CLUSTER_AUTHORIZATION_FAILED.code()));

        assertThat(errorOf(call)).isEqualTo(Errors.UNKNOWN_SERVER_ERROR);
        assertThat(call.response().topics().find("orders").errorMessage()).contains("CLUSTER_ACTION");
    }

    @Test
    void offersOnlyVersionsThatTheControllerHas() {
        var controller = new ApiVersionsResponseData();
        controller.apiKeys().add(new ApiVersion().setApiKey(CREATE_TOPICS.key()).setMaxVersion((short) 5));
        rig.answer(Apis.API_VERSIONS, controller);

        var offered = rig.send(Apis.API_VERSIONS, (short) 0, new ApiVersionsRequestData())
                .response()
                .apiKeys();

        assertThat(offered.find(CREATE_TOPICS.key()).maxVersion()).isEqualTo((short) 5);
        assertThat(offered.find(Apis.DELETE_TOPICS.key())).isNull();
        assertThat(offered.find(Apis.METADATA.key())).isNotNull();
    }

    @Test
    void forwardsNoTokenRequestOfAnUnauthenticatedClient() {
        assertThat(rig.ask(Apis.CREATE_DELEGATION_TOKEN, new CreateDelegationTokenRequestData())
                        .errorCode())
                .isEqualTo(Errors.DELEGATION_TOKEN_REQUEST_NOT_ALLOWED.code());
    }

    @Test
    void refusesABadBrokerConfigAndForwardsTheRest() {
        var request = new IncrementalAlterConfigsRequestData();
        request.resources().add(setting(ConfigRecord.BROKER, "101", "node.id"));
        request.resources().add(setting(ConfigRecord.TOPIC, "orders", "retention.ms"));
        short version = INCREMENTAL_ALTER_CONFIGS.maxVersion();
        var call = rig.send(INCREMENTAL_ALTER_CONFIGS, version, request);

        var accepted = new IncrementalAlterConfigsResponseData();
        accepted.responses().add(new AlterConfigsResourceResponse().setResourceName("orders"));
        var envelope =
                rig.answer(ENVELOPE, committedAt(1, Frames.response(INCREMENTAL_ALTER_CONFIGS, version, 0, accepted)));

        assertThat(Frames.readRequest(INCREMENTAL_ALTER_CONFIGS, version, envelope.requestData())
                        .resources())
                .extracting(AlterConfigsResource::resourceName)
                .containsExactly("orders");
        assertThat(call.response().responses())
                .extracting(each -> each.resourceName() + " " + Errors.forCode(each.errorCode()))
                .containsExactly("orders NONE", "101 INVALID_REQUEST");
    }

    @Test
    void judgesABrokerConfigOnlyForThoseWhoMayChangeIt() {
        var request = new IncrementalAlterConfigsRequestData();
        request.resources().add(setting(ConfigRecord.BROKER, "101", "node.id"));
        rig.allowOnly();

        assertThat(rig.ask(INCREMENTAL_ALTER_CONFIGS, request)
                        .responses()
                        .get(0)
                        .errorCode())
                .isEqualTo(Errors.CLUSTER_AUTHORIZATION_FAILED.code());
    }

    @Test
    void guardsItsOwnLogLevels() {
        var request = new IncrementalAlterConfigsRequestData();
        request.resources().add(setting(ConfigRecord.BROKER_LOGGER, "101", "root"));
        rig.allowOnly();

        assertThat(rig.ask(INCREMENTAL_ALTER_CONFIGS, request)
                        .responses()
                        .get(0)
                        .errorCode())
                .isEqualTo(Errors.CLUSTER_AUTHORIZATION_FAILED.code());
    }

    @Test
    void parsesALargeRequestOnNoNetworkThread() {
        var queries = new ManualTime();
        Rig busy = new Rig("observer", Map.of(), new SimulatedDisk(1), queries).commit(new NoOpRecord());
        var bad = new IncrementalAlterConfigsRequestData();
        var unanswered = new CreateTopicsRequestData();
        for (int i = 0; i < 200; i++) {
            bad.resources().add(setting(ConfigRecord.BROKER, Integer.toString(i), "node.id"));
            unanswered.topics().add(new CreatableTopic().setName("topic-" + i));
        }
        var screened = busy.send(INCREMENTAL_ALTER_CONFIGS, INCREMENTAL_ALTER_CONFIGS.maxVersion(), bad);
        var timedOut = busy.send(CREATE_TOPICS, CREATE_TOPICS.maxVersion(), unanswered);
        busy.time.advance(30_000);
        assertThat(screened.isPending()).isTrue();
        assertThat(timedOut.isPending()).isTrue();

        queries.settle();
        assertThat(screened.response().responses()).hasSize(200);
        assertThat(timedOut.response().topics()).hasSize(200);
    }

    private static AlterConfigsResource setting(byte type, String name, String key) {
        var resource = new AlterConfigsResource().setResourceType(type).setResourceName(name);
        resource.configs().add(new AlterableConfig().setName(key).setValue("5"));
        return resource;
    }

    private ClientCall<CreateTopicsRequestData, CreateTopicsResponseData> createTopic() {
        var request = new CreateTopicsRequestData();
        request.topics().add(new CreatableTopic().setName("orders"));
        return rig.send(CREATE_TOPICS, CREATE_TOPICS.maxVersion(), request);
    }

    private static Errors errorOf(ClientCall<?, CreateTopicsResponseData> call) {
        return Errors.forCode(call.response().topics().find("orders").errorCode());
    }

    private static EnvelopeResponseData committedAt(long endOffset, ByteBuffer inner) {
        var response = new EnvelopeResponseData().setResponseData(inner);
        Tags.COMMITTED_OFFSET.putLong(response, endOffset);
        return response;
    }

    private static DescribeQuorumResponseData highWatermark(long offset) {
        var partition = new DescribeQuorumResponseData.PartitionData().setHighWatermark(offset);
        return new DescribeQuorumResponseData()
                .setTopics(List.of(new DescribeQuorumResponseData.TopicData().setPartitions(List.of(partition))));
    }
}
