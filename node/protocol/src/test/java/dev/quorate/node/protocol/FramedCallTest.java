package dev.quorate.node.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Access;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import dev.quorate.node.protocol.codec.MeteredReader;
import dev.quorate.node.protocol.codec.RequestHeader;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Collections;
import org.apache.kafka.common.errors.AuthorizerNotReadyException;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.Test;

class FramedCallTest {
    private static final Caller CALLER =
            new Caller(KafkaPrincipal.ANONYMOUS, InetAddress.getLoopbackAddress(), "L", SecurityProtocol.PLAINTEXT, "");
    private static final short VERSION = 5;

    private static final class Recorded extends FramedCall<DeleteTopicsRequestData, DeleteTopicsResponseData> {
        ByteBuffer delivered;
        String abandoned;

        Recorded(ByteBuffer frame, Authorization authorization) {
            super(Apis.DELETE_TOPICS, RequestHeader.of(frame), frame, CALLER, authorization);
        }

        @Override
        protected void deliver(ByteBuffer response) {
            delivered = response;
        }

        @Override
        protected void abandon(String reason) {
            abandoned = reason;
        }
    }

    private static ByteBuffer deletionOf(int topics) {
        return Frames.request(
                Apis.DELETE_TOPICS,
                VERSION,
                1,
                "",
                new DeleteTopicsRequestData().setTopicNames(Collections.nCopies(topics, "t")));
    }

    @Test
    void aSmallFrameThatDecodesLargeIsStopped() {
        ByteBuffer frame = deletionOf(10_000);
        assertThat(frame.remaining()).isLessThan(21_000);
        assertThatThrownBy(() -> Frames.readRequest(Apis.DELETE_TOPICS, VERSION, new MeteredReader(frame, 400_000)))
                .isInstanceOf(MalformedRequestException.class)
                .hasMessageContaining("400000 bytes");
    }

    @Test
    void anArrayOfMoreThanAMillionItemsIsRefused() {
        ByteBuffer frame = ByteBuffer.allocate(3_000_000).put(deletionOf(0).limit(RequestHeader.FIXED_BYTES + 1));
        new ByteBufferAccessor(frame).writeUnsignedVarint(1_000_002);
        var call = new Recorded(frame.rewind(), Authorization.NONE);
        assertThatThrownBy(call::data).isInstanceOf(MalformedRequestException.class);
        assertThat(call.abandoned).contains("DeleteTopics v5", "1000000");
    }

    @Test
    void aRouteRefusesWithWhatItsAuthorizerThrows() {
        var call = new Recorded(deletionOf(1), (caller, api, version) -> {
            throw new AuthorizerNotReadyException();
        });
        new Router.Route<>(
                        Apis.DELETE_TOPICS,
                        Access.CLUSTER_ALTER,
                        unguarded -> unguarded.disconnect("Reached"),
                        CallExecutor.HERE,
                        Integer.MAX_VALUE)
                .dispatch(call);
        assertThat(call.abandoned).isNull();
        assertThat(Frames.readResponse(Apis.DELETE_TOPICS, VERSION, call.delivered)
                        .responses()
                        .find("t")
                        .errorCode())
                .isEqualTo(Errors.UNKNOWN_SERVER_ERROR.code());
    }
}
