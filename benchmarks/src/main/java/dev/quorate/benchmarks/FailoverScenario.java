package dev.quorate.benchmarks;

import dev.quorate.harness.ClusterNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The time without writes when the leader goes away, in each of three ways. */
final class FailoverScenario implements Scenario {
    private static final Row KILLED = Row.millis("Leader killed, until the next committed write", 10);
    private static final Row FROZEN = Row.millis("Leader frozen (SIGSTOP), until the next committed write", 2.5);
    private static final Row STOPPED = Row.millis("Leader stopped (SIGTERM), until the next committed write", 3);

    @Override
    public String name() {
        return "failover";
    }

    @Override
    public List<Row> rows() {
        return List.of(KILLED, FROZEN, STOPPED);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum())) {
            figures.record(KILLED, outageMillis(stage, FailoverScenario::kill));
            figures.record(FROZEN, outageMillis(stage, ClusterNode::pause));
            figures.record(STOPPED, outageMillis(stage, ClusterNode::requestStop));
        }
    }

    static void kill(ClusterNode node) {
        node.process().destroyForcibly();
    }

    /** From the signal until another node has committed a write. Afterwards all three run again. */
    static double outageMillis(Stage stage, Consumer<ClusterNode> signal) {
        stage.writeOneByOne(Stage.SETTLING);
        stage.awaitReplicated();
        ClusterNode leader = stage.leader();
        List<ClusterNode> survivors = new ArrayList<>(stage.cluster.controllers());
        survivors.remove(leader);
        stage.requireNoUnforcedElection();
        signal.accept(leader);
        double millis = Stage.millisOf(() -> stage.writeThroughAny(survivors));
        leader.kill();
        stage.acceptElections();
        leader.start().awaitListening();
        stage.awaitReplicated();
        return millis;
    }
}
