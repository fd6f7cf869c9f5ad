package dev.quorate.system.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.transport.RawClient;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A controller with a 256 MB heap goes on committing while its clients go past each limit. Running out would end it. */
@Timeout(300)
class SmallHeapIT {
    private static final int MEGABYTE = 1 << 20;

    private Cluster cluster;
    private ClusterNode node;
    private ControllerClient client;

    private final List<RawClient> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService senders = Executors.newCachedThreadPool();

    /** A node logs only so many closed connections at a time, so one test's would hide the next one's. */
    @BeforeEach
    void start() {
        cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .set("socket.send.buffer.bytes", 64 * 1024)
                .jvmOptions("-XX:TieredStopAtLevel=1", "-Xmx256m")
                .start();
        node = cluster.node(1);
        cluster.standInBrokers(1);
        client = cluster.client();
        client.createTopic("orders", 1, 1);
    }

    @AfterEach
    void stillCommits() throws IOException {
        try {
            node.requireRunning();
            client.setTopicConfig("orders", "retention.ms", Long.toString(System.nanoTime()));
            assertThat(node.log()).doesNotContain("OutOf");
        } finally {
            senders.shutdownNow();
            for (RawClient socket : sockets) {
                socket.close();
            }
            cluster.close();
        }
    }

    private RawClient connect() throws IOException {
        var socket = new RawClient(node.port());
        sockets.add(socket);
        return socket;
    }

    @Test
    void announcedBytesTakeNoMemory() throws IOException {
        for (int i = 0; i < 200; i++) {
            connect().announce(30 * MEGABYTE).write(new byte[20]);
        }
        assertThat(connect().announce(90 * MEGABYTE).awaitClose()).isZero();
        node.awaitLog("socket.request.max.bytes");
    }

    @Test
    void largeRequestsTakeTurns() throws Exception {
        var request = new EnvelopeRequestData().setRequestData(ByteBuffer.allocate(30 * MEGABYTE));
        byte[] bytes = RawClient.withLength(Frames.request(Apis.ENVELOPE, (short) 0, 1, "", request));
        Callable<ByteBuffer> send = () -> connect().write(bytes).receive();
        for (var reply : senders.invokeAll(Collections.nCopies(16, send))) {
            assertThat(Frames.readResponse(Apis.ENVELOPE, (short) 0, reply.get())
                            .errorCode())
                    .isNotZero();
        }
    }

    @Test
    @Tag("long")
    void requestsThatStallAreDropped() throws Exception {
        byte[] most = new byte[29 * MEGABYTE];
        for (int i = 0; i < 16; i++) {
            senders.submit(() -> connect().announce(30 * MEGABYTE).write(most));
        }
        node.awaitLog("arrives too slowly");
    }

    @Test
    void aRequestThatDecodesLargeIsRefused() throws IOException {
        var request = new AlterPartitionReassignmentsRequestData()
                .setTopics(
                        Collections.nCopies(900_000, new AlterPartitionReassignmentsRequestData.ReassignableTopic()));
        assertThat(connect().send(Apis.ALTER_PARTITION_REASSIGNMENTS, request).awaitClose())
                .isZero();
    }

    @Test
    void aSmallRequestForAHugeAnswerIsRefused() throws IOException {
        var everyKey = new DescribeConfigsRequestData.DescribeConfigsResource()
                .setResourceType(ConfigResource.Type.TOPIC.id())
                .setResourceName("orders")
                .setConfigurationKeys(null);
        var request = new DescribeConfigsRequestData()
                .setIncludeSynonyms(true)
                .setResources(Collections.nCopies(100_000, everyKey));
        assertThat(connect().call(Apis.DESCRIBE_CONFIGS, request).results())
                .anyMatch(result -> result.errorCode() != 0);
    }

    @Test
    void observersThatStopReadingHoldUpNothing() throws IOException {
        long offset = client.describeQuorum().highWatermark();
        client.createTopic("wide", 9000, 1);
        client.createTopic("wider", 9000, 1);
        int epoch = client.describeQuorum().leaderEpoch();
        var partition = new FetchRequestData.FetchPartition()
                .setCurrentLeaderEpoch(epoch)
                .setLastFetchedEpoch(epoch)
                .setFetchOffset(offset);
        var fetch = new FetchRequestData()
                .setMaxBytes(8 * MEGABYTE)
                .setTopics(List.of(new FetchRequestData.FetchTopic()
                        .setTopicId(Uuid.METADATA_TOPIC_ID)
                        .setPartitions(List.of(partition))));
        assertThat(connect().send(Apis.FETCH, fetch).receive().remaining()).isGreaterThan(MEGABYTE / 2);
        for (int observer = 0; observer < 400; observer++) {
            RawClient socket = connect();
            for (int i = 0; i < 3; i++) {
                socket.send(Apis.FETCH, fetch);
            }
        }
        node.awaitLog("unread replies have reached");
    }

    @Test
    @Tag("long")
    void idleConnectionsMakeWay() throws IOException {
        RawClient first = connect();
        for (int i = 0; i < 2500; i++) {
            connect();
        }
        assertThat(first.awaitClose()).isZero();
        assertThat(connect()
                        .call(Apis.DESCRIBE_QUORUM, Requests.describeQuorum())
                        .errorCode())
                .isZero();
    }
}
