package dev.quorate.node.protocol;

import java.util.BitSet;

/** Which requests a controller serves before all others: those that keep the quorum and the brokers running. */
public final class Urgency {
    private static final BitSet URGENT = keysOf(
            Apis.FETCH,
            Apis.FETCH_SNAPSHOT,
            Apis.VOTE,
            Apis.BEGIN_QUORUM_EPOCH,
            Apis.END_QUORUM_EPOCH,
            Apis.UPDATE_RAFT_VOTER,
            Apis.CONTROLLER_REGISTRATION,
            Apis.BROKER_REGISTRATION,
            Apis.BROKER_HEARTBEAT,
            Apis.ALTER_PARTITION,
            Apis.ASSIGN_REPLICAS_TO_DIRS,
            Apis.ALLOCATE_PRODUCER_IDS);

    private Urgency() {}

    /** Each of these needs {@code CLUSTER_ACTION}, so a client that sends one gains only a refusal. */
    public static boolean isUrgent(short apiKey) {
        return apiKey >= 0 && URGENT.get(apiKey);
    }

    private static BitSet keysOf(Api<?, ?>... apis) {
        var keys = new BitSet();
        for (Api<?, ?> api : apis) {
            keys.set(api.key());
        }
        return keys;
    }
}
