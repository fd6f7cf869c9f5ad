package dev.quorate.system.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.Kind;
import dev.quorate.node.replica.LogReplay;
import dev.quorate.node.settings.HostPort;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.SnapshotReader;
import dev.quorate.tools.client.Bootstrap;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.source.QuorumLog;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The tools' reader of a live log. */
@Tag("long")
class QuorumLogIT {
    private LogReplay replay;

    @Test
    void startsFromASnapshotAndMissesNothingAcrossAFailover() {
        try (Cluster cluster = Cluster.builder()
                        .controllers(3, Kind.QUORATE)
                        .set("metadata.log.max.record.bytes.between.snapshots", 1000)
                        .start();
                ClusterClient client = connect(cluster)) {
            cluster.standInBrokers(1);
            createTopics(cluster, 0, 20);
            Await.that("a snapshot to be offered")
                    .until(() -> opensWithASnapshot(new QuorumLog(client, LogPosition.ZERO)));

            var log = new QuorumLog(
                    client, new LogPosition(replay.endOffset(), replay.visible().epoch()));
            follow(log, 20);
            cluster.awaitLeader().kill();
            createTopics(cluster, 20, 40);
            follow(log, 40);
        }
    }

    private boolean opensWithASnapshot(QuorumLog log) {
        if (log.next(0) instanceof QuorumLog.Step.Restart restart) {
            try (SnapshotReader snapshot = restart.snapshot()) {
                replay = new LogReplay(LogReplay.load(snapshot));
            }
        }
        return replay != null;
    }

    private void follow(QuorumLog log, int topics) {
        Await.that(topics + " topics").until(() -> {
            for (RecordBatch batch : ((QuorumLog.Step.Batches) log.next(100)).batches()) {
                assertThat(batch.baseOffset()).isEqualTo(replay.endOffset());
                replay.apply(batch);
            }
            return replay.visible().image().topics().count() == topics;
        });
    }

    private static void createTopics(Cluster cluster, int from, int to) {
        for (int i = from; i < to; i++) {
            cluster.client().createTopic("topic-" + i, 1, 1);
        }
    }

    private static ClusterClient connect(Cluster cluster) {
        List<HostPort> addresses = Arrays.stream(cluster.bootstrapControllers().split(",", -1))
                .map(address -> HostPort.parse(address, "test"))
                .toList();
        return new ClusterClient(new Bootstrap(Bootstrap.Kind.CONTROLLERS, addresses), Map.of());
    }
}
