package dev.quorate.node.role;

import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.health.ProgressMonitor;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftStatus;
import java.util.function.Consumer;

/** This node's place in the Raft quorum, as its roles see it. Any thread may call. */
public interface Quorum {
    /** Told of each Fetch that was authorized and names this cluster, on the Raft loop. It must be quick. */
    interface FetchListener {
        void onFetch(int replicaId, Request<?> fetch);
    }

    /** As of the Raft loop's last turn. */
    RaftStatus status();

    ProgressMonitor progress();

    /** Called on the Raft loop when the epoch or the leader changes. Only before the node starts. */
    void addListener(Consumer<Leadership> listener);

    /** Only before the node starts. */
    void whenFetched(FetchListener listener);

    /** Serves Raft's own APIs on a controller's listeners. */
    void mount(Router router);

    /** Raises {@code kraft.version} to 1, and reports on the Raft loop once that has committed or been refused. */
    void upgradeKraftVersion(boolean validateOnly, Consumer<RaftResponse.Verdict> whenDone);
}
