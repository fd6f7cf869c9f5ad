package dev.quorate.broker.forward;

import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.leader.LeaderChannel;
import dev.quorate.node.protocol.leader.LeaderRequest;
import dev.quorate.node.protocol.leader.TrafficClass;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** What the active controller speaks. Forwarded requests are not translated, so clients are offered no more. */
public final class ControllerVersions {
    private static final long TIMEOUT_MS = 30_000;

    private volatile @Nullable ApiVersionsResponseData latest;

    /** Asks each new leader, since a quorum that is being upgraded holds several releases. */
    public ControllerVersions(LeaderChannel channel) {
        channel.whenLeaderFound(() -> ask(channel));
    }

    /** Null until a controller has answered. */
    public @Nullable ApiVersionsResponseData latest() {
        return latest;
    }

    private void ask(LeaderChannel channel) {
        var body = new ApiVersionsRequestData().setClientSoftwareName("quorate").setClientSoftwareVersion("broker");
        channel.send(
                TrafficClass.CONTROL,
                new LeaderRequest<>(Apis.API_VERSIONS, version -> body, ApiVersionsResponseData::errorCode, TIMEOUT_MS),
                outcome -> {
                    if (outcome instanceof Outcome.Answered<ApiVersionsResponseData> answered
                            && answered.response().errorCode() == Errors.NONE.code()) {
                        latest = answered.response();
                    }
                });
    }
}
