package dev.quorate.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.CorruptDataException;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.ReplicaKey;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Any bytes give a result or a clean refusal. The build replays the seeds; {@code JAZZER_FUZZ=1} fuzzes one method.
 * Checksums are mended first, or the fuzzer would never get past them.
 */
class ParserFuzzTest {
    private static final LogPosition SNAPSHOT = new LogPosition(9, 1);
    private static final Membership DYNAMIC = new Membership(1, TestLog.voters(2));

    static Stream<byte[]> logs() {
        TestLog node = TestLog.on(new SimulatedDisk(0), LogOptions.DEFAULTS)
                .lead(1)
                .append(2)
                .lead(2);
        node.log.appendControl(
                2, 0, List.of(new ControlRecord.KRaftVersion(1), new ControlRecord.Voters(DYNAMIC.voters())));
        return damagedCopies(TestLog.bytes(node.append(1).log.read(0, 10_000)));
    }

    static Stream<byte[]> snapshots() {
        return damagedCopies(TestLog.snapshotFile(SNAPSHOT, DYNAMIC));
    }

    static Stream<byte[]> stateFiles() {
        ElectionState vote = new ElectionState(3, 1, new ReplicaKey(1, new UUID(1, 1)));
        return Stream.of(
                        QuorumStateFile.format(vote, DYNAMIC),
                        QuorumStateFile.format(vote, new Membership(0, DYNAMIC.voters())),
                        HistoryFile.format(new History(new UUID(1, 1), true)),
                        TestLog.META.format())
                .flatMap(ParserFuzzTest::damagedCopies);
    }

    private static Stream<byte[]> damagedCopies(byte[] sound) {
        Random random = new Random(sound.length);
        return Stream.concat(
                Stream.of(sound),
                Stream.generate(() -> {
                            byte[] copy = sound.clone();
                            copy[random.nextInt(copy.length)] = (byte) random.nextInt();
                            return copy;
                        })
                        .limit(12));
    }

    private static byte[] withMendedChecksums(byte[] input) {
        byte[] bytes = input.clone();
        for (int at = 0, size; bytes.length - at >= BatchFormat.HEADER_BYTES; at += size) {
            size = BatchFormat.size(bytes, at);
            if (size < 0 || size > bytes.length - at) {
                break;
            }
            ByteBuffer.wrap(bytes).putInt(at + BatchFormat.CHECKSUM, BatchFormat.checksum(bytes, at, size));
        }
        return bytes;
    }

    @MethodSource("logs")
    @FuzzTest(maxDuration = "20s")
    void fetchedBatches(byte[] input) {
        if (input == null) {
            return;
        }
        TestLog node = TestLog.on(new SimulatedDisk(0), LogOptions.DEFAULTS).enter(5);
        try {
            for (RecordBatch batch : node.log.appendAsFollower(5, ByteBuffer.wrap(withMendedChecksums(input)))) {
                for (RecordCursor records = batch.records(); records.next(); ) {
                    assertThat(records.value().remaining()).isBetween(1, batch.sizeInBytes());
                }
            }
        } catch (CorruptDataException refusal) {
            assertThat(refusal).message().hasLineCount(1);
        }
        LogPosition accepted = node.end();
        assertThat(node.close().open().end())
                .as("what was accepted is recovered")
                .isEqualTo(accepted);
    }

    @MethodSource("logs")
    @FuzzTest(maxDuration = "20s")
    void segments(byte[] input) {
        if (input == null) {
            return;
        }
        TestLog node =
                TestLog.on(new SimulatedDisk(0), LogOptions.DEFAULTS).enter(5).close();
        node.layout.replace(node.layout.segment(0), withMendedChecksums(input));
        node.disk.delete(node.layout.durableMark());
        try {
            boolean predicted = node.verify().needsRepair();
            assertThat(node.open().store().repairReason() != null).isEqualTo(predicted);
            assertThat(node.verify().damage()).isEmpty();
        } catch (StorageException refusal) {
            assertThat(refusal.kind()).isEqualTo(StorageException.Kind.REFUSED);
        }
    }

    @MethodSource("snapshots")
    @FuzzTest(maxDuration = "20s")
    void snapshots(byte[] input) {
        if (input == null) {
            return;
        }
        TestLog node = TestLog.on(new SimulatedDisk(0), LogOptions.DEFAULTS).enter(5);
        LogPosition expected = SNAPSHOT;
        try {
            node.install(SNAPSHOT, withMendedChecksums(input));
        } catch (CorruptDataException refusal) {
            expected = LogPosition.ZERO;
        }
        assertThat(node.close().open().end()).isEqualTo(expected);
    }

    @MethodSource("stateFiles")
    @FuzzTest(maxDuration = "20s")
    void stateFiles(byte[] input) {
        if (input == null) {
            return;
        }
        ElectionState election = QuorumStateFile.parse(input);
        if (election != null) {
            assertThat(QuorumStateFile.parse(QuorumStateFile.format(election, DYNAMIC)))
                    .isEqualTo(election);
        }
        History history = HistoryFile.parse(input);
        assertThat(history == null || Arrays.equals(HistoryFile.format(history), input))
                .isTrue();
        DurableMark.Reading mark = DurableMark.parse(input);
        assertThat(mark == null || (election == null && history == null))
                .as("no other file passes for a mark")
                .isTrue();
        try {
            MetaProperties meta = MetaProperties.parse(TestLog.ROOT, input);
            assertThat(MetaProperties.parse(TestLog.ROOT, meta.format())).isEqualTo(meta);
        } catch (StorageException refusal) {
            assertThat(refusal).message().hasLineCount(1);
        }
    }
}
