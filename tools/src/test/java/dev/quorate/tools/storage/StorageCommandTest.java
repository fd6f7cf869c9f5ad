package dev.quorate.tools.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.image.record.ZkMigrationStateRecord;
import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Membership;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.BatchBuilder;
import dev.quorate.storage.Disk;
import dev.quorate.storage.LogOptions;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.storage.StorageDirectory;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.cli.SettingsSources;
import dev.quorate.tools.server.NodeProcess;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageCommandTest {
    private static final String STATIC = "controller.quorum.voters=1@localhost:9093";
    private static final String DYNAMIC = "controller.quorum.bootstrap.servers=localhost:9093";
    private static final String DIRECTORY_ID = "JEXY6aqzQY-32P5TStzaFg";

    private Path file;
    private Path data;

    @BeforeEach
    void writeSettings(@TempDir Path root) throws IOException {
        file = root.resolve("server.properties");
        data = root.resolve("data");
        settings(STATIC);
    }

    private void settings(String... lines) throws IOException {
        Files.writeString(
                file,
                "process.roles=controller\nnode.id=1\nlisteners=CONTROLLER://localhost:9093\n"
                        + "controller.listener.names=CONTROLLER\nlog.dirs=" + data + "\n" + String.join("\n", lines));
    }

    private Invocation storage(String command, String... more) {
        return Invocation.of(Stream.concat(Stream.of("storage", command, "-c", file.toString()), Stream.of(more))
                .toArray(String[]::new));
    }

    private Invocation format(String... more) {
        return storage(
                "format",
                Stream.concat(Stream.of("-t", "-cluster"), Stream.of(more)).toArray(String[]::new));
    }

    private List<MetadataRecord> bootstrap() {
        try (ReadOnlyDirectory directory = ReadOnlyDirectory.open(Disk.real(), data)) {
            return directory.bootstrapRecords().stream().map(RecordCodec::read).toList();
        }
    }

    private VoterSet voters() {
        try (ReadOnlyDirectory directory = ReadOnlyDirectory.open(Disk.real(), data)) {
            return ((ControlRecord.Voters) directory.membershipRecords().get(1).record()).voters();
        }
    }

    /** Logs these values as a first leader would, and returns the segment. */
    private Path log(byte[]... values) {
        format();
        try (StorageDirectory directory = open()) {
            directory.store().saveElection(ElectionState.unattached(1), new Membership(0, VoterSet.EMPTY));
            directory.log().appendControl(1, 0, List.of(new ControlRecord.LeaderChange(1, List.of(1), List.of(1))));
            BatchBuilder builder = new BatchBuilder();
            directory
                    .bootstrapRecords()
                    .forEach(value -> builder.add(value.remaining()).put(value));
            Stream.of(values).forEach(value -> builder.add(value.length).put(value));
            directory.log().appendAsLeader(1, builder.build(0, 0, 0).bytes());
        }
        return data.resolve("__cluster_metadata-0/00000000000000000000.log");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"log.dirs=NEW,OLD", "metadata.log.dir=NEW"})
    void settingsThatLookForTheLogElsewhereAreRefusedWithBothFolders(String edit) throws IOException {
        Path real = log().getParent();
        Path moved = data.resolveSibling("moved");
        settings(STATIC, edit.replace("NEW", moved.toString()).replace("OLD", data.toString()));
        for (Invocation run : List.of(format("--ignore-formatted"), storage("check"), storage("info"))) {
            assertThat(run.exitCode()).isEqualTo(1);
            assertThat(run.out() + run.err())
                    .contains(
                            real.toString(),
                            moved.resolve("__cluster_metadata-0").toString());
        }
        assertThatThrownBy(() -> NodeProcess.start(SettingsSources.load(file, Map.of())))
                .hasMessageContainingAll(real.toString(), moved.toString());
        assertThat(moved).doesNotExist();
    }

    @Test
    void foundWorksOnlyOnTheProcessThatIsWaiting() {
        format();
        assertThat(storage("found", "--yes").err()).contains("no running node is waiting");
        try (StorageDirectory directory = open()) {
            assertThat(storage("found", "--yes").exitCode()).isEqualTo(1);
            directory.store().awaitFounding(List.of("peer:9093 has not answered"));
            assertThat(storage("found").err()).contains("peer:9093 has not answered", "starts empty", "--yes");
            assertThat(directory.store().foundingConsented()).isFalse();
            assertThat(storage("found", "--yes").exitCode()).isZero();
            assertThat(directory.store().foundingConsented()).isTrue();
        }
        try (StorageDirectory directory = open()) {
            assertThat(directory.store().foundingConsented()).isFalse();
            directory.store().awaitFounding(List.of("peer:9093 has not answered"));
        }
        assertThat(storage("found", "--yes").err()).contains("no running node is waiting");
    }

    private StorageDirectory open() {
        return StorageDirectory.open(Disk.real(), data, 1, LogOptions.DEFAULTS, new SplittableRandom(1));
    }

    @Test
    void aLinkToTheMetadataDirectoryIsNoSecondLog() throws IOException {
        log();
        settings(STATIC, "metadata.log.dir=" + Files.createSymbolicLink(data.resolveSibling("link"), data));
        assertThat(storage("info").exitCode()).isZero();
    }

    @Test
    void formatAndInfoSpeakAsKafkasToolDoes() {
        assertThat(storage("info"))
                .isEqualTo(new Invocation(1, "Found problem:\n  " + data + " does not exist\n\n", ""));
        assertThat(format())
                .isEqualTo(new Invocation(
                        0, "Formatting metadata directory " + data + " with metadata.version 4.4-IV2.\n", ""));
        assertThat(storage("info").out())
                .startsWith("Found log directory:\n  " + data + "\n\n")
                .containsPattern(
                        "Found metadata: \\{cluster.id=-cluster, directory.id=[\\w-]{22}, node.id=1, version=1}");
        assertThat(storage("info", "--json").out()).contains("\"clusterId\":\"-cluster\"", "\"problems\":[]");
        assertThat(format().err()).contains("already formatted", "--ignore-formatted");
        assertThat(format("-g"))
                .isEqualTo(new Invocation(0, "All of the log directories are already formatted.\n", ""));
        assertThat(storage("format", "-g", "--cluster-id=other").err()).contains(data.toString(), "-cluster", "other");
    }

    @Test
    void aReleaseAndFeaturesChooseTheFirstRecords() {
        assertThat(format("-r", "3.9", "-f", "group.version=1").exitCode()).isZero();
        assertThat(bootstrap())
                .containsExactly(
                        new FeatureLevelRecord("metadata.version", (short) 21),
                        new FeatureLevelRecord("group.version", (short) 1));
    }

    @Test
    void aScramCredentialIsTheOneThatKafkaDerives() throws Exception {
        assertThat(format("-S", "SCRAM-SHA-512=[name=alice,password=\"a,b=]c\",iterations=5000,salt=\"N3E=\"]")
                        .exitCode())
                .isZero();
        List<MetadataRecord> records = bootstrap();
        ScramFormatter scram = new ScramFormatter(ScramMechanism.SCRAM_SHA_512);
        byte[] salt = {'7', 'q'};
        ScramCredential expected = scram.generateCredential(salt, scram.saltedPassword("a,b=]c", salt, 5000), 5000);
        assertThat(records.get(records.size() - 1))
                .isEqualTo(new UserScramCredentialRecord(
                        "alice", (byte) 2, salt, expected.storedKey(), expected.serverKey(), 5000));
    }

    @Test
    void aStandaloneControllerIsItsOwnQuorum() throws IOException {
        settings(DYNAMIC);
        assertThat(format("--standalone").out()).contains("dynamic metadata voter directory");
        assertThat(voters().contains(new ReplicaKey(
                        1, MetaProperties.read(Disk.real(), data).directoryId())))
                .isTrue();
    }

    @Test
    void initialControllersGiveTheDirectoryItsId() throws IOException {
        settings(DYNAMIC);
        format("-I", "1@localhost:9093:" + DIRECTORY_ID + ",2@[::1]:9094:MvDxzVmcRsaTz33bUuRU6A");
        assertThat(MetaProperties.read(Disk.real(), data).directoryId()).isEqualTo(Uuids.parse(DIRECTORY_ID));
        assertThat(voters().find(2).endpoints()).containsExactly(new Endpoint("CONTROLLER", "::1", 9094));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "true  | -g | --standalone, --initial-controllers or",
                "true  | -s -N | exclude each other",
                "true  | -I 1@localhost:9093 | ID@HOST:PORT:DIRECTORY",
                "true  | -I 1@a:1:" + DIRECTORY_ID + ",2@b:1:" + DIRECTORY_ID + " | repeats",
                "true  | -s -f kraft.version=0 | kraft.version is 1",
                "false | -s | static",
                "false | -r 2.8 | no release version",
                "false | -r 4.0 -f metadata.version=25 | both set",
                "false | -f group.version | NAME=LEVEL",
                "false | -f groups=1 | no feature",
                "false | -f group.version=9 | no level 9",
                "false | -r 3.9 -f eligible.leader.replicas.version=1 | needs metadata.version",
                "false | -r 3.4 -S SCRAM-SHA-256=[name=a,password=hunter2] | cannot hold SCRAM",
                "false | -S SCRAM-SHA-1=[name=a,password=hunter2] | SCRAM-SHA-256",
                "false | -S SCRAM-SHA-256=[name=a,password=x,hunter2=y] | a field other than",
                "false | -S SCRAM-SHA-256=[name=a,password=hunter2,iterations=1] | iterations",
                "false | -S SCRAM-SHA-256=[name=a,saltedpassword=hunter2] | with its salt"
            })
    void aBadFormatExplainsItselfAndWritesNothing(boolean dynamic, String arguments, String explanation)
            throws IOException {
        settings(dynamic ? DYNAMIC : STATIC);
        Invocation refusal = format(arguments.split(" "));
        assertThat(refusal.exitCode()).isNotZero();
        assertThat(refusal.err())
                .contains(explanation)
                .doesNotContain("hunter2", "Exception")
                .hasLineCount(1);
        assertThat(data).doesNotExist();
    }

    @Test
    void featureTablesArePrintedAsByKafka() {
        assertThat(Invocation.of("storage", "version-mapping", "-r", "4.1").out())
                .isEqualTo("""
                metadata.version=27 (4.1)
                kraft.version=1
                transaction.version=2
                group.version=1
                eligible.leader.replicas.version=1
                share.version=0
                streams.version=0
                """);
        assertThat(Invocation.of(
                                "storage",
                                "feature-dependencies",
                                "-f",
                                "eligible.leader.replicas.version=1",
                                "-f",
                                "metadata.version=20")
                        .out())
                .isEqualTo("""
                eligible.leader.replicas.version=1 requires:
                    metadata.version=23 (4.0-IV1)
                metadata.version=20 (3.8-IV0) has no dependencies.
                """);
        assertThat(Invocation.of("storage", "random-uuid").out()).matches("\\w[\\w-]{21}\n");
    }

    @Test
    void verifyNamesFilePositionAndOffset() throws IOException {
        Path segment = log();
        assertThat(storage("verify").out()).contains("No damage found.");
        byte[] bytes = Files.readAllBytes(segment);
        int secondBatch = ByteBuffer.wrap(bytes).getInt(8) + 12;
        bytes[bytes.length - 5] ^= 1;
        Files.write(segment, bytes);

        Invocation text = Invocation.of("storage", "verify", data.toString());
        assertThat(text.exitCode()).isEqualTo(1);
        assertThat(text.out()).contains(segment + ": damaged at position " + secondBatch + ", offset 1");
        assertThat(storage("verify", "--json").out()).contains("\"needsRepair\":true", "\"position\":" + secondBatch);
        assertThat(storage("check").out()).contains("cannot take over", "needs repair");
        assertThat(segment).hasBinaryContent(bytes);
    }

    @Test
    void checkListsTheSettingsThatWouldHaveNoEffect() throws IOException {
        log();
        settings(STATIC, "log.cleaner.threads=2", "vendor.key=secret", "controller.quorum.append.linger.ms=5");
        Invocation check = storage("check");
        assertThat(check.exitCode()).isZero();
        assertThat(check.out())
                .contains(
                        "metadata.version 4.4-IV2",
                        "static, with voters [1]",
                        "that node 1's heap of",
                        "log.cleaner.threads",
                        "vendor.key",
                        "Not honoured: controller.quorum.append.linger.ms",
                        "can take over")
                .doesNotContain("secret");
    }

    @Test
    void checkReportsEveryObstacleAtOnce() throws IOException {
        log(RecordCodec.toBytes(new ZkMigrationStateRecord(ZkMigrationStateRecord.MIGRATION), MetadataVersion.LATEST));
        settings(
                DYNAMIC,
                "authorizer.class.name=com.example.Absent",
                "listener.security.protocol.map=CONTROLLER:SSL",
                "ssl.keystore.location=/absent.jks",
                "ssl.keystore.password=hunter2");
        Invocation check = storage("check");
        assertThat(check.exitCode()).isEqualTo(1);
        assertThat(check.out())
                .contains("migration from ZooKeeper", "controller.quorum.voters", "com.example.Absent", "absent.jks")
                .doesNotContain("hunter2");
    }

    @Test
    void checkRefusesARecordFromANewerKafka() {
        log(new byte[] {1, 99, 0, 0});
        assertThat(storage("check", "--json").out()).contains("\"canTakeOver\":false", "cannot be replayed");
    }
}
