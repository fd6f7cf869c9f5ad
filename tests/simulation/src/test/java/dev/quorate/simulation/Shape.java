package dev.quorate.simulation;

import dev.quorate.node.settings.NodeSettings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The cluster that a seed runs on. The limits are tiny, so that seconds bring segments, snapshots and transactions.
 *
 * @param voters at the start
 */
record Shape(Quorum quorum, int voters, int fetchBytes, int snapshotEveryBytes, int idleMs) {
    static final int BROKER = 101;
    static final int OBSERVER = 201;
    static final String LISTENER = "CONTROLLER";
    static final int PORT = 9093;
    static final Path DIRECTORY = Path.of("/data");

    private static final int MOST_CONTROLLERS = 5;
    private static final Map<List<Object>, NodeSettings> PARSED = new HashMap<>();

    enum Quorum {
        STATIC,
        /** Static until an operator raises kraft.version. */
        UPGRADED,
        DYNAMIC,
        AUTO_JOINING
    }

    static Shape random(World world) {
        return new Shape(
                world.pick(List.of(Quorum.STATIC, Quorum.STATIC, Quorum.UPGRADED, Quorum.DYNAMIC, Quorum.AUTO_JOINING)),
                world.pick(List.of(1, 2, 3, 3, 3, 3, 3, 4, 5, 5)),
                world.pick(List.of(150, 600, 1 << 20)),
                world.pick(List.of(1500, 6000, 1 << 20)),
                world.pick(List.of(0, 500)));
    }

    boolean startsDynamic() {
        return quorum == Quorum.DYNAMIC || quorum == Quorum.AUTO_JOINING;
    }

    /** Including those that wait to be made voters. */
    int controllers() {
        return quorum == Quorum.STATIC ? voters : Math.min(voters + (startsDynamic() ? 2 : 1), MOST_CONTROLLERS);
    }

    /** How many disks may be damaged at once with a majority still sound. */
    int spareDisks() {
        return quorum == Quorum.STATIC ? (voters - 1) / 2 : Math.min(1, (voters - 1) / 2);
    }

    static String host(int id) {
        return "node-" + id;
    }

    NodeSettings settings(int id) {
        return PARSED.computeIfAbsent(List.of(this, id), unused -> NodeSettings.of(properties(id)));
    }

    private Map<String, String> properties(int id) {
        Map<String, String> values = new HashMap<>();
        values.put("node.id", String.valueOf(id));
        values.put("process.roles", id == BROKER ? "broker" : id == OBSERVER ? "observer" : "controller");
        values.put("listeners", (id < BROKER ? LISTENER : "PLAINTEXT") + "://" + host(id) + ":" + PORT);
        values.put("controller.listener.names", LISTENER);
        values.put("metadata.log.dir", DIRECTORY.toString());
        values.put("log.dirs", DIRECTORY.toString());
        if (startsDynamic() || (id > voters && id < BROKER)) {
            values.put("controller.quorum.bootstrap.servers", list(controllers(), each -> host(each) + ":" + PORT));
            values.put(
                    "controller.quorum.auto.join.enable", String.valueOf(quorum == Quorum.AUTO_JOINING && id < BROKER));
        } else {
            values.put("controller.quorum.voters", list(voters, each -> each + "@" + host(each) + ":" + PORT));
        }
        values.put("controller.quorum.fetch.max.bytes", String.valueOf(fetchBytes));
        values.put("metadata.log.max.record.bytes.between.snapshots", String.valueOf(snapshotEveryBytes));
        values.put("internal.metadata.log.segment.bytes", "2500");
        values.put("internal.metadata.max.batch.size.in.bytes", "400");
        values.put("metadata.max.retention.bytes", "8000");
        values.put("metadata.max.idle.interval.ms", String.valueOf(idleMs));
        values.put("quorate.scrub.interval.ms", "1000");
        values.put("broker.heartbeat.interval.ms", "300");
        values.put("broker.session.timeout.ms", "1500");
        values.put("initial.broker.registration.timeout.ms", "600000");
        values.put("request.timeout.ms", "2000");
        return values;
    }

    private static String list(int count, IntFunction<String> entry) {
        return IntStream.rangeClosed(1, count).mapToObj(entry).collect(Collectors.joining(","));
    }
}
