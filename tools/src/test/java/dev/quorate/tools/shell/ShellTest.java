package dev.quorate.tools.shell;

import static dev.quorate.tools.audit.WrittenLog.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.Main;
import dev.quorate.tools.audit.WrittenLog;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.DirectorySource;
import dev.quorate.tools.source.LogPoint;
import java.io.BufferedReader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jline.reader.Candidate;
import org.jline.reader.Parser;
import org.jline.reader.impl.DefaultParser;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShellTest {
    @TempDir
    static Path folder;

    private static WrittenLog log;

    @BeforeAll
    static void write() {
        log = new WrittenLog(folder.resolve("data"));
        log.elect(3);
        var both = new QuotaEntity(List.of(
                new QuotaEntity.Part(QuotaEntity.USER, "CN=a/b"), new QuotaEntity.Part(QuotaEntity.CLIENT_ID, null)));
        log.append(
                null,
                new ClientQuotaRecord(both, "consumer_byte_rate", 1024, false),
                new ClientQuotaRecord(QuotaEntity.of(QuotaEntity.CLIENT_ID, ".."), "request_percentage", 1.5, false),
                new ConfigRecord(ConfigRecord.BROKER, "", "min.insync.replicas", "2"),
                new AccessControlEntryRecord(
                        new UUID(4, 1), new Acl((byte) 5, "tx-", Acl.PREFIXED, "User:a", "*", (byte) 4, (byte) 3)),
                new ProducerIdsRecord(101, 1, 2000),
                PartitionChangeRecord.of(ORDERS, 1)
                        .addingReplicas(new int[] {102})
                        .removingReplicas(new int[] {101})
                        .build());
        log.snapshot();
    }

    @AfterAll
    static void close() {
        log.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
            ls /brokers/ids # 101 102
            ls /brokers/fenced # 103
            --json ls brokers/topics/orders/partitions/ # ['0','1']
            get /controller # {'version':2,'brokerid':3,'kraftControllerEpoch':2}
            --at 8 get /controller # {'version':2,'brokerid':1,'kraftControllerEpoch':1}
            get /cluster/id # {'version':'1','id':'cluster-a'}
            get /controller_epoch # 2
            get /brokers # null
            cat /config/topics/orders # {'version':1,'config':{'retention.ms':'1000'}}
            cat /config/brokers/<default> # {'version':1,'config':{'min.insync.replicas':'2'}}
            cat /config/users/CN%3Da%2Fb/clients/* # {'version':1,'config':{'consumer_byte_rate':'1024'}}
            ls /config/clients # %2E%2E
            get /latest_producer_id_block # {'version':1,'block_end':'1999'}
            get /admin/reassign_partitions # {'version':1,'partitions':[{'topic':'orders','partition':1,'replicas':[102]}]}
            get /kafka-acl-extended/prefixed/TransactionalId/tx- # {'version':1,'acls':[{'principal':'User:a','permissionType':'Allow','operation':'Write','host':'*'}]}
            find / -name or?e* # /brokers/topics/orders /config/topics/orders
            find /brokers -maxdepth 1 # /brokers /brokers/fenced /brokers/ids /brokers/topics
            ls -R /cluster/../cluster # /cluster /cluster/id
            tree /brokers -L 1 # /brokers |-- fenced |-- ids `-- topics
            """)
    void answersAsZooKeeperDid(String command, String expected) {
        assertThat(String.join(" ", log.lines("shell", (Object[]) command.split(" "))))
                .isEqualTo(expected.replace('\'', '"'));
    }

    @Test
    void showsBrokersAssignmentsAndPartitions() {
        assertThat(log.lines(
                        "shell", "get", "/brokers/ids/101", "/brokers/topics/orders", "/brokers/topics/*/*/1/state"))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("/brokers/ids/101 {")
                                .contains("PLAINTEXT://broker-101:9092"),
                        line -> assertThat(line).contains("\"partitions\":{\"0\":[101,102],\"1\":[101,102]}"),
                        line -> assertThat(line).contains("\"leader\":101,\"isr\":[101,102]"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "get /brokers/ids/103 # There is no /brokers/ids/103",
                "ls /brokers/topics/orders/partitions/-1 # There is no",
                "ls /brokers/topics/orders/partitions/99999999999 # There is no",
                "ls / --json # options go before the command",
                "tree -L x # a number of levels",
                "find -name # needs a value",
                "rm /controller # only reads"
            })
    void aWrongCommandGetsOneLine(String command, String reason) {
        Invocation result = log.run("shell", (Object[]) command.split(" "));

        assertThat(result.exitCode()).isEqualTo(ExitCode.FAILED);
        assertThat(result.err()).hasLineCount(1).contains(reason);
    }

    @Test
    void aScriptGoesOnPastAFailureAndReportsIt() {
        Path backup = folder.resolve("metadata.backup");
        log.lines("backup", "--output", backup);
        String script = "# a comment\n\ncd '/brokers'\ncd nowhere\n  pwd  \r\nls ids\nexit\nls\n";

        Invocation result = Invocation.onTerminal(
                null,
                terminal -> Main.run(
                        new Terminal(
                                new BufferedReader(new StringReader(script)), terminal.out(), terminal.err(), false),
                        "shell",
                        "--backup",
                        backup.toString()));

        assertThat(result.out().lines()).containsExactly("/brokers", "101", "102");
        assertThat(result.err()).hasLineCount(1).contains("nowhere");
        assertThat(result.exitCode()).isEqualTo(ExitCode.FAILED);
    }

    @Test
    void completesCommandsAndPaths() {
        Path data = folder.resolve("data");
        assertThat(complete(data, "fi")).contains("find");
        assertThat(complete(data, "ls /brokers/t")).containsExactly("/brokers/topics/");
        assertThat(complete(data, "get cont")).containsExactly("controller", "controller_epoch", "controllers");
        assertThat(complete(data, "ls /nowhere/")).isEmpty();
    }

    @Test
    void aLongListOfCompletionsKeepsItsEnds() {
        Path data = folder.resolve("wide");
        try (var wide = new WrittenLog(data)) {
            List<MetadataRecord> records = new ArrayList<>();
            for (int i = 1000; i <= 2000; i++) {
                records.add(new TopicRecord("t" + i, new UUID(5, i)));
            }
            wide.append(null, records.toArray(MetadataRecord[]::new));
        }

        assertThat(complete(data, "get /config/topics/t"))
                .hasSize(PathCompleter.MAX_CANDIDATES)
                .contains("/config/topics/t1000", "/config/topics/t2000");
    }

    private static List<String> complete(Path directory, String line) {
        List<Candidate> candidates = new ArrayList<>();
        Invocation.onTerminal(null, terminal -> {
            try (var source = DirectorySource.open(directory)) {
                new PathCompleter(new Session(source, LogPoint.END, terminal))
                        .complete(
                                null,
                                new DefaultParser().parse(line, line.length(), Parser.ParseContext.COMPLETE),
                                candidates);
            }
            return ExitCode.OK;
        });
        return candidates.stream().map(Candidate::value).toList();
    }
}
