package dev.quorate.node.replica.raft;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.replica.health.HealthReporter;
import dev.quorate.node.replica.recovery.BrokerHoldBack;
import dev.quorate.node.replica.state.RaftPort;
import dev.quorate.node.replica.state.StateMachine;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Meters;
import dev.quorate.node.role.NodeFailure;
import dev.quorate.node.role.Platform;
import dev.quorate.node.role.Quorum;
import dev.quorate.node.role.health.ProgressMonitor;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Outbound;
import dev.quorate.raft.Outbox;
import dev.quorate.raft.Raft;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.node.RaftNode;
import dev.quorate.storage.MetadataLog;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.StorageDirectory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drives Raft. Inputs are applied as they come; after each run of them, one turn sends what is due, starts a sync and
 * feeds the state loop, so that requests which arrive together share all three.
 */
public final class RaftLoop implements Quorum {
    private static final int KRAFT_VERSION_DYNAMIC = 1;
    private static final int FULL_DISK_TRANSFER_TIMEOUT_MS = 1000;

    private final RaftConfig config;
    private final Platform platform;
    private final Loop loop;
    private final StorageDirectory directory;
    private final MetadataLog log;
    private final Consumer<Throwable> onFatal;
    private final StateMachine state;
    private final CommitFeed feed;
    private final Snapshotter snapshotter;
    private final LogSyncer syncer;
    private final DurableMarkSyncer markSyncer;
    private final PeerConnections peers;
    private final ProgressMonitor progress;
    private final RaftService service;
    private final Raft raft;
    private final List<Consumer<Leadership>> listeners = new ArrayList<>();
    private final List<RaftInput> beforeStart = new ArrayList<>();

    private final Meters meters = new Meters();

    private volatile RaftStatus status;
    private volatile boolean halted;
    private boolean started;
    private boolean stopping;
    private boolean turnQueued;
    private boolean leading;
    private long wakeUpMs = Long.MAX_VALUE;
    private Loop.@Nullable Timer wakeUp;
    private @Nullable Runnable whenIdle;

    public RaftLoop(
            RaftConfig config,
            NodeSettings settings,
            Platform platform,
            StorageDirectory directory,
            Consumer<Throwable> onFatal) {
        this.config = config;
        this.platform = platform;
        this.loop = platform.raftLoop();
        this.directory = directory;
        this.log = directory.log();
        this.onFatal = onFatal;
        String clusterId = directory.meta().clusterId();
        Clock clock = platform.clock();
        state = new StateMachine(
                platform.stateLoop(),
                clock,
                new StatePort(),
                meters.commits(),
                settings.log().maxBatchBytes(),
                HeapRule.ofThisProcess());
        feed = new CommitFeed(log, state);
        snapshotter = new Snapshotter(log, platform, this::input, settings);
        syncer = new LogSyncer(log, platform, this::input, snapshotter::isWriting, meters.syncs());
        markSyncer = new DurableMarkSyncer(directory, platform, this::input, this::guarded);
        peers = new PeerConnections(platform.network(), clusterId, config.listener(), this::input);
        progress = new ProgressMonitor(
                clock, platform.stateLoop(), this::status, settings.log().maxIdleIntervalMs());
        var holdBack = new BrokerHoldBack(new PeerWarnings()::about);
        var healthReporter =
                new HealthReporter(config, settings, clusterId, platform, this::status, state, progress, holdBack);
        service = new RaftService(config, clusterId, loop, this::input, this::status, state, healthReporter, holdBack);
        raft = new RaftNode(
                config,
                log,
                directory.store(),
                new RaftOutbox(),
                platform.random(),
                clock::wallMs,
                clock.monotonicMs());
        status = raft.status();
    }

    public Meters meters() {
        return meters;
    }

    public StateMachine stateMachine() {
        return state;
    }

    /** Until this, requests wait and nothing is sent. */
    public void start() {
        loop.execute(() -> {
            started = true;
            input((unused, nowMs) -> {
                LogPosition snapshot = log.newestSnapshot();
                if (snapshot != null) {
                    feed.restartFrom(snapshot);
                }
                maintainLater();
            });
            beforeStart.forEach(this::input);
            beforeStart.clear();
        });
    }

    /** Hands over leadership, waits for the disk, and halts. Then it runs the task, on the Raft loop. */
    public void stop(Runnable whenStopped) {
        submit((unused, nowMs) -> {
            stopping = true;
            snapshotter.stop();
            raft.shutDown(() -> whenIdle = whenStopped, nowMs);
        });
    }

    /** Stops at once: Raft hears of nothing more, so it answers and acknowledges nothing more. */
    public void halt() {
        halted = true;
        snapshotter.stop();
    }

    @Override
    public RaftStatus status() {
        return status;
    }

    @Override
    public ProgressMonitor progress() {
        return progress;
    }

    @Override
    public void whenFetched(FetchListener listener) {
        service.whenFetched(listener);
    }

    @Override
    public void addListener(Consumer<Leadership> listener) {
        listeners.add(listener);
    }

    @Override
    public void mount(Router router) {
        service.mount(router);
    }

    @Override
    public void upgradeKraftVersion(boolean validateOnly, Consumer<RaftResponse.Verdict> whenDone) {
        submit((unused, nowMs) -> {
            if (validateOnly) {
                whenDone.accept(raft.checkKraftVersionUpgrade(KRAFT_VERSION_DYNAMIC, nowMs));
            } else {
                raft.upgradeKraftVersion(KRAFT_VERSION_DYNAMIC, whenDone, nowMs);
            }
        });
    }

    private void submit(RaftInput input) {
        loop.execute(() -> input(input));
    }

    private void input(RaftInput input) {
        if (!started) {
            beforeStart.add(input);
            return;
        }
        guarded(input);
        if (!turnQueued) {
            turnQueued = true;
            loop.execute(() -> guarded(this::turn));
        }
    }

    /**
     * Any exception stops the node. Raft may have changed its memory and not its files, so if it went on it could grant a
     * vote or acknowledge a record that a restart would forget.
     */
    private void guarded(RaftInput work) {
        if (!halted) {
            try {
                work.applyTo(raft, platform.clock().monotonicMs());
            } catch (RuntimeException e) {
                onFatal.accept(e);
            }
        }
    }

    private void turn(Raft unused, long nowMs) {
        turnQueued = false;
        // A leader's clients are waiting for what has just committed; a follower's leader is waiting for its sync.
        if (leading) {
            feed.feed();
        }
        boolean observes = config.participation() == RaftConfig.Participation.OBSERVER;
        // No sync holds an observer back, so on a full disk it would fetch into memory without end.
        if (!(observes && syncer.isFull()) || stopping) {
            wakeUpAt(raft.poll(nowMs), nowMs);
        }
        status = raft.status();
        if (observes) {
            syncer.write();
        } else {
            syncer.sync();
        }
        // The end of the sync brings another turn, which sends the acknowledgement that a replay here would hold up.
        if (leading || !syncer.isAboutToFinish()) {
            feed.feed();
        }
        markSyncer.poll(nowMs);
        if (whenIdle != null && !syncer.isSyncing() && !markSyncer.isSyncing() && !snapshotter.isWriting()) {
            halt();
            whenIdle.run();
        }
    }

    /** Nearly every input moves the deadline later, so the timer is left to fire early instead of being reset. */
    private void wakeUpAt(long deadlineMs, long nowMs) {
        if (deadlineMs < wakeUpMs) {
            if (wakeUp != null) {
                wakeUp.cancel();
            }
            wakeUpMs = deadlineMs;
            wakeUp = loop.schedule(
                    Math.max(0, deadlineMs - nowMs), () -> input((unused, firedMs) -> wakeUpMs = Long.MAX_VALUE));
        }
    }

    private void maintainLater() {
        loop.schedule(MetadataLog.MAINTENANCE_INTERVAL_MS, () -> input(this::maintain));
    }

    private void maintain(Raft unused, long nowMs) {
        directory.retryStateFiles();
        log.maintain(platform.clock().wallMs(), platform.background());
        syncer.sync();
        progress.sample(syncer.isFull());
        snapshotter.startIfDue(raft, nowMs);
        if (leading && syncer.isFull()) {
            // Nothing commits until the leader has it on its own disk, so this leader would hold up the whole quorum.
            raft.transferLeadership(ReplicaKey.NO_ID, FULL_DISK_TRANSFER_TIMEOUT_MS, verdict -> {}, nowMs);
        }
        maintainLater();
    }

    private final class RaftOutbox implements Outbox {
        @Override
        public void send(Outbound outbound) {
            peers.send(outbound);
        }

        @Override
        public void hangUp(Outbound outbound) {
            peers.hangUp(outbound);
        }

        @Override
        public void resolve(Endpoint server) {
            platform.network()
                    .resolve(server.host())
                    .thenAccept(addresses -> submit((unused, nowMs) -> {
                        peers.keepOnly(server, addresses);
                        raft.onResolved(server, addresses, nowMs);
                    }));
        }

        @Override
        public void leadershipChanged(Leadership leadership) {
            if (leading) {
                leading = false;
                // The feed comes first, or a write that did commit would be answered with NOT_CONTROLLER.
                feed.feed();
                state.onDeposed();
            }
            // Later, so that listeners see a status that is as new as the news.
            loop.execute(() -> input((unused, nowMs) -> {
                status = raft.status();
                listeners.forEach(listener -> listener.accept(leadership));
            }));
        }

        @Override
        public void elected(int epoch, long firstOffset) {
            leading = true;
            state.onElected(epoch, firstOffset);
        }

        @Override
        public void highWatermarkMoved(long highWatermark) {
            // A voter remembers what it saw commit, so that after a restart it can refuse a leader that lacks those
            // records instead of truncating them. An observer's copy is a cache, which a restart may fill afresh.
            if (config.participation() != RaftConfig.Participation.OBSERVER) {
                log.noteCommitted(highWatermark);
            }
            feed.committedUpTo(highWatermark);
        }

        @Override
        public void caughtUp(long highWatermark) {
            state.onCaughtUp(highWatermark);
        }

        @Override
        public void snapshotInstalled(LogPosition snapshot) {
            feed.restartFrom(snapshot);
        }

        @Override
        public void fatal(String message) {
            onFatal.accept(new NodeFailure(message));
        }
    }

    private final class StatePort implements RaftPort {
        private final AppendQueue appends = new AppendQueue(RaftLoop.this::submit);

        @Override
        public void append(int epoch, List<RecordBatch> batches) {
            appends.add(epoch, batches);
        }

        @Override
        public void confirmLeadership(int epoch, Runnable whenConfirmed) {
            Raft.Confirmation confirmation = stillLeader -> {
                if (stillLeader) {
                    whenConfirmed.run();
                } else if (leading && status.leadership().epoch() == epoch) {
                    // The round timed out. A read ends only with a confirmation or with the epoch.
                    confirmLeadership(epoch, whenConfirmed);
                }
            };
            submit((unused, nowMs) -> raft.confirmLeadership(epoch, confirmation, nowMs));
        }

        @Override
        public void consumed(int bytes) {
            snapshotter.replayed(bytes);
            if (feed.consumed(bytes)) {
                submit((unused, nowMs) -> feed.feed());
            }
        }

        @Override
        public void offerForSnapshot(Committed committed) {
            snapshotter.offer(committed);
        }
    }
}
