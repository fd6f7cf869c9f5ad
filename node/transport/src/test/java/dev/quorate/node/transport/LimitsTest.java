package dev.quorate.node.transport;

import static dev.quorate.node.transport.TestNode.envelope;
import static dev.quorate.node.transport.TestNode.whoAmI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Access;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.VoteRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.types.RawTaggedField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class LimitsTest {
    private static final int MEGABYTE = 1 << 20;
    private static final String[] ONE_MEGABYTE = {
        "socket.request.max.bytes=" + MEGABYTE, "queued.max.request.bytes=" + MEGABYTE
    };
    private static final DescribeClusterRequestData PING = new DescribeClusterRequestData();

    private final List<RawClient> clients = new ArrayList<>();
    private final BlockingQueue<Call<?, ?>> held = new LinkedBlockingQueue<>();

    private void holdVotes(Router router) {
        router.serve(Apis.VOTE, Access.ANYONE, held::add);
    }

    private RawClient connect(TestNode node) throws IOException {
        clients.add(node.raw());
        return clients.get(clients.size() - 1);
    }

    @AfterEach
    void closeClients() throws IOException {
        for (RawClient client : clients) {
            client.close();
        }
    }

    private static void assertServed(RawClient client) throws IOException {
        assertThat(client.call(Apis.DESCRIBE_CLUSTER, PING).clusterId()).isEqualTo("User:ANONYMOUS");
    }

    @Test
    void defaultsAreSharesOfTheHeap() {
        var settings = TestNode.nodeSettings(Map.of()).connections();
        assertThat(Limits.of(settings, 256L * MEGABYTE, 1))
                .isEqualTo(new Limits(32 * MEGABYTE, 32 * MEGABYTE, 64 * MEGABYTE, 2048, 30_000, 2_000));
        assertThat(Limits.of(settings, 4096L * MEGABYTE, 2))
                .isEqualTo(new Limits(100 * MEGABYTE, 256 * MEGABYTE, 512 * MEGABYTE, 16_384, 30_000, 2_000));
    }

    @Test
    void anOversizedRequestIsRefusedByItsLengthAlone() throws IOException {
        try (var node = new TestNode(ONE_MEGABYTE)) {
            assertThat(connect(node).announce(MEGABYTE + 1).awaitClose()).isZero();
        }
    }

    @Test
    void requestsThatTogetherExceedTheCapAllGetThrough() {
        try (var node = new TestNode(ONE_MEGABYTE)) {
            var request = envelope(MEGABYTE - 100);
            var outcomes = IntStream.range(0, 12)
                    .mapToObj(i -> TestNode.send(node.connectToSelf(), Apis.ENVELOPE, request, TestNode.PATIENCE_MS))
                    .toList();
            assertThat(outcomes).map(CompletableFuture::join).allMatch(outcome -> outcome instanceof Outcome.Answered);
        }
    }

    @Test
    void stalledRequestsDoNotKeepOthersOut() throws IOException {
        try (var node = new TestNode(ONE_MEGABYTE)) {
            for (int i = 0; i < 2; i++) {
                connect(node).announce(MEGABYTE).write(new byte[MEGABYTE - 1]);
            }
            assertServed(connect(node));
            var large = envelope(MEGABYTE / 2);
            assertThat(connect(node).call(Apis.ENVELOPE, large).responseData()).isEqualTo(large.requestData());
        }
    }

    @Test
    void memoryStaysWithinTheCapPlusOneFrameAndEveryRequestEnds() {
        int cap = 1000;
        var random = new Random(5);
        var memory = new RequestMemory(cap, task -> {});
        List<RequestMemory.Account> accounts =
                Stream.generate(() -> memory.open(() -> {})).limit(20).toList();
        int[] taken = new int[accounts.size()];
        int completed = 0;
        for (int step = 0; step < 20_000; step++) {
            int i = random.nextInt(taken.length);
            int bytes = Math.min(1 + random.nextInt(300), cap - taken[i]);
            if (bytes == 0) {
                accounts.get(i).release();
                taken[i] = 0;
                completed++;
            } else if (accounts.get(i).take(bytes)) {
                taken[i] += bytes;
            }
            assertThat(Arrays.stream(taken).sum()).isLessThanOrEqualTo(2 * cap);
        }
        assertThat(completed).isGreaterThan(100);
    }

    @Test
    void aBrokersLargeRequestIsReadWhileClientsHoldAllTheMemory() throws Exception {
        Consumer<Router> routes = router -> {
            router.serve(Apis.DELETE_TOPICS, Access.ANYONE, held::add);
            router.serve(Apis.ALTER_PARTITION, Access.ANYONE, call -> call.reply(new AlterPartitionResponseData()));
        };
        try (var node = new TestNode(routes, "queued.max.request.bytes=200000", "socket.request.max.bytes=200000")) {
            var deletion = new DeleteTopicsRequestData();
            deletion.unknownTaggedFields().add(new RawTaggedField(1, new byte[195_000]));
            for (int i = 0; i < 2; i++) {
                connect(node).send(Apis.DELETE_TOPICS, deletion);
                held.take();
            }
            var change = new AlterPartitionRequestData();
            change.unknownTaggedFields().add(new RawTaggedField(1, new byte[20_000]));

            assertThat(connect(node).call(Apis.ALTER_PARTITION, change).errorCode())
                    .isZero();
        }
    }

    @Test
    void aCallLearnsThatItsCallerHasLeft() throws Exception {
        try (var node = new TestNode(this::holdVotes)) {
            RawClient client = connect(node).send(Apis.VOTE, new VoteRequestData());
            Call<?, ?> vote = held.take();
            assertThat(vote.hasCallerLeft()).isFalse();

            client.close();
            for (long waited = 0; !vote.hasCallerLeft() && waited < TestNode.PATIENCE_MS; waited++) {
                Thread.sleep(1);
            }
            assertThat(vote.hasCallerLeft()).isTrue();
        }
    }

    @Test
    void anIdleConnectionMakesWayButABusyOneDoesNot() throws Exception {
        try (var node = new TestNode(this::holdVotes, "max.connections=2")) {
            RawClient busy = connect(node).send(Apis.VOTE, new VoteRequestData());
            Call<?, ?> vote = held.take();
            RawClient idle = connect(node);
            assertServed(idle);
            RawClient next = connect(node);
            assertServed(next);
            assertThat(idle.awaitClose()).isZero();

            next.send(Apis.VOTE, new VoteRequestData());
            held.take();
            next.close();
            assertThat(connect(node).awaitClose())
                    .as("hanging up does not free a request's place")
                    .isZero();
            vote.refuse(Errors.NOT_CONTROLLER, null);
            assertThat(busy.receive().remaining()).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "max.connections.per.ip=1",
                "max.connections.per.ip.overrides=127.0.0.1:1",
                "listener.name.controller.max.connections=1"
            })
    void narrowerLimitsTurnNewConnectionsAway(String limit) throws IOException {
        try (var node = new TestNode(limit)) {
            RawClient first = connect(node);
            assertServed(first);
            assertThat(connect(node).awaitClose()).isZero();
            assertServed(first);
        }
    }

    @Test
    void connectionsBeyondTheCreationRateWait() throws IOException {
        try (var node = new TestNode("max.connection.creation.rate=2")) {
            long start = System.nanoTime();
            for (int i = 0; i < 3; i++) {
                assertServed(connect(node));
            }
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(990));
        }
    }

    @Test
    void idleConnectionsAreClosedAndThoseThatWaitForAReplyAreNot() throws Exception {
        try (var node = new TestNode(this::holdVotes, "connections.max.idle.ms=1000")) {
            RawClient waiting = connect(node).send(Apis.VOTE, new VoteRequestData());
            Call<?, ?> vote = held.take();
            assertThat(connect(node).awaitClose()).isZero();
            vote.refuse(Errors.NOT_CONTROLLER, null);
            assertThat(waiting.receive().remaining()).isPositive();
        }
    }

    @Test
    void aReaderThatStallsGetsNoSecondReply() throws Exception {
        try (var node = new TestNode(this::holdVotes)) {
            RawClient stalled =
                    connect(node).send(Apis.VOTE, new VoteRequestData()).send(Apis.VOTE, new VoteRequestData());
            held.take().replyEncoded(ByteBuffer.allocate(16 * MEGABYTE));
            assertThat(whoAmI(node.connectToSelf())).isEqualTo("User:ANONYMOUS");
            assertThat(held).isEmpty();
            assertThat(stalled.receive().remaining()).isEqualTo(16 * MEGABYTE);
            assertThat(held.take().api()).isSameAs(Apis.VOTE);
        }
    }
}
