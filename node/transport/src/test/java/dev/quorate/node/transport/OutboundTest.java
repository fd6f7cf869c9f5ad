package dev.quorate.node.transport;

import static dev.quorate.node.transport.TestNode.PATIENCE_MS;
import static dev.quorate.node.transport.TestNode.envelope;
import static dev.quorate.node.transport.TestNode.send;
import static dev.quorate.node.transport.TestNode.whoAmI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.Outcome.Cause;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Access;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.VoteRequestData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OutboundTest {
    private final BlockingQueue<Call<?, ?>> unanswered = new LinkedBlockingQueue<>();
    private final TestNode node = new TestNode(router -> router.serve(Apis.VOTE, Access.ANYONE, unanswered::add));
    private final NettyNetwork client = NettyNetwork.forClient(Map.of(), "test");
    private final Connection connection = client.connect("localhost", node.port);

    @AfterEach
    void close() {
        client.close();
        node.close();
    }

    private static Cause causeOf(CompletableFuture<? extends Outcome<?>> outcome) {
        return ((Outcome.Failed<?>) outcome.join()).cause();
    }

    @Test
    void carriesQueuedRequestsOfAnySizeInOrder() {
        List<EnvelopeRequestData> requests = List.of(envelope(10), envelope(12 << 20), envelope(0), envelope(300_000));
        var outcomes = requests.stream()
                .map(request -> send(connection, Apis.ENVELOPE, request, PATIENCE_MS))
                .toList();
        for (int i = 0; i < requests.size(); i++) {
            var answered =
                    (Outcome.Answered<EnvelopeResponseData>) outcomes.get(i).join();
            assertThat(answered.response().responseData())
                    .isEqualTo(requests.get(i).requestData());
        }
    }

    @Test
    void tellsAResetFromARefusalAndDialsAgain() throws InterruptedException {
        var vote = send(connection, Apis.VOTE, new VoteRequestData(), PATIENCE_MS);
        assertThat(unanswered.take().version()).isEqualTo(Apis.VOTE.maxVersion());
        node.close();
        assertThat(causeOf(vote)).isEqualTo(Cause.RESET);
        assertThat(whoAmI(connection)).contains("REFUSED", "localhost:" + node.port);
        try (var back = new TestNode("listeners=CONTROLLER://127.0.0.1:" + node.port)) {
            assertThat(back.port).isEqualTo(node.port);
            assertThat(whoAmI(connection)).isEqualTo("User:ANONYMOUS");
        }
    }

    @Test
    void aTimeOutFailsOnlyItsOwnRequest() {
        assertThat(whoAmI(connection)).isEqualTo("User:ANONYMOUS");
        var vote = send(connection, Apis.VOTE, new VoteRequestData(), 50);
        assertThat(whoAmI(connection)).isEqualTo("User:ANONYMOUS");
        assertThat(causeOf(vote)).isEqualTo(Cause.TIMED_OUT);
    }

    @Test
    void timesOutOnAPeerThatAcceptsAndSaysNothing() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Connection toSilent = client.connect("127.0.0.1", silent.getLocalPort());
            assertThat(causeOf(send(toSilent, Apis.VOTE, new VoteRequestData(), 50)))
                    .isEqualTo(Cause.TIMED_OUT);
        }
    }

    @Test
    void givesUpOnASetUpThatNeverEnds() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var impatient = NettyNetwork.forClient(Map.of("socket.connection.setup.timeout.ms", "200"), "test")) {
            assertThat(whoAmI(impatient.connect("127.0.0.1", silent.getLocalPort())))
                    .containsAnyOf("within 200 ms", "after 200 ms");
        }
    }

    @Test
    void aResponseThatKeepsArrivingOutlastsTheTimeOut() throws Exception {
        try (var link = new SlowLink(node.port, /* bytesPerStep= */ 1000, /* stepMs= */ 20)) {
            Connection slow = client.connect("127.0.0.1", link.port());
            var reports = new AtomicInteger();
            slow.whileReceiving(reports::incrementAndGet);
            assertThat(whoAmI(slow)).isEqualTo("User:ANONYMOUS");
            assertThat(send(slow, Apis.ENVELOPE, envelope(120_000), 2000).join())
                    .isInstanceOf(Outcome.Answered.class);
            assertThat(reports).hasPositiveValue();

            link.stallAfter(5000);
            assertThat(causeOf(send(slow, Apis.ENVELOPE, envelope(120_000), 200)))
                    .isEqualTo(Cause.TIMED_OUT);
        }
    }

    @Test
    void anAddressThatWasGivenUpIsTriedLastInWhateverOrderTheNameResolves() {
        var peer = new HostPort("service.test", 9093);
        InetAddress one = HostResolver.literal("127.0.0.1");
        InetAddress two = HostResolver.literal("127.0.0.2");
        InetAddress three = HostResolver.literal("127.0.0.3");
        try (var dialer = new Dialer((NettyLoop) client.loop(), 1, SocketBuffers.SYSTEM, "test", null)) {
            assertThat(dialer.inTurn(peer, List.of(two, one, three))).containsExactly(two, one, three);
            dialer.giveUp(peer, two);
            assertThat(dialer.inTurn(peer, List.of(two, one, three))).containsExactly(three, one, two);
            dialer.giveUp(peer, three);
            assertThat(dialer.inTurn(peer, List.of(three, two, one))).containsExactly(one, two, three);
        }
    }

    @Test
    void reportsWhatThePeerCannotCarry() {
        var tooLong = new VoteRequestData().setClusterId("x".repeat(40_000));
        assertThat(causeOf(send(connection, Apis.VOTE, tooLong, PATIENCE_MS))).isEqualTo(Cause.UNSUPPORTED_VERSION);
        assertThat(causeOf(send(connection, Apis.FETCH, new FetchRequestData(), PATIENCE_MS)))
                .isEqualTo(Cause.UNSUPPORTED_VERSION);
        assertThat(causeOf(send(connection, Apis.VOTE, null, PATIENCE_MS))).isEqualTo(Cause.UNSUPPORTED_VERSION);
        assertThat(whoAmI(connection)).isEqualTo("User:ANONYMOUS");
    }

    @Test
    void closingFailsWhatIsOutstanding() throws InterruptedException {
        var sent = send(connection, Apis.VOTE, new VoteRequestData(), PATIENCE_MS);
        var queued = send(connection, Apis.VOTE, new VoteRequestData(), PATIENCE_MS);
        unanswered.take();
        connection.close();
        assertThat(List.of(causeOf(sent), causeOf(queued))).containsOnly(Cause.RESET);
    }
}
