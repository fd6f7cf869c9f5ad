package dev.quorate.harness;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.PartitionData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.jspecify.annotations.Nullable;

/**
 * Finds the active controller and follows it through failovers. For one thread. A write whose reply was lost is sent
 * again, so it may be answered with "already exists".
 */
public final class ControllerClient implements AutoCloseable {
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(15);
    private static final long RETRY_NANOS = 20_000_000;

    private final Cluster cluster;
    private @Nullable Wire wire;

    ControllerClient(Cluster cluster) {
        this.cluster = cluster;
    }

    /** The active controller's answer, which may hold any error but "not the leader". */
    public <R extends ApiMessage> R call(ApiMessage request, Class<R> responseType) {
        long deadline = System.nanoTime() + Await.PATIENCE.toNanos();
        while (System.nanoTime() < deadline) {
            Optional<R> response = tryCall(request, responseType);
            if (response.isPresent()) {
                return response.get();
            }
            LockSupport.parkNanos(RETRY_NANOS);
        }
        throw new AssertionError("No active controller answered " + ApiKeys.forId(request.apiKey()));
    }

    /** One attempt. It is empty if there is no leader or the outcome is unknown. */
    public <R extends ApiMessage> Optional<R> tryCall(ApiMessage request, Class<R> responseType) {
        if (wire == null) {
            wire = findLeader();
        }
        if (wire == null) {
            return Optional.empty();
        }
        try {
            AbstractResponse response =
                    wire.exchange(request, wire.versionFor(request)).response();
            Set<Errors> errors = response.errorCounts().keySet();
            if (!errors.contains(Errors.NOT_CONTROLLER) && !errors.contains(Errors.NOT_LEADER_OR_FOLLOWER)) {
                return Optional.of(responseType.cast(response.data()));
            }
        } catch (UncheckedIOException lost) {
            // The leader has gone: look for the next one.
        }
        close();
        return Optional.empty();
    }

    public PartitionData describeQuorum() {
        return partition(call(Requests.describeQuorum(), DescribeQuorumResponseData.class));
    }

    /** Returns once the topic exists. */
    public void createTopic(String name, int partitions, int replicas) {
        var result = call(Requests.createTopics(List.of(name), partitions, replicas), CreateTopicsResponseData.class)
                .topics()
                .find(name);
        if (result.errorCode() != Errors.TOPIC_ALREADY_EXISTS.code()) {
            requireSuccess(result.errorCode(), result.errorMessage());
        }
    }

    public void setTopicConfig(String topic, String key, String value) {
        var result = call(Requests.setTopicConfig(topic, key, value), IncrementalAlterConfigsResponseData.class)
                .responses()
                .get(0);
        requireSuccess(result.errorCode(), result.errorMessage());
    }

    /** Drops the connection. A later call makes another. */
    @Override
    public void close() {
        if (wire != null) {
            wire.close();
            wire = null;
        }
    }

    static void requireSuccess(short errorCode, @Nullable String message) {
        if (errorCode != Errors.NONE.code()) {
            throw new AssertionError(Errors.forCode(errorCode) + ": " + message);
        }
    }

    private @Nullable Wire findLeader() {
        for (ClusterNode controller : cluster.controllers()) {
            if (controller.isResponsive()) {
                Wire candidate = connectIfLeader(controller);
                if (candidate != null) {
                    return candidate;
                }
            }
        }
        return null;
    }

    private static @Nullable Wire connectIfLeader(ClusterNode controller) {
        Wire candidate = null;
        try {
            candidate = controller.connect().timeout(PROBE_TIMEOUT);
            DescribeQuorumResponseData quorum =
                    candidate.call(Requests.describeQuorum(), DescribeQuorumResponseData.class);
            if (quorum.errorCode() == Errors.NONE.code()
                    && partition(quorum).errorCode() == Errors.NONE.code()
                    && partition(quorum).highWatermark() > 0) {
                return candidate.timeout(CALL_TIMEOUT);
            }
        } catch (UncheckedIOException unreachable) {
            // It is starting or stopping, so it does not lead.
        }
        if (candidate != null) {
            candidate.close();
        }
        return null;
    }

    private static PartitionData partition(DescribeQuorumResponseData response) {
        return response.topics().get(0).partitions().get(0);
    }
}
