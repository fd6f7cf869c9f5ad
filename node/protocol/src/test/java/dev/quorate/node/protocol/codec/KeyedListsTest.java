package dev.quorate.node.protocol.codec;

import static dev.quorate.node.protocol.api.SampleRequests.collidingName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.api.ApisTest;
import dev.quorate.node.protocol.api.SampleRequests;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.protocol.types.RawTaggedField;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection.Element;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashMultiCollection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The long lists here take milliseconds. Through Kafka's own {@code add}, each would take many minutes. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KeyedListsTest {
    private static final int LONG = 8_200;
    private static final short VERSION = Apis.CREATE_TOPICS.maxVersion();

    static List<Api<?, ?>> apis() {
        return ApisTest.kafkaApis();
    }

    private static List<CreatableTopic> topics(int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> new CreatableTopic().setName(collidingName(number)))
                .toList();
    }

    static List<IntFunction<Element>> crowdedKeys() {
        return List.of(
                number -> new CreatableTopic().setName(collidingName(number)),
                number -> new CreatableTopic().setName("t" + new Random(number).nextInt(40)),
                number -> new CreatableReplicaAssignment().setPartitionIndex(number % 200 - 100),
                // So near the table's end that the run of taken slots wraps around.
                number -> new CreatableReplicaAssignment().setPartitionIndex(1_190 + number % 5),
                number -> new AlterableConfig().setName(collidingName(number)).setConfigOperation((byte) (number % 3)),
                number -> new TopicProduceData().setName(collidingName(number % 7)));
    }

    @ParameterizedTest
    @MethodSource("crowdedKeys")
    void everyItemLiesInTheSlotWhereKafkaPutsIt(IntFunction<Element> item) {
        int count = 600;
        var filled = new ImplicitLinkedHashMultiCollection<Element>();
        var added = new ImplicitLinkedHashMultiCollection<Element>(count + 1);

        KeyedLists.fill(filled, IntStream.range(0, count).mapToObj(item).toList());
        IntStream.range(0, count).mapToObj(item).forEach(added::add);

        assertThat(filled.valuesList()).isEqualTo(added.valuesList());
        // An item's link to the next is that item's slot.
        assertThat(filled.stream().map(Element::next).toList())
                .isEqualTo(added.stream().map(Element::next).toList());
        assertThat(filled.find(item.apply(count - 1))).isEqualTo(item.apply(count - 1));
    }

    @Test
    void halfAMillionEqualKeysAreFilledIn() {
        var filled = new ImplicitLinkedHashMultiCollection<Element>();

        KeyedLists.fill(
                filled,
                IntStream.range(0, 500_000)
                        .mapToObj(number -> new CreatableTopicConfig())
                        .toList());

        assertThat(filled.size()).isEqualTo(500_000);
    }

    @ParameterizedTest
    @MethodSource("apis")
    <Q extends ApiMessage> void readsWhatTheGeneratedCodeReads(Api<Q, ?> api) throws ReflectiveOperationException {
        for (short version = api.minVersion(); version <= api.maxVersion(); version++) {
            Q request = SampleRequests.of(api, version);
            if (api.isFlexible(version)) {
                request.unknownTaggedFields().add(new RawTaggedField(99, new byte[] {1, 2}));
            }
            for (Message message : List.of(request, api.refusal(request, version, Errors.INVALID_REQUEST, "No."))) {
                ByteBuffer bytes =
                        MessageUtil.toByteBufferAccessor(message, version).buffer();
                Message expected = message.getClass().getConstructor().newInstance();
                expected.read(new ByteBufferAccessor(bytes.duplicate()), version);
                MeteredReader input = withMoreToCome(bytes);

                assertThat(new MessageReader<>(message.getClass().getSimpleName()).read(input, version))
                        .isEqualTo(expected);
                assertThat(input.remaining()).isEqualTo(MessageReader.HARMLESS_BYTES);
            }
        }
    }

    /** The arrays of a short frame would be left to the generated code. */
    private static MeteredReader withMoreToCome(ByteBuffer message) {
        ByteBuffer padded = ByteBuffer.allocate(message.remaining() + MessageReader.HARMLESS_BYTES);
        return new MeteredReader(padded.put(message).clear(), Long.MAX_VALUE);
    }

    @Test
    void aNullArrayStaysNull() {
        var all = new ElectLeadersRequestData().setTopicPartitions(null);
        MeteredReader input =
                withMoreToCome(MessageUtil.toByteBufferAccessor(all, (short) 2).buffer());

        assertThat(Apis.ELECT_LEADERS.readRequest(input, (short) 2)).isEqualTo(all);
    }

    @ParameterizedTest
    @MethodSource("apis")
    <Q extends ApiMessage, R extends ApiMessage> void oneItemManyTimesIsReadAndRefused(Api<Q, R> api) {
        short version = api.maxVersion();
        ByteBuffer body = SampleRequests.repeating(api, version, LONG);

        Q request = api.readRequest(new MeteredReader(body, Long.MAX_VALUE), version);
        ByteBuffer refusal = Frames.response(api, version, 1, api.refusal(request, version, Errors.NOT_CONTROLLER, ""));

        assertThat(MessageUtil.toByteBufferAccessor(request, version).buffer()).isEqualTo(body);
        assertThat(Frames.response(api, version, 1, Frames.readResponse(api, version, refusal)))
                .isEqualTo(refusal);
    }

    @Test
    void collidingKeysAreReadAtEveryDepth() {
        List<CreatableTopic> topics = topics(LONG);
        KeyedLists.fill(
                topics.get(0).configs(),
                topics.stream()
                        .map(topic -> new CreatableTopicConfig().setName(topic.name()))
                        .toList());
        KeyedLists.fill(
                topics.get(1).assignments(),
                topics.stream().map(topic -> new CreatableReplicaAssignment()).toList());
        var request = new CreateTopicsRequestData();
        KeyedLists.fill(request.topics(), topics);
        ByteBuffer frame = Frames.request(Apis.CREATE_TOPICS, VERSION, 1, "", request);

        assertThat(Frames.readRequest(Apis.CREATE_TOPICS, VERSION, frame)).isEqualTo(request);
        assertThatThrownBy(() -> Frames.readRequest(Apis.CREATE_TOPICS, VERSION, new MeteredReader(frame, 1 << 20)))
                .hasMessageContaining("bytes available");
        assertThatThrownBy(() -> Frames.readRequest(Apis.CREATE_TOPICS, VERSION, frame.limit(frame.limit() - 1)))
                .isInstanceOf(MalformedRequestException.class);
    }

    @Test
    void aKeyedArrayOfMoreThanAMillionItemsIsRefused() {
        ByteBuffer body = ByteBuffer.allocate(1000);
        new ByteBufferAccessor(body).writeUnsignedVarint(1_000_002);

        assertThatThrownBy(() -> Apis.CREATE_TOPICS.readRequest(new MeteredReader(body.rewind(), 1 << 20), VERSION))
                .hasMessageContaining("limit is 1000000");
    }
}
