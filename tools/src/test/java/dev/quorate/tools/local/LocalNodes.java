package dev.quorate.tools.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.tools.Invocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster of {@link LocalNode}s, and the commands aimed at it. Controllers have the ids from 1 up. */
public final class LocalNodes implements AutoCloseable {
    static final String CLUSTER_ID = "bG9jYWwtbm9kZXMtaWQtMQ";

    private static final long PATIENCE_SECONDS = 90;

    private final Path home;
    private final List<LocalNode> nodes = new ArrayList<>();
    private final List<LocalNode> voters = new ArrayList<>();

    public LocalNodes(Path home, int voterCount) {
        this.home = home;
        for (int id = 1; id <= voterCount; id++) {
            voters.add(new LocalNode(id, "controller", home));
        }
        nodes.addAll(voters);
    }

    /** A node that is no voter. The test formats and starts it. */
    public LocalNode add(int id, String roles) {
        LocalNode node = new LocalNode(id, roles, home).set("controller.quorum.bootstrap.servers", addresses());
        nodes.add(node);
        return node;
    }

    public List<LocalNode> voters() {
        return voters;
    }

    public LocalNode voter(int id) {
        return voters.get(id - 1);
    }

    public String addresses() {
        return join(LocalNode::address);
    }

    public LocalNodes listVoters() {
        voters.forEach(node -> node.set("controller.quorum.voters", join(each -> each.id + "@" + each.address())));
        return this;
    }

    public LocalNodes startStatic() {
        listVoters();
        voters.forEach(node -> node.format().start());
        return awaitHealthy();
    }

    public LocalNodes startDynamic() {
        String initial = join(each -> each.id + "@" + each.address() + ":ZGlyZWN0b3J5LW9mL" + each.id + "AAAA");
        voters.forEach(node -> node.set("controller.quorum.bootstrap.servers", addresses()));
        voters.forEach(node -> node.format("--initial-controllers", initial).start());
        return awaitHealthy();
    }

    public LocalNodes awaitHealthy() {
        succeed("metadata-quorum health --wait " + PATIENCE_SECONDS);
        return this;
    }

    /** Gives a voter the leadership. With a long fetch time-out on every voter, it then keeps it. */
    public LocalNode lead(int id) {
        eventually(() -> succeed("metadata-quorum transfer-leadership --to " + id));
        awaitHealthy();
        return voter(id);
    }

    /** Runs a command, written as on a command line without quotes, at the controllers. */
    public Invocation run(String command) {
        return runAt("--bootstrap-controller=" + addresses(), command);
    }

    public static Invocation runAt(String bootstrap, String command) {
        return Invocation.of(Stream.concat(Stream.of(command.split(" ")), Stream.of(bootstrap))
                .toArray(String[]::new));
    }

    public String succeed(String command) {
        Invocation run = run(command);
        assertThat(run.exitCode()).as(run.out() + run.err()).isZero();
        return run.out();
    }

    /** Repeats the assertions until they hold. */
    public static void eventually(Runnable assertions) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (true) {
            try {
                assertions.run();
                return;
            } catch (AssertionError notYet) {
                if (System.nanoTime() - deadline > 0) {
                    throw notYet;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(25));
            }
        }
    }

    private String join(Function<LocalNode, String> text) {
        return voters.stream().map(text).collect(Collectors.joining(","));
    }

    @Override
    public void close() {
        for (LocalNode node : nodes) {
            node.kill();
            node.releasePorts();
        }
    }
}
