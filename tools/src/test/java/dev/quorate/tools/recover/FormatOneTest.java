package dev.quorate.tools.recover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.Disk;
import dev.quorate.storage.LogOptions;
import dev.quorate.storage.StorageDirectory;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What commit 65eb169 stored. A lone voter set {@code log.retention.ms} to 1000, wrote a snapshot, restarted, and set it
 * to 987654321. The static one was then backed up and stopped, and the dynamic one was killed. The third directory was
 * restored from that backup and never started.
 */
class FormatOneTest {
    private Path root;

    @BeforeEach
    void copyFixtures(@TempDir Path temporary) throws IOException, URISyntaxException {
        root = temporary.resolve("format-1");
        Path fixtures = Path.of(FormatOneTest.class.getResource("/format-1").toURI());
        try (Stream<Path> files = Files.walk(fixtures)) {
            for (Path file : files.toList()) {
                Files.copy(file, root.resolve(fixtures.relativize(file).toString()));
            }
        }
    }

    private static StorageDirectory open(Path directory) {
        return StorageDirectory.open(Disk.real(), directory, 1, LogOptions.DEFAULTS, new SplittableRandom(1));
    }

    private static void assertHoldsTheLastWrite(Path path) {
        List<Object> records = new ArrayList<>();
        Site.stateOf(path).image().forEachRecord(records::add);
        assertThat(records)
                .anyMatch(record -> record instanceof ConfigRecord config
                        && config.name().equals("log.retention.ms")
                        && "987654321".equals(config.value()));
    }

    @ParameterizedTest
    @CsvSource({"static, 24, 2, 17, 1", "dynamic, 25, 2, 19, 1", "restored, 1000000024, 100002, 1000000024, -1"})
    void aDirectoryOpensWhole(String name, long endOffset, int epoch, long snapshot, int leader) {
        Path path = root.resolve(name);
        for (int start = 0; start < 2; start++) {
            assertThat(Site.succeeds("storage", "verify", path).out()).contains("No damage found");
            try (StorageDirectory directory = open(path)) {
                assertThat(directory.store().repairReason()).isNull();
                assertThat(directory.store().election())
                        .extracting(ElectionState::epoch, ElectionState::leaderId)
                        .containsExactly(epoch, leader);
                assertThat(directory.store().history().settled()).isTrue();
                assertThat(directory.log().endOfEpoch(epoch)).isEqualTo(new LogPosition(endOffset, epoch));
                assertThat(directory.log().newestSnapshot().endOffset()).isEqualTo(snapshot);
                assertThat(directory.log().membershipRecords().stream()
                                .anyMatch(logged -> logged.record() instanceof ControlRecord.Voters))
                        .isEqualTo(name.equals("dynamic"));
            }
            assertHoldsTheLastWrite(path);
        }
    }

    @Test
    void itsMarkStillShowsALostLogAndHowFarThatWent() throws IOException {
        Files.delete(root.resolve("static/__cluster_metadata-0/00000000000000000000.log"));
        try (StorageDirectory directory = open(root.resolve("static"))) {
            assertThat(directory.store().repairCeiling()).isEqualTo(new LogPosition(24, 2));
        }
    }

    @Test
    void aBackupRestoresWhole() throws IOException {
        Site site = new Site(root);
        Site.succeeds(
                "restore", root.resolve("metadata.backup"), "-c", site.settings(1), "--yes", "--accept-message-loss");
        assertHoldsTheLastWrite(site.directory(1));
    }
}
