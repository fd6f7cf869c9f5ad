package dev.quorate.tools.recover;

import static dev.quorate.tools.recover.Site.quorate;
import static dev.quorate.tools.recover.Site.refusal;
import static dev.quorate.tools.recover.Site.stateOf;
import static dev.quorate.tools.recover.Site.succeeds;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.RaftStore.RepairCause;
import dev.quorate.storage.StorageDirectory;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.backup.Backup;
import dev.quorate.tools.backup.BackupFile;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    private Site site;
    private Path node;
    private Path file;

    @BeforeEach
    void writeLog(@TempDir Path root) {
        site = new Site(root);
        node = site.node(1, Site.HISTORY.size());
        file = site.file("backup");
    }

    private List<String> topicsAt(Object moment) {
        succeeds("backup", "-d", node, "-o", file, "--overwrite", "--at", moment);
        return stateOf(file).image().topics().all().stream()
                .map(Topic::name)
                .sorted()
                .toList();
    }

    @Test
    void holdsTheStateBeforeAnOpenTransactionForItsOwnerAlone() throws IOException {
        assertThat(succeeds("backup", "-d", node, "-o", file, "--json").out())
                .contains("\"offset\":12", "\"topics\":2", "\"damage\":null");

        MetadataImage expected = MetadataImage.EMPTY.apply(
                Site.HISTORY.subList(0, 4).stream().flatMap(List::stream).toList());
        assertThat(stateOf(file)).isEqualTo(new Committed(expected, 13, 5, Site.START_MS + 240_000, 0));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void goesBackToAnOffsetOrATimeInWholeBatches() {
        assertThat(topicsAt(5)).isEmpty();
        assertThat(topicsAt(6)).containsExactly("orders");
        assertThat(topicsAt(Instant.ofEpochMilli(Site.START_MS + 239_999))).containsExactly("orders");
        assertThat(topicsAt("2023-11-15T00:17:20+02:00")).containsExactly("late", "orders");
        assertThat(topicsAt("90m")).containsExactly("late", "orders");
    }

    @Test
    void refusesAPointThatTheLogDoesNotHold() throws IOException {
        assertThat(refusal("backup", "-d", node, "-o", file, "--at", 13)).contains("ends at offset 12");
        assertThat(refusal("backup", "-d", node, "-o", file, "--at", 0)).contains("no metadata at that point");
        assertThat(quorate("backup", "-d", node, "-o", file, "--at", "noon").exitCode())
                .isEqualTo(ExitCode.USAGE);
        succeeds("storage", "recover", "-c", site.settings(1), "--accept-message-loss", "--yes");
        assertThat(refusal("backup", "-d", node, "-o", file, "--at", 6)).contains("reaches back only to");
        assertThat(file).doesNotExist();
    }

    @Test
    void keepsAnExistingFile() throws IOException {
        Files.writeString(file, "precious");
        assertThat(refusal("backup", "-d", node, "-o", file)).contains("--overwrite");
        assertThat(file).hasContent("precious");
    }

    @Test
    void neverWritesOverItsSourceOrAnotherNodesFiles() throws IOException {
        byte[] log = Files.readAllBytes(site.segment(1));
        Path link = Files.createSymbolicLink(site.file("link"), site.segment(1).getParent());
        Path nextSegment = site.segment(1).resolveSibling("00000000000000000013.log");
        site.node(2, 1);

        for (Path output :
                List.of(site.segment(1), link.resolve(site.segment(1).getFileName()), nextSegment, site.segment(2))) {
            assertThat(refusal("backup", "-d", node, "-o", output, "--overwrite"))
                    .contains("among the files of a metadata log");
        }
        for (Path output : List.of(node.resolve("meta.properties"), node.resolve(".lock"), site.settings(1))) {
            assertThat(refusal("backup", "-d", node, "-o", output, "--overwrite"))
                    .contains("is not a backup");
        }
        assertThat(site.segment(1)).hasBinaryContent(log);
        assertThat(nextSegment).doesNotExist();
        succeeds("backup", "-d", node, "-o", Files.createFile(file), "--overwrite");
    }

    @Test
    void anAbsurdNumberUnderARightChecksumIsNamed() throws IOException {
        MetadataImage image = stateOf(node).image();
        Map<String, Committed> absurd = Map.of(
                "end offset is " + Long.MAX_VALUE,
                new Committed(image, Long.MAX_VALUE, 5, 0, 0),
                "end offset is -7",
                new Committed(image, -7, 5, 0, 0),
                "epoch is -1",
                new Committed(image, 9, -1, 0, 0),
                "kraft.version is 9",
                new Committed(image, 9, 5, 0, 9),
                "too near its limit",
                new Committed(image, 9, Integer.MAX_VALUE, 0, 0),
                "next producer id is",
                new Committed(image.apply(new ProducerIdsRecord(1, 1, Long.MAX_VALUE)), 9, 5, 0, 0));
        Path settings = site.withStaticVoters(2).settings(2);
        absurd.forEach((complaint, state) -> {
            BackupFile.write(file, new Backup(Site.CLUSTER, -1, 0, null, state), Site.silent());
            assertThat(refusal("restore", file, "-c", settings, "--accept-message-loss", "--yes"))
                    .contains(complaint)
                    .doesNotContain("Exception");
        });
        assertThat(site.directory(2)).doesNotExist();
    }

    @Test
    void saysThatADirectoryIsDamagedAndRemembersIt() throws IOException {
        site.cutLog(1);
        assertThat(quorate("backup", "-d", node, "-o", file).exitCode()).isEqualTo(ExitCode.DEGRADED);
        assertThat(BackupFile.read(file, Site.silent()).damage()).contains("damaged at position");
    }

    @Test
    void everyReaderSaysThatADirectoryIsInRepair() {
        try (StorageDirectory directory = site.open(1)) {
            directory.store().beginRepair(RepairCause.DATA_LOSS, "a segment was lost");
        }
        for (Invocation reading : List.of(quorate("backup", "-d", node, "-o", file), quorate("history", "-d", node))) {
            assertThat(reading.exitCode()).isEqualTo(ExitCode.DEGRADED);
            assertThat(reading.err()).contains("in repair because a segment was lost");
        }
    }

    @Test
    void aCopyMadeInTextModeIsNamedAsSuch() throws IOException {
        succeeds("backup", "-d", node, "-o", file);
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("\n", "\r\n"), ISO_8859_1);

        assertThat(refusal("shell", "--backup", file, "ls")).contains("binary mode");
    }

    @Test
    void everyFlippedByteAndEveryCutIsNoticed() throws IOException {
        succeeds("backup", "-d", node, "-o", file);
        byte[] sound = Files.readAllBytes(file);
        for (int at = 0; at < sound.length; at++) {
            byte[] flipped = sound.clone();
            flipped[at] ^= 1;
            for (byte[] harmed : List.of(flipped, Arrays.copyOf(sound, at))) {
                Files.write(file, harmed);
                assertThatThrownBy(() -> stateOf(file))
                        .isInstanceOf(CommandException.class)
                        .hasMessageContaining(file.toString());
            }
        }
    }
}
