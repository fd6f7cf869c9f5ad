package dev.quorate.benchmarks;

import dev.quorate.harness.ClusterNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Ten minutes at full load on a million partitions, with snapshots being written: no node may lose patience. */
final class StabilityScenario implements Scenario {
    private static final Duration LENGTH = Duration.ofMinutes(10);
    private static final int ROUNDS = 40;
    private static final String SETTING = "Ten minutes of 64 clients on 1,000,000 partitions: ";
    private static final Row ELECTIONS = new Row(SETTING + "elections", Row.Unit.COUNT, new Row.AtMost(0));
    private static final Row SNAPSHOTS = new Row(SETTING + "the leader's snapshots", Row.Unit.COUNT, new Row.None());
    private static final Row WRITES = new Row(SETTING + "writes", Row.Unit.PER_SECOND, new Row.None());

    @Override
    public String name() {
        return "stability";
    }

    @Override
    public Group group() {
        return Group.LARGE;
    }

    @Override
    public List<Row> rows() {
        return List.of(ELECTIONS, SNAPSHOTS, WRITES);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum())) {
            PartitionsScenario.MILLION.populate(stage);
            ClusterNode leader = stage.leader();
            Set<Path> snapshots = new HashSet<>(snapshotsOf(leader));
            int earlier = snapshots.size();
            long writes = 0;
            for (int round = 0; round < ROUNDS; round++) {
                writes += stage.writeConcurrently(64, LENGTH.dividedBy(ROUNDS));
                snapshots.addAll(snapshotsOf(leader));
            }
            Stage.require(snapshots.size() > earlier, "No snapshot was written");
            figures.record(ELECTIONS, stage.unforcedElections());
            figures.record(SNAPSHOTS, snapshots.size() - earlier);
            figures.record(WRITES, (double) writes / LENGTH.toSeconds());
        }
    }

    private static List<Path> snapshotsOf(ClusterNode node) {
        try (Stream<Path> files = Files.list(node.metadataDirectory())) {
            return files.filter(file -> file.toString().endsWith(".checkpoint")).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
