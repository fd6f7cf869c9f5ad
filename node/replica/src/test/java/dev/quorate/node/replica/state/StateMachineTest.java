package dev.quorate.node.replica.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordEncoder;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.Origin;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.LatencyHistogram;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.HeapRule;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Replica;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.BatchBuilder;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.LogOptions;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.RecordCursor;
import dev.quorate.storage.SnapshotReader;
import dev.quorate.storage.SnapshotWriter;
import dev.quorate.storage.StorageDirectory;
import dev.quorate.storage.Uuids;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The state loop against a scripted Raft loop, with every task run by hand. */
class StateMachineTest {
    private static final int SMALL_BATCH_BYTES = 200;
    private static final List<MetadataRecord> BOOTSTRAP =
            List.of(new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, MetadataVersion.LATEST.level()));

    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private final Deque<RecordBatch> appended = new ArrayDeque<>();
    private final Deque<Runnable> probes = new ArrayDeque<>();
    private final List<String> outcomes = new ArrayList<>();
    private final StateMachine state = new StateMachine(
            new ManualLoop(),
            Clock.SYSTEM,
            new ScriptedRaft(),
            new LatencyHistogram(),
            SMALL_BATCH_BYTES,
            new HeapRule(20 * HeapRule.MIB));
    private long answerBytes;
    private long endOffset;
    private int epoch = 1;
    private int stepsOfferedToCaller;

    @Test
    void aWriteIsInvisibleAndUnansweredUntilItCommits() {
        lead();

        write("a", topics("a"));
        assertThat(outcomes).isEmpty();
        assertThat(visibleTopics()).isZero();

        commitAppended(1);
        assertThat(outcomes).containsExactly("a saw 0");
        assertThat(visibleTopics()).isOne();
    }

    @Test
    void aCommitOfAnotherDecisionsBatchStopsTheNode() {
        lead();
        write("dropped", topics("a"));
        write("kept", topics("b"));
        appended.remove();

        assertStops(() -> commitAppended(1), "the oldest decision's");
    }

    @Test
    void aCommitOfADecisionsBatchesOutOfOrderStopsTheNode() {
        lead();
        write("large", manyTopics());
        appended.add(appended.remove());

        assertStops(() -> commitAppended(appended.size()), "in order");
    }

    @Test
    void aCommitOfAnotherEpochStopsTheNode() {
        lead();
        write("a", topics("a"));
        epoch++;

        assertStops(() -> commitAppended(1), "its own epoch");
    }

    @Test
    void aCommitThatWasNeverProposedStopsTheNode() {
        lead();

        assertStops(() -> commit(topics("a")), "was proposed");
    }

    @Test
    void aCommitThatSkipsAnOffsetStopsTheNode() {
        lead();
        write("large", manyTopics());
        commitAppended(1);
        endOffset++;

        assertStops(() -> commitAppended(1), "without a gap");
    }

    private void assertStops(Runnable commit, String rule) {
        assertThatThrownBy(commit::run)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining(rule);
        assertThat(outcomes).isEmpty();
        assertThat(visibleTopics()).isZero();
    }

    @Test
    void aDecisionSeesTheUncommittedOnesBeforeIt() {
        lead();

        write("a", topics("a"));
        write("b", topics("b"));
        commitAppended(2);

        assertThat(outcomes).containsExactly("a saw 0", "b saw 1");
    }

    @Test
    void aReadWaitsBothForWhatItSawAndForProofOfLeadership() {
        lead();
        write("a", topics("a"));
        write("read", List.of());

        confirmProbes();
        assertThat(outcomes).isEmpty();

        commitAppended(1);
        assertThat(outcomes).containsExactlyInAnyOrder("a saw 0", "read saw 1");
    }

    @Test
    void onlyALaterWriteStandsInForTheProbe() {
        lead();
        write("earlier", topics("a"));
        write("read", List.of());
        write("later", topics("b"));

        commitAppended(1);
        assertThat(outcomes).containsExactly("earlier saw 0");

        commitAppended(1);
        assertThat(outcomes).contains("read saw 1");
    }

    @Test
    void aProbeOfAnEndedEpochConfirmsNothingInTheNext() {
        lead();
        write("old", List.of());
        Runnable lateProof = probes.remove();
        state.onDeposed();
        state.onElected(++epoch, endOffset);
        write("new", List.of());

        lateProof.run();
        settle();

        assertThat(outcomes).containsExactly("old failed with NOT_CONTROLLER");
    }

    @Test
    void losingLeadershipDropsTheHeadButKeepsWhatCommitted() {
        lead();
        write("lost", topics("a"));
        appended.clear();

        state.onDeposed();
        commit(topics("b"));

        assertThat(outcomes).containsExactly("lost failed with NOT_CONTROLLER");
        assertThat(image().topics().byName("a")).isNull();
        assertThat(image().topics().byName("b")).isNotNull();
    }

    @Test
    void aLargeChangeIsATransactionThatTheNextLeaderAborts() {
        lead();
        write("large", manyTopics());
        assertThat(appended).hasSizeGreaterThan(3);
        commitAppended(2);
        appended.clear();

        state.onDeposed();
        state.onElected(++epoch, endOffset);
        write("next", topics("z"));
        assertThat(visibleTopics()).isZero();
        commitAppended(appended.size());

        assertThat(outcomes).containsExactly("large failed with NOT_CONTROLLER", "next saw 0");
        assertThat(visibleTopics()).isOne();
    }

    @Test
    void aChangeThatCommitsAcrossALossOfLeadershipIsReplayedWhole() {
        lead();
        write("large", manyTopics());
        commitAppended(2);

        state.onDeposed();
        commitAppended(appended.size());

        assertThat(visibleTopics()).isEqualTo(manyTopics().size());
    }

    @Test
    void aRecordThatCannotBeReplayedNeverEntersTheLog() {
        lead();

        write("bad", List.of(new RemoveTopicRecord(new UUID(7, 7))));

        assertThat(appended).isEmpty();
        assertThat(outcomes).containsExactly("bad failed with UNKNOWN_SERVER_ERROR");
    }

    @Test
    void aNewLeaderDecidesNothingBeforeItHasReplayedItsPredecessors() {
        commit(BOOTSTRAP);
        state.onElected(epoch, endOffset + 1);
        write("early", topics("b"));
        assertThat(appended).isEmpty();

        commit(topics("a"));
        commitAppended(1);

        assertThat(outcomes).containsExactly("early saw 1");
    }

    @Test
    void nothingIsPublishedBeforeTheNodeHasCaughtUp() {
        commit(BOOTSTRAP);
        CompletableFuture<Committed> loaded = state.reach(0);
        state.onCaughtUp(endOffset + 1);
        settle();
        assertThat(state.committed()).isNull();
        assertThat(loaded).isNotDone();

        commit(topics("a"));

        assertThat(loaded).isCompletedWithValue(state.committed());
    }

    @Test
    void proposalsWaitWhileTooMuchIsUncommitted() {
        lead();
        String value = "x".repeat(32_000);
        int writes = (int) (2 * PendingDecisions.MAX_UNCOMMITTED_BYTES / value.length());
        for (int i = 0; i < writes; i++) {
            write("w", List.of(new ConfigRecord(ConfigRecord.TOPIC, "t", "k", value)));
        }
        assertThat(appended).hasSizeLessThanOrEqualTo(writes / 2 + 1);

        commitAppended(writes);

        assertThat(outcomes).hasSize(writes).containsOnly("w saw 0");
    }

    @Test
    void nothingIsPublishedPastARecordThatCannotBeReplayed() {
        commit(BOOTSTRAP);
        state.onCaughtUp(endOffset);
        assertThatThrownBy(() -> commit(List.of(new RemoveTopicRecord(new UUID(7, 7)))))
                .isInstanceOf(UnusableRecordException.class);

        commit(topics("a"));

        assertThat(visibleTopics()).isZero();
    }

    @Test
    void theRaftLoopTakesSmallCommitsButNeitherATakeOverNorALargeAnswer() {
        answerBytes = PendingDecisions.SMALL_ANSWER_BYTES + 1;
        commit(BOOTSTRAP);
        state.onElected(epoch, endOffset + 1);
        write("read", List.of());
        stepsOfferedToCaller = 0;

        commit(topics("a"));
        confirmProbes();
        assertThat(outcomes).containsExactly("read saw 1");
        assertThat(stepsOfferedToCaller).isZero();

        write("b", topics("b"));
        commitAppended(1);
        assertThat(stepsOfferedToCaller).isOne();
    }

    @Test
    void theRaftLoopSendsASmallAnswerItself() {
        lead();
        answerBytes = PendingDecisions.SMALL_ANSWER_BYTES;
        write("read", List.of());
        stepsOfferedToCaller = 0;

        confirmProbes();

        assertThat(outcomes).containsExactly("read saw 0");
        assertThat(stepsOfferedToCaller).isOne();
    }

    @Test
    void largeAnswersThatAwaitConfirmationHoldBackFurtherDecisions() {
        lead();
        answerBytes = PendingDecisions.MAX_UNCOMMITTED_BYTES;

        write("first", List.of());
        write("second", List.of());
        assertThat(probes).hasSize(1);

        probes.remove().run();
        settle();
        confirmProbes();
        assertThat(outcomes).containsExactly("first saw 0", "second saw 0");
    }

    @Test
    void aRequestCannotStandForRecordsWithoutEnd() {
        var record = new ConfigRecord(ConfigRecord.BROKER, "0".repeat(32_000), "k", "v");
        var gigabytes = Decision.of(Collections.nCopies(200_000, record), "");
        var origin = new Origin("User:alice", "127.0.0.1", (short) 44);

        assertThatThrownBy(() -> new BatchEncoder(1 << 20).encode(gigabytes, MetadataVersion.LATEST, origin, 0))
                .isInstanceOf(PolicyViolationException.class);
    }

    @Test
    void aLongJobKeepsFewStepsInFlightAndLetsOtherWritesIn() {
        lead();
        job("job", 5, true);
        settle();
        // The first step and two more.
        assertThat(appended).hasSize(3);

        write("write", topics("a"));
        commitAppended(5);
        assertThat(outcomes).containsExactly("write saw 3");

        commitAppended(1);
        assertThat(outcomes).containsExactly("write saw 3", "job");
        assertThat(visibleTopics()).isEqualTo(6);
    }

    @Test
    void ordinaryJobsRunOneAtATimeAfterUrgentOnes() {
        lead();
        job("long", 6, false);
        job("short", 3, false);
        job("urgent", 8, true);
        settle();

        commitAppended(6 + 3 + 8);

        assertThat(outcomes).containsExactly("urgent", "long", "short");
    }

    @Test
    void aJobEndsWithTheLeadership() {
        lead();
        job("job", 5, true);
        settle();

        state.onDeposed();
        settle();

        assertThat(outcomes).containsExactly("job abandoned", "job failed with NOT_CONTROLLER");
        assertThat(appended).hasSize(3);
    }

    @Test
    void aSnapshotThatFitsBesideTheOldImageLoadsBehindIt(@TempDir Path directory) {
        lead();
        state.onDeposed();
        List<String> heard = listen();

        loadSnapshot(directory, 1000);

        assertThat(heard).containsExactly("image at 1000");
    }

    @Test
    void aLargeImageIsDroppedForASnapshotAndNothingOlderTakesItsPlace(@TempDir Path directory) {
        lead();
        state.onDeposed();
        for (int i = 0; i < 200; i++) {
            commit(List.of(new ConfigRecord(ConfigRecord.BROKER, "", "key" + i, "x".repeat(30_000))));
        }
        commit(List.of(new UserScramCredentialRecord("alice", (byte) 1, new byte[1], new byte[1], new byte[1], 4096)));
        List<String> heard = listen();

        // Only a repair brings a snapshot that is older than what the node has shown.
        long shown = endOffset;
        loadSnapshot(directory, shown - 1);
        assertThat(state.committed()).isNull();
        assertThat(state.credentials().scram().all()).hasSize(1);

        commit(topics("a"));
        assertThat(heard).containsExactly("unloaded", "image at " + shown);
    }

    private List<String> listen() {
        List<String> heard = new ArrayList<>();
        state.addListener(new Replica.Listener() {
            @Override
            public void onCommitted(Committed committed, boolean skippedHistory) {
                heard.add("image at " + committed.endOffset());
            }

            @Override
            public void onUnloaded(Committed remains) {
                heard.add("unloaded");
            }
        });
        return heard;
    }

    private void loadSnapshot(Path directory, long offset) {
        var random = new SplittableRandom(1);
        new DirectoryFormatter(Disk.real(), directory, new MetaProperties("test", 1, Uuids.random(random)))
                .formatPlain();
        var id = new LogPosition(offset, epoch);
        try (StorageDirectory storage = StorageDirectory.open(Disk.real(), directory, 1, LogOptions.DEFAULTS, random);
                SnapshotWriter writer = storage.log().createSnapshot(id, new Membership(0, VoterSet.EMPTY), 0)) {
            new RecordEncoder().write(BOOTSTRAP.get(0), MetadataVersion.LATEST, writer::add);
            writer.finish();
        }
        String file = String.format("__cluster_metadata-0/%020d-%010d.checkpoint", offset, epoch);
        state.onSnapshot(SnapshotReader.open(Disk.real(), directory.resolve(file)));
        endOffset = offset;
        settle();
    }

    /** Proposes work that creates one topic in each step. */
    private void job(String name, int steps, boolean urgent) {
        class Job implements Proposal<String>, Decision.Rest<String> {
            private int taken;

            @Override
            public Decision<String> decide(Head head) {
                List<TopicRecord> records = topics(name + taken);
                return ++taken < steps ? Decision.unfinished(records, this) : Decision.inSteps(records, name);
            }

            @Override
            public boolean isUrgent() {
                return urgent;
            }

            @Override
            public void abandon() {
                outcomes.add(name + " abandoned");
            }

            @Override
            public void complete(String reply, long offset) {
                outcomes.add(reply);
            }

            @Override
            public void fail(Errors error, String message) {
                outcomes.add(name + " failed with " + error);
            }
        }
        state.propose(new Job());
    }

    private void lead() {
        commit(BOOTSTRAP);
        state.onCaughtUp(endOffset);
        state.onElected(epoch, endOffset);
        settle();
    }

    private void write(String name, List<? extends MetadataRecord> records) {
        state.propose(new Proposal<String>() {
            @Override
            public Decision<String> decide(Head head) {
                return Decision.of(
                        records, name + " saw " + head.image().topics().count());
            }

            @Override
            public long weigh(String reply) {
                return answerBytes;
            }

            @Override
            public void complete(String reply, long offset) {
                outcomes.add(reply);
            }

            @Override
            public void fail(Errors error, String message) {
                outcomes.add(name + " failed with " + error);
            }
        });
        settle();
    }

    /** Commits records that another leader appended. */
    private void commit(List<? extends MetadataRecord> records) {
        new BatchEncoder(SMALL_BATCH_BYTES)
                .encode(Decision.of(records, ""), MetadataVersion.LATEST, null, 0)
                .forEach(this::commit);
    }

    private void commitAppended(int batches) {
        for (int i = 0; i < batches; i++) {
            commit(appended.remove());
        }
    }

    private void commit(RecordBatch unstamped) {
        var builder = new BatchBuilder();
        for (RecordCursor records = unstamped.records(); records.next(); ) {
            builder.add(records.value().remaining()).put(records.value());
        }
        RecordBatch batch = builder.build(endOffset, epoch, unstamped.timestampMs());
        endOffset = batch.endOffset();
        state.onCommitted(List.of(batch), batch.sizeInBytes());
        settle();
    }

    private void confirmProbes() {
        probes.forEach(Runnable::run);
        settle();
    }

    private void settle() {
        while (!tasks.isEmpty()) {
            tasks.remove().run();
        }
    }

    private MetadataImage image() {
        return state.committed().image();
    }

    private int visibleTopics() {
        return image().topics().count();
    }

    private static List<TopicRecord> manyTopics() {
        return topics("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l");
    }

    private static List<TopicRecord> topics(String... names) {
        return Arrays.stream(names)
                .map(name -> new TopicRecord(name, new UUID(1, name.hashCode())))
                .toList();
    }

    private final class ManualLoop implements Loop {
        @Override
        public void execute(Runnable task) {
            tasks.add(task);
        }

        @Override
        public void executeHereIfIdle(Runnable task) {
            stepsOfferedToCaller++;
            execute(task);
        }

        @Override
        public Timer schedule(long delayMs, Runnable task) {
            throw new UnsupportedOperationException("The state machine keeps no timers");
        }
    }

    private final class ScriptedRaft implements RaftPort {
        @Override
        public void append(int inEpoch, List<RecordBatch> batches) {
            appended.addAll(batches);
        }

        @Override
        public void confirmLeadership(int inEpoch, Runnable whenConfirmed) {
            probes.add(whenConfirmed);
        }

        @Override
        public void consumed(int bytes) {}

        @Override
        public void offerForSnapshot(Committed committed) {}
    }
}
