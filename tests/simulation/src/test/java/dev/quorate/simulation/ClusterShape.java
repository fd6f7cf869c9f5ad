package dev.quorate.simulation;

import dev.quorate.node.foundation.settings.NodeSettings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The cluster that a seed runs on. The limits are tiny, so that seconds bring segments, snapshots and transactions.
 *
 * @param voters at the start
 * @param brokers numbered from {@link #BROKER}. Several have the default session, and a single one has a short one.
 */
record ClusterShape(Quorum quorum, int voters, int brokers, int fetchBytes, int snapshotEveryBytes, int idleMs) {
    static final int BROKER = 101;
    static final int OBSERVER = 201;
    static final String LISTENER = "CONTROLLER";
    static final int PORT = 9093;
    static final Path DIRECTORY = Path.of("/data");
    static final Path OTHER_DIRECTORY = Path.of("/other");

    private static final int MOST_CONTROLLERS = 5;
    private static final Map<List<Object>, NodeSettings> PARSED = new HashMap<>();

    enum Quorum {
        STATIC,
        /** Static, and an operator edits its voter list. */
        EDITED,
        /** Static until an operator raises kraft.version. */
        UPGRADED,
        DYNAMIC,
        AUTO_JOINING,
        /** Node 1 is always formatted with {@code --standalone}, and the others join it. */
        STANDALONE
    }

    /** How a node's settings name its directories. Its log is always in {@link #DIRECTORY}. */
    enum Directories {
        USUAL,
        REORDERED,
        METADATA_DIRECTORY_ADDED
    }

    static ClusterShape random(World world) {
        return new ClusterShape(
                world.pick(List.of(Quorum.values())),
                world.pick(List.of(1, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5)),
                1,
                world.pick(List.of(150, 600, 1 << 20)),
                world.pick(List.of(1500, 6000, 1 << 20)),
                world.pick(List.of(0, 500)));
    }

    static ClusterShape withSeveralBrokers(World world) {
        return new ClusterShape(
                world.pick(List.of(Quorum.STATIC, Quorum.STATIC, Quorum.DYNAMIC)),
                world.pick(List.of(1, 2, 3, 3, 3, 3, 4, 5)),
                world.pick(List.of(3, 3, 4, 5)),
                1 << 20,
                1 << 20,
                world.pick(List.of(0, 0, 0, 500)));
    }

    boolean startsDynamic() {
        return listsInitialControllers() || quorum == Quorum.STANDALONE;
    }

    boolean staysStatic() {
        return quorum == Quorum.STATIC || quorum == Quorum.EDITED;
    }

    boolean listsInitialControllers() {
        return quorum == Quorum.DYNAMIC || quorum == Quorum.AUTO_JOINING;
    }

    boolean isStandalone(int id) {
        return quorum == Quorum.STANDALONE && id == 1;
    }

    /** Including those that wait to be made voters. */
    int controllers() {
        return switch (quorum) {
            case STATIC, STANDALONE -> voters;
            case EDITED -> Math.min(voters + 2, MOST_CONTROLLERS + 1);
            case UPGRADED -> Math.min(voters + 1, MOST_CONTROLLERS);
            case DYNAMIC, AUTO_JOINING -> Math.min(voters + 2, MOST_CONTROLLERS);
        };
    }

    List<Integer> firstVoters() {
        return upTo(voters);
    }

    /** @param voterList empty if the operator has taken that setting out */
    List<Integer> bootstrapServers(int id, List<Integer> voterList) {
        boolean awaitsUpgrade = quorum == Quorum.UPGRADED && id > voters && id < BROKER;
        return startsDynamic() || awaitsUpgrade || voterList.isEmpty() ? upTo(controllers()) : List.of();
    }

    static String host(int id) {
        return "node-" + id;
    }

    NodeSettings settings(int id, List<Integer> voterList, Directories directories) {
        if (directories != Directories.USUAL || !voterList.equals(firstVoters())) {
            return NodeSettings.of(properties(id, voterList, directories));
        }
        return PARSED.computeIfAbsent(
                List.of(this, id), unused -> NodeSettings.of(properties(id, voterList, directories)));
    }

    private Map<String, String> properties(int id, List<Integer> voterList, Directories directories) {
        Map<String, String> values = new HashMap<>();
        values.put("node.id", String.valueOf(id));
        values.put("process.roles", id < BROKER ? "controller" : id == OBSERVER ? "observer" : "broker");
        values.put("listeners", (id < BROKER ? LISTENER : "PLAINTEXT") + "://" + host(id) + ":" + PORT);
        values.put("controller.listener.names", LISTENER);
        values.put("log.dirs", (directories == Directories.REORDERED ? OTHER_DIRECTORY + "," : "") + DIRECTORY);
        if (directories == Directories.METADATA_DIRECTORY_ADDED) {
            values.put("metadata.log.dir", OTHER_DIRECTORY.toString());
        }
        if (bootstrapServers(id, voterList).isEmpty()) {
            values.put("controller.quorum.voters", list(voterList, each -> each + "@" + host(each) + ":" + PORT));
        } else {
            boolean joins = id < BROKER && (quorum == Quorum.AUTO_JOINING || quorum == Quorum.STANDALONE);
            values.put(
                    "controller.quorum.bootstrap.servers",
                    list(bootstrapServers(id, voterList), each -> host(each) + ":" + PORT));
            values.put("controller.quorum.auto.join.enable", String.valueOf(joins));
        }
        values.put("controller.quorum.fetch.max.bytes", String.valueOf(fetchBytes));
        values.put("metadata.log.max.record.bytes.between.snapshots", String.valueOf(snapshotEveryBytes));
        values.put("metadata.max.idle.interval.ms", String.valueOf(idleMs));
        if (brokers == 1) {
            values.put("internal.metadata.log.segment.bytes", "2500");
            values.put("internal.metadata.max.batch.size.in.bytes", "400");
            values.put("metadata.max.retention.bytes", "8000");
            values.put("quorate.scrub.interval.ms", "1000");
            values.put("broker.heartbeat.interval.ms", "300");
            values.put("broker.session.timeout.ms", "1500");
        } else {
            values.put("unclean.leader.election.enable", "true");
        }
        values.put("initial.broker.registration.timeout.ms", "600000");
        values.put("request.timeout.ms", "2000");
        return values;
    }

    private static List<Integer> upTo(int count) {
        return IntStream.rangeClosed(1, count).boxed().toList();
    }

    private static String list(List<Integer> ids, Function<Integer, String> entry) {
        return ids.stream().map(entry).collect(Collectors.joining(","));
    }
}
