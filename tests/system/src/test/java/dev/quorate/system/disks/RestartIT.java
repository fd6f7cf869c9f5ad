package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.WriteLoad;
import dev.quorate.storage.Disk;
import dev.quorate.storage.ReadOnlyDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What operators and their automation do to a directory between two runs. */
@Tag("long")
class RestartIT {
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void everyVoterMayLoseQuorumStateAtOnce(int voters) throws IOException {
        try (Cluster cluster =
                Cluster.builder().controllers(voters, Kind.QUORATE).start()) {
            WriteLoad writes = Checks.write(cluster);
            cluster.controllers().forEach(Checks::awaitSound);
            cluster.killAll();
            for (ClusterNode node : cluster.controllers()) {
                Files.delete(node.metadataDirectory().resolve("quorum-state"));
            }
            cluster.start().awaitReady();
            writes.assertNothingLost();
        }
    }

    @Test
    void aVoterKeepsWhatItSawCommitFromALeaderThatWasPutBackFromAnOldCopy(@TempDir Path copy) throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).start()) {
            Checks.write(cluster);
            cluster.controllers().forEach(Checks::awaitSound);
            ClusterNode good = cluster.node(1);
            ClusterNode putBack = cluster.node(2);
            ClusterNode lagging = cluster.node(3);
            lagging.stop();
            putBack.stop();
            copyFiles(putBack.metadataDirectory(), copy);
            putBack.start();
            Checks.write(cluster);
            good.stop();
            putBack.stop();
            copyFiles(copy, putBack.metadataDirectory());
            byte[] log = Files.readAllBytes(Harm.newest(good, ".log"));

            List.of(putBack, lagging).forEach(ClusterNode::start);
            // An epoch that the good copy has never seen, whatever elections it has been through.
            int epoch = epochOf(good);
            while (epochOf(cluster.awaitLeader()) <= epoch) {
                ClusterNode leader = cluster.awaitLeader();
                leader.stop();
                leader.start();
            }
            Checks.write(cluster);
            assertThat(good.start().awaitExit()).isNotZero();
            assertThat(good.log()).contains("was committed");
            assertThat(Harm.newest(good, ".log")).hasBinaryContent(log);
        }
    }

    private static int epochOf(ClusterNode node) {
        try (ReadOnlyDirectory directory = ReadOnlyDirectory.open(Disk.real(), node.dataDirectory())) {
            return directory.election().epoch();
        }
    }

    private static void copyFiles(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.list(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }
}
