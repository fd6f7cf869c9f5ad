package dev.quorate.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Parsers;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class MainTest {
    @Test
    void everyCommandHasHelpWithAnExample() {
        for (CommandTable.Entry entry : CommandTable.ENTRIES) {
            assertThat(Invocation.of("--help").out()).contains(entry.name());
            assertHelp(Parsers.whole(entry.load()), List.of(entry.name()));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "nonsense | no command 'nonsense'",
                "metadata-quorum | Name a command: describe",
                "metadata-quorum descibe | describe?",
                "metadata-quorum describe --status | either --bootstrap-server or --bootstrap-controller",
                "metadata-quorum --bootstrap-server a:1 --bootstrap-controller b:2 health | either --bootstrap-server",
                "metadata-quorum --bootstrap-server nowhere health | HOST:PORT",
                "metadata-quorum --bootstrap-server a:1 describe | either --status or --replication",
                "metadata-quorum --bootstrap-server a:1 describe --status --human-readable | only with --replication",
                "metadata-quorum --bootstrap-server a:1 add-controller | --controller-id",
                "metadata-quorum --bootstrap-server a:1 remove-controller -i one | not an int"
            })
    void aWrongCommandLineGetsOneLine(String arguments, String explanation) {
        Invocation result = Invocation.of(arguments.split(" "));

        assertThat(result.exitCode()).isEqualTo(ExitCode.USAGE);
        assertThat(result.err()).hasLineCount(1).contains(explanation);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void aGroupsHelpListsEveryMemberEvenIfOneIsNamed() {
        assertThat(Invocation.of("storage", "--help", "info").out()).contains("random-uuid", "recover");
    }

    @Test
    void theVersionIsPrintedWithOrWithoutACommand() {
        Invocation version = Invocation.of("--version");

        assertThat(version.exitCode()).isZero();
        assertThat(version.out()).hasLineCount(1);
        assertThat(Invocation.of("storage", "--version")).isEqualTo(version);
    }

    @Test
    void completionCoversNestedCommandsAndFlags() {
        assertThat(Invocation.of("completion").out()).contains("transfer-leadership", "--can-stop");
    }

    private static void assertHelp(CommandLine command, List<String> path) {
        List<String> arguments = new ArrayList<>(path);
        arguments.add("--help");
        Invocation help = Invocation.of(arguments.toArray(String[]::new));
        assertThat(help.exitCode()).as("%s", path).isZero();
        assertThat(help.out()).as("%s", path).contains("Usage: quorate " + path.get(0), "Example");
        command.getSubcommands().forEach((name, child) -> {
            List<String> longer = new ArrayList<>(path);
            longer.add(name);
            assertHelp(child, longer);
        });
    }
}
