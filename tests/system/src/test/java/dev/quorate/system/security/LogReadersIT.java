package dev.quorate.system.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands that read the metadata log, over TLS and SASL and with ACLs on. */
@Tag("long")
class LogReadersIT {
    private static final String[] GRANT = {"--add", "--cluster", "--allow-principal=User:guest", "--operation=Alter"};

    @Test
    void theyServeAnAdministratorAndTellOthersWhatIsMissing() throws Exception {
        var scheme = new Passwords(SecurityProtocol.SASL_SSL, "SCRAM-SHA-256");
        try (var secured = new SecuredCluster(Cluster.builder().controllers(1, Kind.QUORATE), scheme)) {
            long before = secured.start().highWatermark() - 1;
            String backup = secured.cluster.directory().resolve("backup").toString();
            run(secured, "admin", "acls", GRANT).successfulOutput();

            List<Result> readings = List.of(
                    run(secured, "admin", "history", "--principal=User:admin"),
                    run(secured, "admin", "watch", "--after=" + before, "--kind=acl", "--count=1"),
                    run(secured, "admin", "diff", Long.toString(before)),
                    run(secured, "admin", "shell", "cat", "/kafka-acl/Cluster/kafka-cluster"));
            run(secured, "admin", "backup", "--output", backup).successfulOutput();

            assertThat(readings)
                    .allSatisfy(result -> assertThat(result.successfulOutput()).contains("User:guest"));
            assertThat(Result.ofQuorate("shell", "--backup", backup, "ls", "/config/users")
                            .successfulOutput())
                    .contains("admin", "guest");
            assertThat(run(secured, "guest", "history").err()).contains("needs CLUSTER_ACTION");
            assertThat(run(secured, "stranger", "shell", "ls").err())
                    .contains("Check the security settings")
                    .doesNotContain(Scheme.SECRET);
        }
    }

    private static Result run(SecuredCluster secured, String user, String command, String... arguments)
            throws Exception {
        Path file = secured.commandConfig(user);
        List<String> words = new ArrayList<>(List.of(
                command,
                "--bootstrap-controller=" + secured.cluster.bootstrapControllers(),
                "--command-config=" + file));
        words.addAll(List.of(arguments));
        return Result.ofQuorate(words.toArray(String[]::new));
    }
}
