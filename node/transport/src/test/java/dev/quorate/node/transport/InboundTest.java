package dev.quorate.node.transport;

import static dev.quorate.node.transport.TestNode.envelope;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.node.foundation.settings.SettingsException;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Access;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.VoteRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class InboundTest {
    private static final ApiVersionsRequestData HELLO =
            new ApiVersionsRequestData().setClientSoftwareName("a-b").setClientSoftwareVersion("1.0");

    @Test
    void advertisesTheRoutersApisAndTheNodesFeatures() throws IOException {
        try (var node = new TestNode();
                var client = node.raw()) {
            var response = client.call(Apis.API_VERSIONS, HELLO);
            assertThat(response.apiKeys()).extracting(api -> (int) api.apiKey()).containsExactly(17, 18, 36, 58, 60);
            assertThat(response.supportedFeatures().find("kraft.version").maxVersion())
                    .isOne();
            assertThat(response.finalizedFeatures().find("kraft.version").minVersionLevel())
                    .isOne();
            assertThat(response.finalizedFeaturesEpoch()).isEqualTo(42);

            client.write(RawClient.withLength(Frames.request(Apis.API_VERSIONS, (short) 3, 1, "", HELLO)));
            assertThat(Frames.readResponse(Apis.API_VERSIONS, (short) 3, client.receive())
                            .supportedFeatures())
                    .isEmpty();
            assertThat(client.call(Apis.API_VERSIONS, HELLO.duplicate().setNodeId(1))
                            .errorCode())
                    .isEqualTo(Errors.INVALID_REQUEST.code());
            assertThat(client.call(
                                    Apis.API_VERSIONS,
                                    HELLO.duplicate().setNodeId(9).setClusterId("other"))
                            .errorCode())
                    .isZero();
            assertThat(client.call(Apis.API_VERSIONS, HELLO.duplicate().setClientSoftwareName("a b"))
                            .errorCode())
                    .isEqualTo(Errors.INVALID_REQUEST.code());
        }
    }

    @Test
    void tellsANewerPeerWhichApiVersionsToUse() throws IOException {
        try (var node = new TestNode();
                var client = node.raw()) {
            client.write(RawClient.withLength(
                    Frames.request(Apis.API_VERSIONS, (short) 5, 1, "", HELLO).putShort(2, (short) 99)));
            var response = Frames.readResponse(Apis.API_VERSIONS, (short) 5, client.receive());
            assertThat(response.errorCode()).isEqualTo(Errors.UNSUPPORTED_VERSION.code());
            assertThat(response.apiKeys())
                    .containsExactly(new ApiVersion().setApiKey((short) 18).setMaxVersion((short) 5));
        }
    }

    @Test
    void answersPipelinedRequestsInOrderHoweverTheyAreCut() throws Exception {
        var random = new Random(1);
        List<EnvelopeRequestData> requests = new ArrayList<>();
        var bytes = new ByteArrayOutputStream();
        for (int i = 0; i < 200; i++) {
            requests.add(envelope(random.nextInt(i % 20 == 0 ? 700_000 : 300)));
            bytes.write(RawClient.withLength(Frames.request(Apis.ENVELOPE, (short) 0, i, "", requests.get(i))));
        }
        byte[] all = bytes.toByteArray();
        try (var node = new TestNode();
                var client = node.raw()) {
            var writer = new java.util.concurrent.FutureTask<>(() -> {
                for (int at = 0, next; at < all.length; at = next) {
                    next = Math.min(all.length, at + 1 + random.nextInt(random.nextBoolean() ? 5 : 40_000));
                    client.write(Arrays.copyOfRange(all, at, next));
                }
                return all.length;
            });
            new Thread(writer).start();
            for (int i = 0; i < requests.size(); i++) {
                ByteBuffer reply = client.receive();
                assertThat(Frames.correlationIdOfResponse(reply)).isEqualTo(i);
                assertThat(Frames.readResponse(Apis.ENVELOPE, (short) 0, reply).responseData())
                        .isEqualTo(requests.get(i).requestData());
            }
            assertThat(writer.get()).isEqualTo(all.length);
        }
    }

    @Test
    void servesOneRequestOfAConnectionAtATime() throws Exception {
        BlockingQueue<Call<?, ?>> calls = new LinkedBlockingQueue<>();
        try (var node = new TestNode(router -> router.serve(Apis.VOTE, Access.ANYONE, calls::add));
                var client = node.raw()) {
            client.send(Apis.VOTE, new VoteRequestData()).send(Apis.VOTE, new VoteRequestData());
            Call<?, ?> first = calls.take();
            assertThat(TestNode.whoAmI(node.connectToSelf())).isEqualTo("User:ANONYMOUS");
            assertThat(calls).isEmpty();
            first.refuse(Errors.NOT_CONTROLLER, null);
            calls.take().disconnect("The test asks for it.");
            assertThat(Frames.readResponse(Apis.VOTE, (short) 2, client.receive())
                            .errorCode())
                    .isEqualTo(Errors.NOT_CONTROLLER.code());
            assertThat(client.awaitClose()).isZero();
        }
    }

    static List<byte[]> malformed() {
        ByteBuffer valid = Frames.request(Apis.ENVELOPE, (short) 0, 1, "c", envelope(20));
        return List.of(
                new byte[] {0, 0, 0, 0},
                new byte[] {-1, -1, -1, -1},
                "GET / HTTP/1.1\r\n\r\n".getBytes(StandardCharsets.US_ASCII),
                RawClient.withLength(valid.duplicate().limit(5)),
                RawClient.withLength(valid.duplicate().limit(20)),
                RawClient.withLength(Frames.request(Apis.VOTE, (short) 0, 1, "unserved", new VoteRequestData())),
                RawClient.withLength(Frames.request(Apis.ENVELOPE, (short) 0, 1, "too new", envelope(1))
                        .putShort(2, (short) 1)));
    }

    @ParameterizedTest
    @MethodSource("malformed")
    void aMalformedRequestCostsOnlyItsConnection(byte[] bytes) throws IOException {
        try (var node = new TestNode();
                var good = node.raw();
                var bad = node.raw()) {
            assertThat(bad.write(bytes).awaitClose()).isZero();
            assertThat(good.call(Apis.API_VERSIONS, HELLO).errorCode()).isZero();
        }
    }

    @Test
    void aTakenPortIsOneLineWithTheRemedy() {
        try (var node = new TestNode()) {
            assertThatThrownBy(() -> new TestNode("listeners=CONTROLLER://127.0.0.1:" + node.port))
                    .isInstanceOf(SettingsException.class)
                    .hasMessageContainingAll("CONTROLLER", "127.0.0.1:" + node.port, "change the address in listeners")
                    .hasMessageNotContaining("\n");
        }
    }
}
