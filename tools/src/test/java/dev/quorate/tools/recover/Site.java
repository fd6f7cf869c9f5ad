package dev.quorate.tools.recover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.BeginTransactionRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.ProducerIdsRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Membership;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.BatchBuilder;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.LogOptions;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.MetadataLog;
import dev.quorate.storage.StorageDirectory;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.recover.copy.Copy;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Nodes' settings and directories under one folder. All their logs are prefixes of one history. */
public final class Site {
    public static final String CLUSTER = "cluster";
    public static final UUID ORDERS = new UUID(1, 1);
    public static final UUID LATE = new UUID(1, 2);
    static final long START_MS = 1_700_000_000_000L;

    /** One batch each, a minute apart, after the epoch's control batch. The last leaves a transaction open. */
    public static final List<List<MetadataRecord>> HISTORY = List.of(
            List.of(
                    new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, MetadataVersion.LATEST.level()),
                    broker(101, false),
                    broker(102, false),
                    broker(103, true)),
            List.of(new TopicRecord("orders", ORDERS), partition(ORDERS)),
            List.of(
                    PartitionChangeRecord.of(ORDERS, 0)
                            .isr(new int[] {102})
                            .leader(102)
                            .build(),
                    new ProducerIdsRecord(102, 1, 3000)),
            List.of(new TopicRecord("late", LATE), partition(LATE)),
            List.of(new BeginTransactionRecord("open"), new RemoveTopicRecord(ORDERS)));

    private final Path root;
    private String quorumSetting = "controller.quorum.voters=1@localhost:9001";
    private VoterSet voters = VoterSet.EMPTY;

    Site(Path root) {
        this.root = root;
    }

    private static RegisterBrokerRecord broker(int id, boolean fenced) {
        return new RegisterBrokerRecord(
                id, 1, new UUID(2, id), List.of(), List.of(), null, fenced, false, false, List.of(), null);
    }

    private static PartitionRecord partition(UUID topic) {
        int[] replicas = {101, 102};
        return PartitionRecord.created(topic, 0, replicas, replicas, List.of(new UUID(3, 101), new UUID(3, 102)));
    }

    Site withStaticVoters(int... ids) {
        quorumSetting = "controller.quorum.voters="
                + Arrays.stream(ids).mapToObj(id -> id + "@localhost:900" + id).collect(Collectors.joining(","));
        return this;
    }

    Site withDynamicVoters(int... ids) {
        quorumSetting = "controller.quorum.bootstrap.servers=localhost:9001";
        for (int id : ids) {
            var endpoint = new Endpoint("CONTROLLER", "old-host", 9000 + id);
            voters = voters.with(
                    new Voter(new ReplicaKey(id, new UUID(3, id)), List.of(endpoint), VersionRange.SUPPORTED));
        }
        return this;
    }

    Path directory(int id) {
        return root.resolve("node" + id);
    }

    Path segment(int id) {
        return directory(id).resolve("__cluster_metadata-0/00000000000000000000.log");
    }

    Path file(String name) {
        return root.resolve(name);
    }

    Path settings(int id) throws IOException {
        return Files.writeString(
                root.resolve(id + ".properties"),
                "process.roles=controller\nnode.id=" + id + "\nlisteners=CONTROLLER://localhost:900" + id
                        + "\ncontroller.listener.names=CONTROLLER\nlog.dirs=" + directory(id) + "\n" + quorumSetting);
    }

    Path formatted(int id, String clusterId) {
        new DirectoryFormatter(Disk.real(), directory(id), new MetaProperties(clusterId, id, new UUID(3, id)))
                .formatPlain();
        return directory(id);
    }

    /** A directory whose log holds that many of {@link #HISTORY}'s batches. */
    Path node(int id, int batches) {
        formatted(id, CLUSTER);
        try (StorageDirectory directory = open(id)) {
            directory.store().saveElection(ElectionState.unattached(7), new Membership(0, VoterSet.EMPTY));
            MetadataLog log = directory.log();
            List<ControlRecord> opening =
                    new ArrayList<>(List.of(new ControlRecord.LeaderChange(1, List.of(1), List.of(1))));
            if (!voters.isEmpty()) {
                opening.addAll(List.of(new ControlRecord.KRaftVersion(1), new ControlRecord.Voters(voters)));
            }
            log.appendControl(5, START_MS, opening);
            for (int i = 0; i < batches; i++) {
                var builder = new BatchBuilder();
                for (MetadataRecord record : HISTORY.get(i)) {
                    byte[] value = RecordCodec.toBytes(record, MetadataVersion.LATEST);
                    builder.add(value.length).put(value);
                }
                log.appendAsLeader(
                        5,
                        builder.build(log.endOffset(), 5, START_MS + 60_000L * (i + 1))
                                .bytes());
            }
        }
        return directory(id);
    }

    StorageDirectory open(int id) {
        return StorageDirectory.open(Disk.real(), directory(id), id, LogOptions.DEFAULTS, new SplittableRandom(1));
    }

    void cutLog(int id) throws IOException {
        byte[] log = Files.readAllBytes(segment(id));
        Files.write(segment(id), Arrays.copyOf(log, log.length - 10));
    }

    void hold(int broker, String partition, UUID topicId) throws IOException {
        Path folder = Files.createDirectory(directory(broker).resolve(partition));
        Files.writeString(folder.resolve("partition.metadata"), "version: 0\ntopic_id: " + Uuids.text(topicId));
    }

    static Invocation quorate(Object... words) {
        return Invocation.of(Stream.of(words)
                .flatMap(word -> word instanceof List<?> several ? several.stream() : Stream.of(word))
                .map(Object::toString)
                .toArray(String[]::new));
    }

    static Invocation succeeds(Object... words) {
        Invocation run = quorate(words);
        assertThat(run.exitCode()).as(run.err()).isZero();
        return run;
    }

    static String refusal(Object... words) {
        Invocation run = quorate(words);
        assertThat(run.exitCode()).as(run.out() + run.err()).isEqualTo(ExitCode.FAILED);
        return run.err();
    }

    public static Terminal silent() {
        var nowhere = new PrintWriter(Writer.nullWriter());
        return new Terminal(new BufferedReader(Reader.nullReader()), nowhere, nowhere, false);
    }

    static Committed stateOf(Path path) {
        try (Copy copy = Copy.open(path, silent())) {
            return copy.state(silent());
        }
    }
}
