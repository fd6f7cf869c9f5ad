package dev.quorate.broker.forward;

import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.node.protocol.leader.LeaderChannel;
import dev.quorate.node.protocol.leader.LeaderRequest;
import dev.quorate.node.protocol.leader.TrafficClass;
import dev.quorate.node.protocol.raft.DescribeQuorumForm;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Learns from the leader how far the log is committed. Callers that arrive during one question share the next. */
public final class CommitPoint {
    private final Loop loop;
    private final LeaderChannel channel;
    private final long timeoutMs;
    private List<CompletableFuture<Long>> waiting = new ArrayList<>();
    private boolean asking;

    public CommitPoint(Loop raftLoop, LeaderChannel channel, long timeoutMs) {
        this.loop = raftLoop;
        this.channel = channel;
        this.timeoutMs = timeoutMs;
    }

    /** An end offset that covers every write acknowledged before this call. Fails with one of Kafka's API exceptions. */
    public CompletableFuture<Long> find() {
        var endOffset = new CompletableFuture<Long>();
        loop.execute(() -> {
            waiting.add(endOffset);
            askIfIdle();
        });
        return endOffset;
    }

    private void askIfIdle() {
        if (asking || waiting.isEmpty()) {
            return;
        }
        asking = true;
        List<CompletableFuture<Long>> served = waiting;
        waiting = new ArrayList<>();
        var request = new LeaderRequest<>(Apis.DESCRIBE_QUORUM, version -> question(), CommitPoint::errorOf, timeoutMs);
        channel.send(TrafficClass.CONTROL, request, outcome -> {
            asking = false;
            for (CompletableFuture<Long> caller : served) {
                settle(caller, outcome);
            }
            askIfIdle();
        });
    }

    private static DescribeQuorumRequestData question() {
        DescribeQuorumRequestData request = DescribeQuorumForm.question();
        // Makes a Quorate leader confirm that it still leads. A stock one skips the tag.
        Tags.COMMITTED_OFFSET.putLong(request, 0);
        return request;
    }

    private static void settle(CompletableFuture<Long> caller, Outcome<DescribeQuorumResponseData> outcome) {
        if (outcome instanceof Outcome.Failed<DescribeQuorumResponseData> failed) {
            caller.completeExceptionally(Errors.REQUEST_TIMED_OUT.exception(failed.detail()));
        } else if (outcome instanceof Outcome.Answered<DescribeQuorumResponseData> answered) {
            DescribeQuorumResponseData response = answered.response();
            Errors error = Errors.forCode(errorOf(response));
            if (error == Errors.NONE) {
                caller.complete(Tags.COMMITTED_OFFSET
                        .findLong(response)
                        .orElse(partitionOf(response).highWatermark()));
            } else {
                caller.completeExceptionally(error.exception("the controller answered DescribeQuorum with " + error
                        + "; this node's principal needs the DESCRIBE permission on the cluster"));
            }
        }
    }

    private static short errorOf(DescribeQuorumResponseData response) {
        if (response.errorCode() != Errors.NONE.code()) {
            return response.errorCode();
        }
        DescribeQuorumResponseData.PartitionData partition = partitionOf(response);
        // A new leader knows no high watermark until its first commit, so it is asked again.
        return partition.errorCode() == Errors.NONE.code() && partition.highWatermark() < 0
                ? Errors.NOT_CONTROLLER.code()
                : partition.errorCode();
    }

    private static DescribeQuorumResponseData.PartitionData partitionOf(DescribeQuorumResponseData response) {
        return response.topics().isEmpty()
                        || response.topics().get(0).partitions().isEmpty()
                ? new DescribeQuorumResponseData.PartitionData().setErrorCode(Errors.UNKNOWN_SERVER_ERROR.code())
                : response.topics().get(0).partitions().get(0);
    }
}
