package dev.quorate.node.replica.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.loop.ManualTime;
import dev.quorate.node.role.Platform;
import dev.quorate.storage.BatchBuilder;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.LogOptions;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.StorageDirectory;
import dev.quorate.storage.SyncJob;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurableMarkSyncerTest {
    private final ManualTime time = new ManualTime();
    private final ManualTime markWorker = new ManualTime();
    private StorageDirectory directory;
    private DurableMarkSyncer syncer;

    @BeforeEach
    void open(@TempDir Path root) {
        var random = new SplittableRandom(1);
        new DirectoryFormatter(Disk.real(), root, new MetaProperties("cluster", 1, new UUID(1, 1))).formatPlain();
        directory = StorageDirectory.open(Disk.real(), root, 1, LogOptions.DEFAULTS, random);
        var platform = new Platform(time, time, time, time, markWorker, time, time, Disk.real(), null, random);
        Consumer<RaftInput> apply = input -> input.applyTo(null, time.monotonicMs());
        syncer = new DurableMarkSyncer(directory, platform, apply, apply);
    }

    @AfterEach
    void close() {
        directory.close();
    }

    private void writeAndWait(long ms) {
        var builder = new BatchBuilder();
        builder.add(1).put((byte) 1);
        directory.log().appendAsLeader(0, builder.build(0, 0, 0).bytes());
        SyncJob job = directory.log().startSync();
        job.run();
        directory.log().finishSync(job);
        syncer.poll(time.monotonicMs());
        time.advance(ms);
    }

    private boolean finishSyncIfAny() {
        boolean syncing = syncer.isSyncing();
        markWorker.settle();
        time.settle();
        return syncing;
    }

    @Test
    void anIdleLogHasItsMarkSyncedOnce() {
        writeAndWait(4);
        assertThat(finishSyncIfAny()).isTrue();
        syncer.poll(time.monotonicMs());
        time.advance(1000);
        assertThat(finishSyncIfAny()).isFalse();
    }

    @Test
    void aBusyLogHasItSyncedWithinEveryTwentyMillisecondsButNotForEachWrite() {
        long lastMs = 0;
        while (time.monotonicMs() < 100) {
            writeAndWait(1);
            if (finishSyncIfAny()) {
                assertThat(time.monotonicMs() - lastMs).isGreaterThan(10);
                lastMs = time.monotonicMs();
            }
            assertThat(time.monotonicMs() - lastMs).isLessThan(20);
        }
    }

    @Test
    void writesGoOnBesideASlowSyncAndGetOneOfTheirOwn() {
        writeAndWait(4);
        writeAndWait(50);
        assertThat(finishSyncIfAny()).isTrue();
        assertThat(directory.needsMarkSync()).isTrue();
        time.advance(4);
        assertThat(finishSyncIfAny()).isTrue();
        assertThat(directory.needsMarkSync()).isFalse();
    }
}
