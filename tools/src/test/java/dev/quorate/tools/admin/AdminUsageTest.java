package dev.quorate.tools.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.tools.Invocation;
import dev.quorate.tools.cli.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Command lines that could do something other than what was meant are refused before any connection is made. */
class AdminUsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            topics --list --delete                                             | Give one of
            topics --delete                                                    | Name the topic
            topics --delete --topic a --unavailable-partitions                 | only with --describe
            topics --alter --topic a --config k=v                              | use 'quorate configs'
            topics --create --topic a --partitions 0                           | at least 1
            topics --create --topic a --partitions 1 --replica-assignment 1    | already says
            configs --describe                                                 | Name one kind
            configs --describe --entity-type topic                             | no entity type 'topic'
            configs --describe --entity-type topics --entity-default           | no default for topics
            configs --describe --topic a --add-config k=v                      | goes with --add-config
            configs --alter --entity-type users --add-config k=1               | Name what to change
            configs --alter --entity-type users --entity-name= --add-config k=1 | name is empty
            configs --alter --topic a --add-config k=1 --delete-config k       | both added and deleted
            acls --add --topic a                                               | Name a principal
            acls --remove --topic a --operation Read                           | Name a principal
            acls --remove --allow-principal User:a                             | Name a resource
            acls --add --topic a --allow-principal User:a --resource-pattern-type any | literal or prefixed
            """)
    void isAUsageError(String commandLine, String message) {
        Invocation result = Invocation.of(commandLine.split(" ", -1));
        assertThat(result.err()).contains(message);
        assertThat(result.exitCode()).isEqualTo(ExitCode.USAGE);
    }

    @Test
    void anEmptyFileOfConfigsIsNamed(@TempDir Path directory) throws IOException {
        Path empty = Files.createFile(directory.resolve("export.properties"));

        assertThat(Invocation.of("configs", "--alter", "--topic=t", "--add-config-file=" + empty)
                        .err())
                .contains(empty + " sets nothing");
    }
}
