package dev.quorate.node.foundation.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
    private static final String CLEAN = """
            node.id=1
            # a comment
            controller.quorum.voters=1@a:1,\\
                2@b:1
            """;

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", " \t\n", "  \r\n", " \r"})
    void readsTheSameWithAByteOrderMarkAndAnyLineEnding(String ending) throws IOException {
        Path file = Files.writeString(dir.resolve("f"), "\ufeff" + CLEAN.replace("\n", ending));
        assertThat(SettingsFile.read(file))
                .isEqualTo(Map.of("node.id", "1", "controller.quorum.voters", "1@a:1,2@b:1"));
    }

    @Test
    void refusesWhatItWouldMisread() throws IOException {
        Path wide = Files.writeString(dir.resolve("wide"), CLEAN, StandardCharsets.UTF_16);
        Path windows = Files.writeString(dir.resolve("windows"), "log.dirs=C:\\users");
        assertThatThrownBy(() -> SettingsFile.read(wide)).hasMessageContaining("UTF-16");
        assertThatThrownBy(() -> SettingsFile.read(windows)).hasMessageContaining("Double each backslash");
        assertThatThrownBy(() -> SettingsFile.read(dir.resolve("none"))).hasMessageContaining("does not exist");
    }

    @Test
    void configProvidersFillInValuesOrStopTheStart() throws IOException {
        Path secrets = Files.writeString(dir.resolve("secrets"), "password=hunter2\n");
        var values = TestSettings.values(
                "config.providers=file,env",
                "config.providers.file.class=org.apache.kafka.common.config.provider.FileConfigProvider",
                "config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider",
                "ssl.key.password=${file:" + secrets + ":password}",
                "broker.rack=${env:PATH}");
        NodeSettings settings = NodeSettings.of(values);
        assertThat(settings.raw().text("ssl.key.password")).hasValue("hunter2");
        assertThat(settings.broker().rack()).hasValue(System.getenv("PATH"));

        values.put("ssl.key.password", "${file:" + secrets + ":other}");
        assertThatThrownBy(() -> NodeSettings.of(values)).hasMessageContainingAll("ssl.key.password", "no such value");
        values.put("ssl.key.password", "${file:" + dir.resolve("none") + ":password}");
        assertThatThrownBy(() -> NodeSettings.of(values))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("none");
    }
}
