package dev.quorate.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.raft.LogPosition;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VoterSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the real file system. */
class StorageDirectoryTest {
    private Path root;
    private TestLog node;

    @BeforeEach
    void createNode(@TempDir Path temporary) {
        root = temporary.resolve("a b/data");
        node = new TestLog(Disk.real(), root, TestLog.SMALL);
    }

    @Test
    void aDirectoryThatIsNotOursIsRefusedUnchanged() throws IOException {
        assertThatThrownBy(node::open).hasMessageContainingAll(root.toString(), "not formatted", "storage format");
        assertThat(root).doesNotExist();

        Files.createDirectories(root);
        Files.writeString(root.resolve("meta.properties"), "version=1\ncluster.id=c\nnode.id=9\n");
        assertThatThrownBy(node::open).hasMessageContainingAll(root.toString(), "node 9", "node.id is 1");
        Files.writeString(root.resolve("meta.properties"), "version=1\ncluster.id=c\nnode.id=x\\ny\n");
        assertThatThrownBy(node::open)
                .hasMessageContaining("meta.properties")
                .message()
                .hasLineCount(1);
        assertThat(root.toFile().list()).containsExactly("meta.properties");
    }

    @Test
    void onlyOneProcessUsesADirectoryButToolsMayReadIt() {
        node.format(VoterSet.EMPTY).open().lead(1).commit(10).snapshot();
        assertThatThrownBy(() -> new TestLog(Disk.real(), root, TestLog.SMALL).open())
                .hasMessageContaining("another process");
        node.commit(1);
        try (ReadOnlyDirectory readOnly = ReadOnlyDirectory.open(Disk.real(), node.layout.folder)) {
            assertThat(readOnly.meta()).isEqualTo(TestLog.META);
            assertThat(readOnly.end()).isEqualTo(node.end());
            assertThat(readOnly.snapshots()).extracting(Snapshot::id).containsExactly(new LogPosition(21, 1));
            assertThat(readOnly.batches(21, 23, 1000))
                    .singleElement()
                    .extracting(RecordBatch::bytes)
                    .isEqualTo(node.log.read(21, 1000));
        }
        assertThat(node.close().open().readAll()).hasSize(12);
        node.close();
    }

    @Test
    void nothingExistsInsideAPlainFile() {
        node.format(VoterSet.EMPTY);
        assertThat(node.disk.exists(node.layout.metaProperties().resolve("child")))
                .isFalse();
    }

    @Test
    void everythingIsForTheOwnerAlone() throws IOException {
        node.format(TestLog.voters(1)).open().lead(1).commit(10).snapshot();
        node.close();
        try (Stream<Path> paths = Files.walk(root.getParent())) {
            for (Path path : paths.toList()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                        .as("%s", path)
                        .endsWith("------");
            }
        }
    }

    @Test
    void foreignFilesAreLeftAloneAndLeftoversRemoved() throws IOException {
        Files.createDirectories(root.resolve("lost+found"));
        node.format(TestLog.voters(1));
        List<Path> foreign = Stream.of("notes.part", "old.log", "x.index", "99999999999999999999.log")
                .map(node.layout.folder::resolve)
                .toList();
        Path leftover = Layout.withSuffix(node.layout.snapshot(new LogPosition(5, 1)), ".part");
        for (Path file : foreign) {
            Files.writeString(file, "theirs");
        }
        Files.writeString(leftover, "ours");
        node.open().close();
        assertThat(foreign).allSatisfy(file -> assertThat(file).hasContent("theirs"));
        assertThat(leftover).doesNotExist();
    }

    @Test
    void aZooKeeperModeDirectoryGetsADirectoryIdOnce() throws IOException {
        Files.createDirectories(root);
        Files.writeString(
                root.resolve("meta.properties"), "#comment\r\nversion=0\r\nbroker.id=1 \r\ncluster.id=old\r\n");
        MetaProperties meta = node.open().close().directory.meta();
        assertThat(meta.clusterId()).isEqualTo("old");
        assertThat(meta.directoryId()).isNotEqualTo(ReplicaKey.NO_DIRECTORY);
        assertThat(MetaProperties.read(node.disk, root)).isEqualTo(meta);
    }

    @Test
    void aClusterIdIsOpaqueText() {
        MetaProperties odd = new MetaProperties("-a b=\\é\nnode.id=7#", 1, new UUID(1, 1));
        new DirectoryFormatter(node.disk, root, odd).formatPlain();
        assertThat(MetaProperties.read(node.disk, root)).isEqualTo(odd);
    }

    @Test
    void formattingNeverHarmsALog() throws IOException {
        node.format(VoterSet.EMPTY).open().lead(1).commit(1).close();
        assertThatThrownBy(() -> node.format(VoterSet.EMPTY)).hasMessageContaining("already formatted");
        Files.delete(node.layout.metaProperties());
        assertThatThrownBy(() -> node.format(VoterSet.EMPTY)).hasMessageContaining("holds a metadata log");
        assertThat(node.layout.quorumState()).exists();
    }

    @Test
    void aStartOnAFullDiskSaysSoAndSucceedsOnceThereIsRoom() {
        SimulatedDisk disk = new SimulatedDisk(1);
        TestLog simulated = TestLog.on(disk, TestLog.SMALL).lead(1).commit(3).close();
        disk.fillLeaving(100);
        assertThatThrownBy(simulated::open).hasMessage("/data: the disk is full; free some space on it");
        assertThat(disk.openFiles()).isZero();
        disk.makeRoom();
        assertThat(simulated.open().readAll()).hasSize(4);
    }
}
