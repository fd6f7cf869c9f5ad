package dev.quorate.system.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.KafkaTools;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our commands on a stock cluster, where they must print what Kafka's own tools print. */
@Tag("long")
class AdminOnKafkaIT {
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.builder()
                .controllers(1, Kind.KAFKA)
                .brokers(1, Kind.KAFKA)
                .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("super.users", "User:ANONYMOUS")
                .set("metadata.log.max.record.bytes.between.snapshots", 2000)
                .start();
        ours("topics --create --topic orders --partitions 2 --config retention.ms=5");
        ours("configs --alter --user ann --add-config producer_byte_rate=1024");
        ours("configs --alter --user ann --add-config SCRAM-SHA-256=[password=secret]");
        ours("acls --add --topic orders --operation Read --allow-principal User:ann");
        Await.that("the broker to catch up").until(() -> ours("acls --list").contains("User:ann"));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "topics --describe",
                "configs --describe --all --entity-type topics --entity-name orders",
                "configs --describe --entity-type brokers",
                "configs --describe --user ann",
                "acls --list",
                "features --bootstrap-server @ describe",
                "cluster list-endpoints"
            })
    void printsWhatKafkasToolPrints(String commandLine) {
        String[] words = words(commandLine);
        String theirs = KafkaTools.run(words[0], Arrays.copyOfRange(words, 1, words.length))
                .successfulOutput();
        assertThat(withoutEpoch(ours(commandLine))).isEqualTo(withoutEpoch(theirs));
    }

    @Test
    void theControllersLogSaysWhatTheBrokerSays() {
        for (String commandLine : List.of("topics --describe", "configs --describe --entity-type users")) {
            String[] words = (commandLine + " --bootstrap-controller " + cluster.bootstrapControllers()).split(" ", -1);
            assertThat(Result.ofQuorate(words).successfulOutput())
                    .isEqualTo(ours(commandLine))
                    .isNotEmpty();
        }
    }

    private static String withoutEpoch(String output) {
        return output.replaceAll("Epoch: \\d+", "Epoch:");
    }

    private static String ours(String commandLine) {
        return Result.ofQuorate(words(commandLine)).successfulOutput();
    }

    private static String[] words(String commandLine) {
        return (commandLine.contains("@") ? commandLine : commandLine + " --bootstrap-server @")
                .replace("@", cluster.bootstrapServers())
                .split(" ", -1);
    }
}
