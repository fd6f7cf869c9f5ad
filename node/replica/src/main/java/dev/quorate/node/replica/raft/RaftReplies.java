package dev.quorate.node.replica.raft;

import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.SharedReply;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.node.protocol.raft.FetchForm;
import dev.quorate.node.protocol.raft.WireForm;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.Fetched;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.Voter;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Turns Raft's responses into Kafka's messages. For the Raft loop only. */
final class RaftReplies {
    /** A larger reply is not worth the heap that keeping it would take. */
    private static final int MAX_SHARED_BYTES = 64 * 1024;

    private static final FetchForm FETCH = new FetchForm();

    /** A reply, with what it was made from. */
    private record FetchReply(
            RaftResponse response, @Nullable Endpoint leader, short version, SharedReply<FetchResponseData> shared) {}

    private final RaftConfig config;
    private final Supplier<RaftStatus> status;
    private final SenderInfoTags senderInfoTags = new SenderInfoTags();
    private @Nullable FetchReply lastFetchReply;

    RaftReplies(RaftConfig config, Supplier<RaftStatus> status) {
        this.config = config;
        this.status = status;
    }

    @SuppressWarnings("unchecked") // Raft answers each kind of request with the kind of response that its form names.
    <A extends RaftResponse, Q extends ApiMessage, R extends ApiMessage> R write(
            WireForm<?, A, Q, R> form, Call<Q, R> call, RaftResponse response, SenderInfo senderInfo) {
        R data = response.error() == RaftError.INCONSISTENT_CLUSTER_ID
                ? form.api().refusal(call, Errors.INCONSISTENT_CLUSTER_ID, "The histories of the two logs differ.")
                : form.writeResponse((A) response, leaderFor(call.caller(), response.leadership()), call.version());
        if (form.api().isFlexible(call.version())) {
            senderInfoTags.put(data, senderInfo);
        }
        return data;
    }

    /** Most fetchers are at the same offset, and Raft gives them the same response, which is then encoded only once. */
    @SuppressWarnings("ReferenceEquality") // To compare the records would cost as much as to encode them.
    void answerFetch(Call<FetchRequestData, FetchResponseData> call, RaftResponse response, SenderInfo own) {
        // Kafka's nodes would only skip the controller's part.
        boolean isKafka = Tags.SENDER_INFO.find(call.data()) == null;
        SenderInfo senderInfo = isKafka ? new SenderInfo(own.historyId(), own.diskState(), null) : own;
        if (!(response instanceof RaftResponse.Fetch fetch
                && fetch.error() == RaftError.NONE
                && fetch.fetched() instanceof Fetched.Records records
                && records.batches().remaining() <= MAX_SHARED_BYTES)) {
            call.reply(write(FETCH, call, response, senderInfo));
            return;
        }
        Endpoint leader = leaderFor(call.caller(), response.leadership());
        FetchReply last = lastFetchReply;
        if (last == null
                || last.response() != response
                || last.version() != call.version()
                || !senderInfoTags.isOn(last.shared().response(), senderInfo)
                || !Objects.equals(last.leader(), leader)) {
            var shared = new SharedReply<>(write(FETCH, call, response, senderInfo));
            last = new FetchReply(response, leader, call.version(), shared);
            lastFetchReply = last;
        }
        call.reply(last.shared());
    }

    /** A caller can use only the listener that it came in on. */
    private @Nullable Endpoint leaderFor(Caller caller, Leadership leadership) {
        if (caller.listenerName().equals(config.listener())) {
            return leadership.endpoint();
        }
        Voter leader = status.get().membership().voters().find(leadership.leaderId());
        List<Endpoint> known = leadership.leaderId() == config.self().id()
                ? config.endpoints()
                : leader == null ? List.of() : leader.endpoints();
        Endpoint chosen = Endpoint.choose(known, caller.listenerName());
        return chosen != null && chosen.listener().equals(caller.listenerName()) ? chosen : null;
    }
}
