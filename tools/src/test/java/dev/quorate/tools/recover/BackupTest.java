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
import dev.quorate.node.replica.Committed;
import dev.quorate.storage.StorageDirectory;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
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
                .contains("\"offset\":10", "\"topics\":2", "\"damage\":null");

        MetadataImage expected = MetadataImage.EMPTY.apply(
                Site.HISTORY.subList(0, 4).stream().flatMap(List::stream).toList());
        assertThat(stateOf(file)).isEqualTo(new Committed(expected, 11, 5, Site.START_MS + 240_000, 0));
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
    void saysThatADirectoryIsDamagedAndRemembersIt() throws IOException {
        site.cutLog(1);
        assertThat(quorate("backup", "-d", node, "-o", file).exitCode()).isEqualTo(ExitCode.DEGRADED);
        assertThat(BackupFile.read(file, Site.silent()).damage()).contains("damaged at position");
    }

    @Test
    void everyReaderSaysThatADirectoryIsInRepair() {
        try (StorageDirectory directory = site.open(1)) {
            directory.store().beginRepair("a segment was lost");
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
