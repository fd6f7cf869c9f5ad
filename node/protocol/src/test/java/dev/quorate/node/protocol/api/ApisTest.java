package dev.quorate.node.protocol.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.node.protocol.DefaultPrincipalSerde;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.auth.Access;
import dev.quorate.node.protocol.codec.RequestHeader;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.message.ApiMessageType.ListenerType;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.authenticator.DefaultKafkaPrincipalBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

public class ApisTest {
    /** Beside the same errors, Kafka echoes the partitions, omits the user names and shuffles the topics. */
    private static final Set<Api<?, ?>> DIFFERENT_FILLER =
            Set.of(Apis.LIST_PARTITION_REASSIGNMENTS, Apis.DESCRIBE_USER_SCRAM_CREDENTIALS, Apis.PRODUCE);

    public static List<Api<?, ?>> kafkaApis() {
        return Apis.all().stream().filter(api -> !(api instanceof PrivateApi)).toList();
    }

    @Test
    void everyRowAgreesWithKafkasTable() throws ReflectiveOperationException {
        for (Api<?, ?> api : kafkaApis()) {
            ApiKeys kafka = ApiKeys.forId(api.key());
            Field constant = Apis.class.getField(kafka.name());
            assertThat(constant.get(null)).isSameAs(api);
            assertThat(((ParameterizedType) constant.getGenericType()).getActualTypeArguments())
                    .containsExactly(
                            kafka.messageType.newRequest().getClass(),
                            kafka.messageType.newResponse().getClass());
            assertThat(List.<Object>of(api.name(), api.minVersion(), api.maxVersion(), api.isForwardable()))
                    .containsExactly(kafka.name, kafka.oldestVersion(), kafka.latestVersion(false), kafka.forwardable);
        }
    }

    @Test
    void keysAreDistinct() {
        assertThat(Apis.all()).extracting(Api::key).doesNotHaveDuplicates();
    }

    @Test
    void noClientCanGetAheadOfOthersOrWriteUnaudited() {
        assertThat(Apis.all())
                .filteredOn(api -> api.has(Trait.URGENT) || api.has(Trait.UNAUDITED))
                .isNotEmpty()
                .allMatch(api -> api.access() == Access.CLUSTER_ACTION);
    }

    @Test
    void hasEveryApiOfAControllerListener() {
        assertThat(kafkaApis().stream().map(api -> ApiKeys.forId(api.key())))
                .containsAll(ApiKeys.apisForListener(ListenerType.CONTROLLER));
    }

    @ParameterizedTest
    @MethodSource("kafkaApis")
    <Q extends ApiMessage, R extends ApiMessage> void kafkaReadsOurFramesAndRefusesAlike(Api<Q, R> api) {
        ApiKeys key = ApiKeys.forId(api.key());
        for (short version = api.minVersion(); version <= api.maxVersion(); version++) {
            Q request = SampleRequests.of(api, version);
            ByteBuffer frame = Frames.request(api, version, 7, "client", request);
            assertThat(RequestHeader.of(frame)).isEqualTo(new RequestHeader(api.key(), version, 7, "client"));
            assertThat(Frames.readRequest(api, version, frame)).isEqualTo(request);

            var header = org.apache.kafka.common.requests.RequestHeader.parse(frame);
            AbstractRequest parsed = AbstractRequest.parseRequest(key, version, new ByteBufferAccessor(frame)).request;
            assertThat(parsed.data()).isEqualTo(request);

            Errors error = Errors.CLUSTER_AUTHORIZATION_FAILED;
            ByteBuffer reply = Frames.response(api, version, 7, api.refusal(request, version, error, "No."));
            R ours = Frames.readResponse(api, version, reply);
            AbstractResponse seenByKafka = AbstractResponse.parseResponse(reply, header);
            assertThat(seenByKafka.data()).isEqualTo(ours);
            assertThat(ours.toString()).as("%s v%d", api, version).contains("rrorCode=" + error.code());
            AbstractResponse kafkas = parsed.getErrorResponse(0, error.exception());
            if (DIFFERENT_FILLER.contains(api)) {
                assertThat(seenByKafka.errorCounts()).isEqualTo(kafkas.errorCounts());
            } else {
                assertThat(withoutMessages(ours))
                        .as("%s v%d", api, version)
                        .isEqualTo(withoutMessages(roundTrip(api, version, kafkas)));
            }
        }
    }

    private static <R extends ApiMessage> R roundTrip(Api<?, R> api, short version, AbstractResponse response) {
        return api.readResponse(SampleRequests.encoded(response.data(), version), version);
    }

    private static String withoutMessages(ApiMessage response) {
        return response.toString().replaceAll("errorMessage=(null|'[^']*')", "");
    }

    @Test
    void loadingTheTableLoadsNoMessageClass() throws Exception {
        List<String> loaded = new ArrayList<>();
        URL[] path = {locationOf(Apis.class), locationOf(ApiMessage.class)};
        try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                loaded.add(name);
                return super.findClass(name);
            }
        }) {
            Class.forName(Apis.class.getName(), true, loader);
        }
        assertThat(loaded).contains(CreateTopicsApi.class.getName()).noneMatch(name -> name.contains(".message."));
    }

    private static URL locationOf(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    @Test
    void aHugeRefusalExplainsItselfOnlySoOften() {
        var request = new DeleteTopicsRequestData()
                .setTopicNames(IntStream.range(0, 5000).mapToObj(i -> "t" + i).toList());
        var refusal = Apis.DELETE_TOPICS.refusal(request, (short) 5, Errors.INVALID_REQUEST, "Why.");
        assertThat(refusal.responses())
                .hasSize(5000)
                .filteredOn(topic -> topic.errorMessage() != null)
                .hasSize(1000);
    }

    @Test
    void principalsTravelAsKafkaWritesThem() {
        var principal = new KafkaPrincipal("User", "ålice", true);
        byte[] bytes = DefaultPrincipalSerde.INSTANCE.serialize(principal);
        assertThat(bytes).isEqualTo(new DefaultKafkaPrincipalBuilder(null, null).serialize(principal));
        assertThat(DefaultPrincipalSerde.INSTANCE.deserialize(bytes))
                .isEqualTo(principal)
                .matches(KafkaPrincipal::tokenAuthenticated);
        assertThatThrownBy(() -> DefaultPrincipalSerde.INSTANCE.deserialize(new byte[] {0, 1, 1, 1, 0, 0}))
                .isInstanceOf(SerializationException.class);
    }
}
