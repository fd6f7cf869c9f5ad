package dev.quorate.tools.source;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.Fetched;
import dev.quorate.storage.RecordBatch;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.client.Bootstrap;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.ClusterOptions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A live quorum, Quorate's or Kafka's, read as an anonymous observer. It shows only what has committed. */
public final class QuorumSource implements MetadataSource {
    /** An election may follow a snapshot's last record, and epochs in which no one won leave no records. */
    private static final int EPOCHS_TO_TRY = 8;

    /** No replica is ever here, so Quorate takes it as a request for its oldest snapshot. */
    private static final LogPosition BEFORE_ALL_EPOCHS = new LogPosition(1, 0);

    private final ClusterClient client;
    private final LeaderFetcher leader;

    /** Takes a client of controllers. Closing the source closes it. */
    public QuorumSource(ClusterClient client) {
        this.client = client;
        this.leader = new LeaderFetcher(client);
    }

    /** Learns every voter's address first: brokers do not serve the log, and a given controller may go away. */
    static QuorumSource connect(ClusterOptions cluster, Map<String, String> controllerSettings) {
        Set<HostPort> addresses = new LinkedHashSet<>();
        if (cluster.bootstrap().isControllers()) {
            addresses.addAll(cluster.bootstrap().addresses());
        }
        boolean throughBroker = !cluster.bootstrap().isControllers();
        try (var given =
                new ClusterClient(cluster.bootstrap(), throughBroker ? cluster.settings() : controllerSettings)) {
            for (var node : given.describeQuorum().nodes()) {
                node.listeners().forEach(listener -> addresses.add(new HostPort(listener.host(), listener.port())));
            }
        }
        if (addresses.isEmpty()) {
            throw new CommandException("The broker names no controller's address. Use --bootstrap-controller.");
        }
        var client = new ClusterClient(
                new Bootstrap(Bootstrap.Kind.CONTROLLERS, List.copyOf(addresses)), controllerSettings);
        try {
            return new QuorumSource(client);
        } catch (RuntimeException e) {
            client.close();
            if (throughBroker && e instanceof CommandException) {
                throw new CommandException(
                        "The broker answered, but the log is read from the controllers. " + e.getMessage()
                                + " If they need other settings than the broker, give those with --controller-config.",
                        e);
            }
            throw e;
        }
    }

    @Override
    public String clusterId() {
        return leader.clusterId();
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public OptionalInt leaderIn(int epoch) {
        return epoch == leader.epoch() ? OptionalInt.of(leader.id()) : OptionalInt.empty();
    }

    /** A fetch from the start is offered the newest snapshot, however much log there is before it. */
    @Override
    public Timeline rewind(LogPoint point) {
        return leader.retry(() -> {
            RaftResponse.Fetch first = leader.fetch(LogPosition.ZERO, -1, 0);
            if (!(first.fetched() instanceof Fetched.Snapshot newest)) {
                return new Timeline(Committed.NOTHING, new QuorumLog(leader, LogPosition.ZERO));
            }
            Committed start = SnapshotDownload.load(leader, newest.id(), point);
            if (start == null && first.logStartOffset() == 0) {
                // Offset 0 is the first election, which changes no metadata.
                return new Timeline(Committed.NOTHING, new QuorumLog(leader, new LogPosition(1, leader.epoch())));
            }
            if (start == null) {
                start = oldestState(first.logStartOffset(), newest.id());
            }
            return start == null
                    ? null
                    : new Timeline(start, new QuorumLog(leader, new LogPosition(start.endOffset(), start.epoch())));
        });
    }

    /** Null if the snapshots or the leader changed meanwhile. */
    private @Nullable Committed oldestState(long logStart, LogPosition newest) {
        LogPosition oldest = leader.fetch(BEFORE_ALL_EPOCHS, -1, 0).fetched() instanceof Fetched.Snapshot offered
                ? offered.id()
                : newest;
        Committed start = oldest.equals(newest) && logStart < newest.endOffset() ? stateAtLogStart(logStart) : null;
        return start != null ? start : SnapshotDownload.load(leader, oldest, LogPoint.END);
    }

    /** Kafka's log starts where its oldest snapshot ends, and the first batch tells that snapshot's epoch. */
    private @Nullable Committed stateAtLogStart(long logStart) {
        var probe = new LogPosition(logStart + 1, leader.epoch());
        if (!(leader.fetch(probe, -1, 0).fetched() instanceof Fetched.Records records)) {
            return null;
        }
        List<RecordBatch> batches = RecordBatch.split(records.batches());
        int latest = batches.isEmpty() ? 0 : batches.get(0).epoch();
        Committed start = null;
        for (int epoch = latest; start == null && epoch > Math.max(0, latest - EPOCHS_TO_TRY); epoch--) {
            start = SnapshotDownload.load(leader, new LogPosition(logStart, epoch), LogPoint.END);
        }
        return start;
    }

    @Override
    public void close() {
        client.close();
    }
}
