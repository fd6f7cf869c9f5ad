package dev.quorate.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.node.RaftNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One replica with its disk and its driver. */
final class TestNode implements Outbox {
    static final String LISTENER = "CONTROLLER";

    final int id;
    ReplicaKey key;
    Endpoint endpoint;
    Participation participation = Participation.CONTROLLER;
    VersionRange versions = VersionRange.SUPPORTED;
    VoterSet staticVoters;
    MemoryLog log;
    MemoryStore store = new MemoryStore();
    int syncMs = 1;
    /** How long storing an epoch or a vote holds the whole node up. */
    int saveMs;
    /** Its messages carry no sender info, as stock Kafka's. */
    boolean actsAsStock;

    int snapshotsInstalled;

    @Nullable
    String fatal;

    private final Quorum quorum;
    private final List<Runnable> backlog = new ArrayList<>();
    private @Nullable RaftNode raft;
    private boolean frozen;
    private boolean syncing;
    private long wakeAt;
    private long savingUntil;
    private @Nullable ElectionState saved;

    TestNode(Quorum quorum, int id, VoterSet initialVoters) {
        this.quorum = quorum;
        this.id = id;
        key = firstKeyOf(id);
        staticVoters = quorum.staticVoters;
        endpoint = endpointOf(id);
        log = new MemoryLog(quorum.entries, initialVoters);
    }

    static ReplicaKey firstKeyOf(int id) {
        return new ReplicaKey(id, new UUID(1, id));
    }

    /** The network finds a node by the last three digits of the port. */
    static Endpoint endpointOf(int id) {
        return new Endpoint(LISTENER, "node", 9000 + id);
    }

    boolean listensAt(Endpoint address) {
        return endpoint.equals(address);
    }

    RaftNode raft() {
        return Objects.requireNonNull(raft, "node is not running");
    }

    RaftStatus status() {
        return raft().status();
    }

    boolean isRunning() {
        return raft != null;
    }

    boolean isAwake() {
        return raft != null && !frozen;
    }

    boolean leads() {
        return raft != null && status().state() == RaftStatus.State.LEADER;
    }

    /** Whether its disk holds all that it has promised. */
    boolean isIntact() {
        return store.repairReason() == null && store.election() != null && log.syncedOffset() > 0;
    }

    List<String> values() {
        return Entry.values(log.last());
    }

    void start() {
        RaftConfig config = new RaftConfig(
                key,
                participation,
                LISTENER,
                participation == Participation.OBSERVER ? List.of() : List.of(endpoint),
                staticVoters,
                quorum.bootstrapServers,
                quorum.timeouts,
                3 * Entry.SIZE);
        log.cutAt(log.endOffset());
        raft = new RaftNode(
                config,
                log,
                store,
                this,
                quorum.random,
                () -> quorum.events.now() + quorum.wallClockAheadMs,
                quorum.events.now());
        wakeAt = Long.MAX_VALUE;
        saved = store.election;
        savingUntil = 0;
        input(now -> {});
    }

    /** The power fails: any part of what was not synced may be lost. */
    void crash() {
        raft = null;
        frozen = false;
        syncing = false;
        backlog.clear();
        log.cutAt(quorum.random.nextLong(log.syncedOffset(), log.endOffset() + 1));
        quorum.network.resetConnectionsTo(id);
    }

    void freeze() {
        frozen = true;
    }

    /** A process that wakes sees its timers before its sockets. */
    void thaw() {
        frozen = false;
        List<Runnable> missed = List.copyOf(backlog);
        backlog.clear();
        input(now -> {});
        missed.forEach(Runnable::run);
    }

    void receive(RaftRequest request, SenderInfo senderInfo, Responder responder) {
        if (request instanceof RaftRequest.Versions) {
            input(now -> responder.respond(new RaftResponse.Versions(RaftError.NONE, versions), SenderInfo.ABSENT));
        } else {
            Responder late = (response, own) -> afterSaves(() -> responder.respond(response, shown(own)));
            input(now -> raft().handle(request, senderInfo, late, now));
        }
    }

    SenderInfo shown(SenderInfo own) {
        return actsAsStock ? SenderInfo.ABSENT : own;
    }

    /** Whatever follows a save waits for it. */
    private void afterSaves(Runnable step) {
        long remainingMs = remainingSaveMs();
        if (remainingMs > 0) {
            quorum.events.after(remainingMs, step);
        } else {
            step.run();
        }
    }

    private long remainingSaveMs() {
        long now = quorum.events.now();
        if (!Objects.equals(saved, store.election)) {
            saved = store.election;
            savingUntil = Math.max(savingUntil, now) + saveMs;
        }
        return savingUntil - now;
    }

    void input(LongConsumer action) {
        input(raft, action);
    }

    /** Dropped if the node has restarted since {@code incarnation}. */
    void input(@Nullable RaftNode incarnation, LongConsumer action) {
        if (incarnation == null || incarnation != raft) {
            return;
        }
        if (frozen) {
            backlog.add(() -> input(incarnation, action));
            return;
        }
        if (remainingSaveMs() > 0) {
            afterSaves(() -> input(incarnation, action));
            return;
        }
        long now = quorum.events.now();
        action.accept(now);
        if (remainingSaveMs() > 0) {
            input(incarnation, later -> {});
            return;
        }
        long deadline = incarnation.poll(now);
        if (remainingSaveMs() > 0) {
            input(incarnation, later -> {});
        }
        if (deadline < wakeAt) {
            wakeAt = deadline;
            quorum.events.after(deadline - now, () -> wake(incarnation, deadline));
        }
        if (incarnation.status().durableOffset() < log.endOffset() && !syncing) {
            sync(incarnation);
        }
    }

    private void wake(RaftNode incarnation, long deadline) {
        if (incarnation == raft && wakeAt == deadline) {
            wakeAt = Long.MAX_VALUE;
            input(incarnation, now -> {});
        }
    }

    private void sync(RaftNode incarnation) {
        syncing = true;
        long endOffset = log.endOffset();
        long generation = log.generation();
        quorum.events.after(
                syncMs,
                () -> input(incarnation, now -> {
                    syncing = false;
                    log.synced(endOffset, generation);
                    incarnation.onSynced(endOffset, generation, now);
                }));
    }

    @Override
    public void send(Outbound outbound) {
        RaftNode sender = raft;
        afterSaves(() -> {
            if (sender == raft) {
                quorum.network.send(this, outbound);
            }
        });
    }

    @Override
    public void hangUp(Outbound outbound) {
        quorum.network.hangUp(this, outbound);
    }

    @Override
    public void resolve(Endpoint server) {
        RaftNode asker = raft();
        List<String> addresses = quorum.network.addressesOf(server);
        quorum.events.after(1, () -> input(asker, now -> asker.onResolved(server, addresses, now)));
    }

    @Override
    public void leadershipChanged(Leadership leadership) {
        quorum.checker.onLeadership(this, leadership);
    }

    @Override
    public void elected(int epoch, long firstOffset) {
        quorum.checker.onElected(this, epoch);
    }

    @Override
    public void highWatermarkMoved(long highWatermark) {
        log.rememberCommit(highWatermark);
        quorum.checker.onCommit(this, highWatermark);
    }

    @Override
    public void caughtUp(long highWatermark) {
        assertThat(log.endOffset()).isGreaterThanOrEqualTo(highWatermark);
    }

    @Override
    public void snapshotInstalled(LogPosition snapshot) {
        snapshotsInstalled++;
        quorum.checker.onCommit(this, snapshot.endOffset());
    }

    @Override
    public void fatal(String message) {
        fatal = message;
        quorum.checker.onFatal(this, message);
    }
}
