package dev.quorate.tools.quorum;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.codec.Tags;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.ReplicaState;
import org.jspecify.annotations.Nullable;

/**
 * A voter or an observer, as the leader sees it. Times are on the leader's clock, and -1 for never.
 *
 * @param directoryId zero for a voter of a static quorum
 * @param endpoints known for voters only
 */
record Replica(
        int id,
        Uuid directoryId,
        long logEndOffset,
        long lastFetchMs,
        long lastCaughtUpMs,
        boolean inRepair,
        List<NamedAddress> endpoints) {

    static Replica of(ReplicaState state, DescribeQuorumResponseData.@Nullable Node node) {
        List<NamedAddress> endpoints = new ArrayList<>();
        if (node != null) {
            for (DescribeQuorumResponseData.Listener listener : node.listeners()) {
                endpoints.add(new NamedAddress(listener.name(), new HostPort(listener.host(), listener.port())));
            }
        }
        return new Replica(
                state.replicaId(),
                state.replicaDirectoryId(),
                state.logEndOffset(),
                state.lastFetchTimestamp(),
                state.lastCaughtUpTimestamp(),
                Tags.IN_REPAIR.find(state) != null,
                endpoints);
    }

    boolean hasDirectoryId() {
        return !directoryId.equals(Uuid.ZERO_UUID);
    }
}
