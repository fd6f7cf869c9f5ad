package dev.quorate.node.catalog.acl;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Trait;
import java.util.HashMap;
import java.util.Map;

/**
 * Which of Raft's APIs a plug-in has allowed on one connection. A grant stands while the plug-in is asked again, so that
 * a slow answer holds up no fetch and costs no election. For the Raft loop only.
 */
final class PeerGrants {
    static final long RECHECK_MS = 1000;

    private static final long BEING_RECHECKED = Long.MAX_VALUE;

    private final Clock clock;
    private final Map<Api<?, ?>, Long> recheckAtMs = new HashMap<>();

    PeerGrants(Clock clock) {
        this.clock = clock;
    }

    boolean has(Api<?, ?> api) {
        return recheckAtMs.containsKey(api);
    }

    /** Whether the caller is to ask the plug-in again, and {@link #note} its answer. */
    boolean startsRecheck(Api<?, ?> api) {
        boolean isDue = clock.monotonicMs() >= recheckAtMs.getOrDefault(api, BEING_RECHECKED);
        if (isDue) {
            recheckAtMs.put(api, BEING_RECHECKED);
        }
        return isDue;
    }

    void note(Api<?, ?> api, boolean allowed) {
        if (allowed && api.has(Trait.KEEPS_PERMISSION)) {
            recheckAtMs.put(api, clock.monotonicMs() + RECHECK_MS);
        } else {
            recheckAtMs.remove(api);
        }
    }
}
