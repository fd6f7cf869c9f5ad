package dev.quorate.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.tools.Invocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

class ConventionsTest {
    @Command
    static final class Erase extends Subcommand {
        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Override
        protected int run(Terminal terminal) {
            confirmation.require(terminal, List.of("This erases it."));
            terminal.println("erased");
            return ExitCode.OK;
        }
    }

    @Test
    void destructionNeedsAYes() {
        assertThat(erase("y\n").out()).contains("erased");
        assertThat(erase(null, "--yes").out()).contains("erased");
        for (Invocation refused : List.of(erase("\n"), erase(""), erase("no\n"), erase(null))) {
            assertThat(refused.exitCode()).isEqualTo(ExitCode.FAILED);
            assertThat(refused.err()).contains("This erases it.", "Nothing was changed");
            assertThat(refused.out()).isEmpty();
        }
    }

    @Test
    void textCannotControlTheTerminal() {
        assertThat(Text.safe("a\n\u001b[2J\u009b\u202e\r")).isEqualTo("a\\n\\u001b[2J\\u009b\\u202e\\u000d");
        assertThat(Text.safe("größe\t主题")).isEqualTo("größe\t主题");
    }

    @Test
    void jsonKeepsOrderAndTypesAndWritesAllElseAsText() {
        Fields.Streamed streamed = element -> List.of(1, 2).forEach(element);
        Fields report = new Fields()
                .with("z", null)
                .with("path", Path.of("a/b"))
                .with("secret", new Fields.Hidden("hunter2"))
                .with("map", Map.of("größe", true))
                .withEach("each", Set.of(7L), id -> new Fields().with("id", id))
                .with("streamed", streamed);

        Invocation run = Invocation.onTerminal(null, terminal -> {
            terminal.printJson(report);
            terminal.flush();
            return ExitCode.OK;
        });

        assertThat(run.out().replace('"', '\''))
                .isEqualTo("{'z':null,'path':'a/b','secret':'(hidden)','map':{'gr\\u00F6\\u00DFe':true},"
                        + "'each':[{'id':7}],'streamed':[1,2]}\n");
    }

    @Test
    void shellWordsAreQuotedOnlyWhereNeeded() {
        assertThat(Text.shellWord("/opt/quorate-1.0")).isEqualTo("/opt/quorate-1.0");
        assertThat(Text.shellWord("it's $HOME")).isEqualTo("'it'\\''s $HOME'");
    }

    @Test
    void wrappersAreLeftOutOfExplanations() {
        assertThat(Runner.explain(new UncheckedIOException(new NoSuchFileException("/a"))))
                .startsWith("/a does not exist");
        assertThat(Runner.explain(new CommandException("Cause. Remedy.", new IOException("inner"))))
                .isEqualTo("Cause. Remedy.");
    }

    @Test
    void variablesBecomeSettings() {
        Map<String, String> environment = Map.of(
                "QUORATE_NODE_ID", "1",
                "QUORATE_LISTENER_NAME_A__B___C_SSL_PROTOCOL", "TLS",
                "QUORATE_CLASS_ARCHIVE", "off",
                "PATH", "/bin");

        assertThat(SettingsSources.fromEnvironment(environment))
                .isEqualTo(Map.of("node.id", "1", "listener.name.a_b-c.ssl.protocol", "TLS"));
    }

    private static Invocation erase(String typed, String... arguments) {
        return Invocation.onTerminal(typed, terminal -> Runner.run("erase", new Erase(), terminal, arguments));
    }
}
