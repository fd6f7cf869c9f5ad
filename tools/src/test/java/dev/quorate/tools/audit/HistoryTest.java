package dev.quorate.tools.audit;

import static dev.quorate.tools.audit.WrittenLog.ALICE;
import static dev.quorate.tools.audit.WrittenLog.ORDERS;
import static dev.quorate.tools.audit.WrittenLog.partition;
import static dev.quorate.tools.audit.WrittenLog.retention;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.AbortTransactionRecord;
import dev.quorate.image.record.BeginTransactionRecord;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.EndTransactionRecord;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.Origin;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.cli.ExitCode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    private static final Origin BOB = new Origin("User:bob", "192.0.2.8", Apis.DELETE_TOPICS.key());

    @TempDir
    Path folder;

    private WrittenLog log;

    @BeforeEach
    void open() {
        log = new WrittenLog(folder.resolve("data"));
    }

    @AfterEach
    void close() {
        log.close();
    }

    @Test
    void saysWhenWhoAndWhatByName() {
        log.append(
                null,
                PartitionChangeRecord.of(ORDERS, 1)
                        .isr(new int[] {102})
                        .leader(102)
                        .build());
        log.append(BOB, new RemoveTopicRecord(ORDERS));

        assertThat(log.lines("history", "--topic", "ord*"))
                .containsExactly(
                        "2027-01-04T09:02:00.000Z 8 User:alice 192.0.2.7 CreateTopics  created topic orders: topic_id=AAAAAAAAAAEAAAAAAAAAAQ, partitions=2, replication_factor=2",
                        "2027-01-04T09:02:00.000Z 8 User:alice 192.0.2.7 CreateTopics  created topic-config orders: retention.ms=1000",
                        "2027-01-04T09:03:00.000Z 9 - - -  changed partition orders-1: leader 101 -> 102, isr [101, 102] -> [102], leader_epoch 0 -> 1, partition_epoch 0 -> 1",
                        "2027-01-04T09:04:00.000Z 10 User:bob 192.0.2.8 DeleteTopics  deleted topic orders: topic_id=AAAAAAAAAAEAAAAAAAAAAQ, partitions=2, replication_factor=2",
                        "2027-01-04T09:04:00.000Z 10 User:bob 192.0.2.8 DeleteTopics  deleted topic-config orders: retention.ms=1000");
        assertThat(log.lines("history", "--principal", "User:bob", "--kind", "topic-config,acl"))
                .hasSize(1);
        assertThat(log.lines("history", "--topic", "order")).isEmpty();
    }

    @Test
    void saysWhyEachBrokerWasFenced() {
        long offset = log.append(null, broker(201), broker(202), broker(203));
        log.append(
                null,
                BrokerRegistrationChangeRecord.fence(201, 7, FenceCause.PROCESS_DIED),
                BrokerRegistrationChangeRecord.fence(202, 7, FenceCause.UNREACHABLE),
                BrokerRegistrationChangeRecord.fence(203, 7));
        assertThat(log.lines("history", "--since", offset + 3))
                .satisfiesExactly(
                        line -> assertThat(line).contains("broker 201", "fenceCause", "process-died"),
                        line -> assertThat(line).contains("broker 202", "fenceCause", "unreachable"),
                        line -> assertThat(line).contains("broker 203").doesNotContain("fenceCause"));
    }

    private static RegisterBrokerRecord broker(int id) {
        return new RegisterBrokerRecord(
                id, 7, new UUID(1, id), List.of(), List.of(), null, false, false, false, List.of(), null);
    }

    @Test
    void bothEndsOfASpanCount() {
        for (int value = 1; value <= 4; value++) {
            log.append(ALICE, retention("" + value));
            log.snapshot();
        }

        assertThat(log.lines("history", "--since", 10, "--until", 11))
                .isEqualTo(log.lines("history", "--since", "2027-01-04T09:04:00Z", "--until", "2027-01-04T09:05:00Z"))
                .map(line -> line.substring(line.indexOf("retention")))
                .containsExactly("retention.ms 1 -> 2", "retention.ms 2 -> 3");
    }

    @Test
    void jsonHasOneLineForACommit() {
        long offset = log.append(ALICE, retention("5"));

        assertThat(log.lines("history", "--json", "--since", offset))
                .containsExactly(
                        "{'offset':9,'epoch':1,'time':'2027-01-04T09:03:00.000Z','principal':'User:alice','clientAddress':'192.0.2.7','request':'CreateTopics','changes':[{'action':'changed','kind':'topic-config','name':'orders','before':{'retention.ms':'1000'},'after':{'retention.ms':'5'}}]}"
                                .replace('\'', '"'));
    }

    @Test
    void aTransactionCountsAtItsEndAndAnAbortedOneNever() {
        var big = new UUID(1, 2);
        log.append(null, new BeginTransactionRecord(null));
        long inside = log.append(ALICE, new TopicRecord("big", big), partition(big, 0));
        log.append(ALICE, partition(big, 1));
        long end = log.append(null, new EndTransactionRecord());
        log.append(null, new BeginTransactionRecord(null));
        log.append(BOB, new RemoveTopicRecord(big));
        log.elect(2);
        log.append(null, new AbortTransactionRecord(null));

        assertThat(log.lines("history", "--since", inside + 1))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains(" " + end + " User:alice ", "created topic big", "partitions=2"),
                        line -> assertThat(line).endsWith(" - - -  set quorum leader: id=2, epoch=2"));
        assertThat(log.lines("shell", "--at", inside, "ls", "/brokers/topics")).containsExactly("orders");
    }

    @Test
    void noCommandShowsASecretOrObeysAName() {
        byte[] key = "hunter2".getBytes(StandardCharsets.UTF_8);
        String name = "eve\u001b[2J\nforged";
        for (String secret : List.of("hunter2", "hunter2-again")) {
            log.append(
                    new Origin("User:" + name, "192.0.2.9", (short) 999),
                    new ConfigRecord(ConfigRecord.BROKER, "101", "listener.name.tls.ssl.key.password", secret),
                    new ConfigRecord(ConfigRecord.BROKER, "", "vendor.api.key", secret),
                    new UserScramCredentialRecord(name, UserScramCredentialRecord.SHA_256, key, key, key, 4096));
        }

        assertThat(log.lines("history", "--since", 9))
                .hasSize(5)
                .anyMatch(line -> line.endsWith("ssl.key.password (hidden) -> (hidden)"));
        for (List<String> lines : List.of(
                log.lines("history"),
                log.lines("history", "--json"),
                log.lines("diff", 8),
                log.lines("diff", "--json", 8),
                log.lines("shell", "--json", "tree"))) {
            assertThat(String.join("\n", lines))
                    .contains("(hidden)", "SCRAM-SHA-256")
                    .doesNotContain("hunter2", "aHVudGVy", "\u001b", "\nforged");
        }
    }

    @Test
    void diffShowsTheNetChangeInEitherDirectionAndAgainstABackup() {
        Path backup = folder.resolve("then.backup");
        log.lines("backup", "--output", backup);
        log.append(ALICE, retention("2"), partition(ORDERS, 2));
        log.append(
                ALICE,
                retention("3"),
                new ClientQuotaRecord(QuotaEntity.of(QuotaEntity.USER, null), "producer_byte_rate", 1e7, false));

        assertThat(log.lines("diff", 8, "now"))
                .isEqualTo(log.lines("diff", backup))
                .containsExactly(
                        "changed topic orders: partitions 2 -> 3",
                        "created partition orders-2: leader=101, isr=[101, 102], replicas=[101, 102], leader_recovery_state=0, leader_epoch=0, partition_epoch=0",
                        "changed topic-config orders: retention.ms 1000 -> 3",
                        "created quota user=<default>: producer_byte_rate=10000000");
        assertThat(log.lines("diff", "--kind", "topic-config", "now", "2027-01-04T09:03:30Z"))
                .containsExactly("changed topic-config orders: retention.ms 3 -> 2");
    }

    @Test
    void diffOfTwoBackupsNeedsNoSource() {
        Path older = folder.resolve("a.backup");
        Path newer = folder.resolve("b.backup");
        log.lines("backup", "--output", older);
        log.append(ALICE, retention("2"));
        log.lines("backup", "--output", newer);

        Invocation run = Invocation.of("diff", older.toString(), newer.toString());

        assertThat(run.exitCode()).isZero();
        assertThat(run.out().lines()).containsExactly("changed topic-config orders: retention.ms 1000 -> 2");
    }

    @Test
    void saysSoWhenAskedForMoreThanIsKept() {
        for (int minute = 0; minute < 60; minute++) {
            log.append(ALICE, retention("" + minute));
            if (minute % 20 == 19) {
                log.snapshot();
            }
        }
        log.enforceRetention();

        Invocation history = log.run("history", "--since", 0);
        assertThat(history.exitCode()).isEqualTo(ExitCode.DEGRADED);
        assertThat(history.err()).contains("up to offset 48", "not kept");
        assertThat(history.out()).hasLineCount(20).contains("39 -> 40", "58 -> 59");
        assertThat(log.run("history").exitCode()).isZero();
        assertThat(log.run("history", "--since", 49).err()).isEmpty();
        assertRefused(log.run("diff", 8), ExitCode.FAILED, "reaches back only to offset 48");
        assertRefused(log.run("shell", "--at", 47, "ls"), ExitCode.FAILED, "reaches back only to offset 48");
        assertRefused(log.run("diff", 50, 69), ExitCode.FAILED, "ends at offset 68");
    }

    @Test
    void aWrongCommandLineGetsOneLine() {
        assertRefused(Invocation.of("history"), ExitCode.USAGE, "Give one source");
        assertRefused(log.run("history", "--backup", "x"), ExitCode.USAGE, "Give one source");
        assertRefused(log.run("history", "--since", "yesterday"), ExitCode.USAGE, "an age such as 90m");
        assertRefused(log.run("history", "--kind", "topics"), ExitCode.USAGE, "topic-config");
        assertRefused(log.run("diff", "yesterday"), ExitCode.USAGE, "neither a backup file");
        assertRefused(Invocation.of("watch", "--count", "0"), ExitCode.USAGE, "at least 1");
    }

    private static void assertRefused(Invocation result, int exitCode, String reason) {
        assertThat(result.exitCode()).as(result.err()).isEqualTo(exitCode);
        assertThat(result.err()).hasLineCount(1).contains(reason);
        assertThat(result.out()).isEmpty();
    }
}
