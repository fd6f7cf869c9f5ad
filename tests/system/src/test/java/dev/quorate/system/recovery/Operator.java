package dev.quorate.system.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Follows the manual's recovery runbooks on a cluster, recovering on controller 1. Each returns its plan. */
final class Operator {
    private final Cluster cluster;
    private final ClusterNode first;
    private final List<ClusterNode> others;
    private Runnable afterEachBroker = () -> {};

    Operator(Cluster cluster) {
        this.cluster = cluster;
        first = cluster.node(1);
        others = cluster.controllers().subList(1, cluster.controllers().size());
    }

    /** Runs a command in this JVM. A list among the words is spread out. */
    static Result quorate(Object... words) {
        return Result.ofQuorate(Stream.of(words)
                .flatMap(word -> word instanceof Collection<?> several ? several.stream() : Stream.of(word))
                .map(Object::toString)
                .toArray(String[]::new));
    }

    /** The flags that show these brokers' directories themselves. */
    static List<Object> directoriesOf(List<ClusterNode> brokers) {
        List<Object> flags = new ArrayList<>();
        brokers.forEach(broker -> flags.addAll(List.of("--broker-copy", broker.dataDirectory())));
        return flags;
    }

    /** What must hold before the next broker is restarted. */
    Operator afterEachBroker(Runnable check) {
        afterEachBroker = check;
        return this;
    }

    Path file(String name) {
        return cluster.directory().resolve(name);
    }

    Path takeBackup() {
        new Runbook("Take a backup", cluster)
                .run("On any machine", List.of(first))
                .end();
        return file("metadata.backup");
    }

    void collectCopies() {
        new Runbook("Collect the brokers' copies", cluster)
                .run("On **every** broker", cluster.brokers())
                .step(
                        "Bring the files",
                        () -> assertThat(file("broker-103.backup")).exists())
                .end();
    }

    String recoverFromASurvivor() {
        return recover(new Runbook("Recover from a survivor", cluster).step("Stop every controller", this::stopQuorum));
    }

    String restore() {
        return recover(new Runbook("Restore", cluster).step("Keep the old controllers away", this::stopQuorum));
    }

    String letHeldBackBrokersIn() {
        return recover(
                new Runbook("Let a held-back broker in", cluster).step("Stop every controller", this::stopQuorum));
    }

    private String recover(Runbook book) {
        String plan =
                book.step("Collect the brokers' copies", this::collectCopies).run("On one", first);
        finish(book);
        return plan;
    }

    /** @param move changes the nodes' settings */
    String moveVoters(Runnable move, String voters) {
        var book = new Runbook(
                "Move the voters",
                cluster,
                Map.of("OTHER_DIR", others.get(0).dataDirectory().toString(), "VOTERS", voters));
        book.step("Correct `listeners`", () -> {
            stopQuorum();
            move.run();
        });
        String plan = book.run("On one controller", first);
        book.step("as for a static quorum", this::startStaticQuorum).end();
        return plan;
    }

    /** @param beforeBrokersRestart runs while the new quorum is up and the brokers are as they were */
    String rollBack(long offset, Runnable beforeBrokersRestart) {
        var book = new Runbook("Roll back", cluster, Map.of("POINT", String.valueOf(offset)))
                .run("Take the state as of", List.of(first))
                .step("Stop every controller", this::stopQuorum)
                .step("Collect the brokers' copies", this::collectCopies);
        String plan = book.run("read the plan", first);
        book.run("carry it out", List.of(first)).step("Start the quorum", this::startQuorum);
        beforeBrokersRestart.run();
        book.step("Bring the brokers back", this::bringBrokersBack).end();
        return plan;
    }

    String bringStrayFoldersBack(String topic) {
        var book = new Runbook("Bring stray folders back", cluster, Map.of("TOPIC", topic))
                .step("Stop every broker, and then every controller", () -> {
                    cluster.brokers().forEach(ClusterNode::requestStop);
                    cluster.brokers().forEach(ClusterNode::awaitExit);
                    stopQuorum();
                })
                .step("Collect the brokers' copies", this::collectCopies);
        String plan = book.run("put the topic back", first);
        finish(book.run("give the folders their old names", cluster.brokers()));
        return plan;
    }

    private void finish(Runbook book) {
        book.step("Start the quorum", this::startQuorum)
                .step("Bring the brokers back", this::bringBrokersBack)
                .end();
    }

    private void stopQuorum() {
        cluster.controllers().forEach(ClusterNode::kill);
    }

    void startQuorum() {
        if (first.settings().containsKey("controller.quorum.voters")) {
            startStaticQuorum();
            return;
        }
        var book = new Runbook("Start a dynamic quorum", cluster);
        first.start();
        book.run("Start the recovered controller", List.of(first));
        others.forEach(ClusterNode::wipe);
        book.run("empty the directory and format it", others);
        others.forEach(ClusterNode::start);
        book.run("Start each of them, and add it", others).end();
    }

    private void startStaticQuorum() {
        new Runbook("Start a static quorum", cluster)
                .run("to each other voter", others)
                .run("Delete every copy", List.of(first))
                .step("Start all the voters", () -> cluster.controllers().forEach(ClusterNode::start))
                .end();
    }

    private void bringBrokersBack() {
        var book = new Runbook("Bring the brokers back", cluster)
                .step("Start the brokers that are down, and then restart the others", this::restartBrokers)
                .step("Collect the brokers' copies", this::collectCopies);
        assertThat(book.run("Compare them", first)).contains("Every registered broker's copy agrees");
        book.end();
    }

    private void restartBrokers() {
        List<ClusterNode> running =
                cluster.brokers().stream().filter(ClusterNode::isRunning).toList();
        cluster.start().awaitLeader();
        for (ClusterNode broker : running) {
            afterEachBroker.run();
            broker.stop();
            // A Kafka broker opens its port only once it is unfenced.
            broker.start().awaitListening();
        }
        cluster.awaitReady();
        afterEachBroker.run();
    }

    static List<Integer> voters(Cluster cluster) {
        return cluster.client().describeQuorum().currentVoters().stream()
                .map(voter -> voter.replicaId())
                .sorted()
                .toList();
    }
}
