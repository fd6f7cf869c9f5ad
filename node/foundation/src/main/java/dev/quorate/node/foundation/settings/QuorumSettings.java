package dev.quorate.node.foundation.settings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * Who the voters are and how patient they are: the {@code controller.quorum.*} settings. A time is empty unless the
 * user set it, because the defaults belong to the Raft loop and are shorter than Kafka's.
 *
 * @param voters in order of node id; empty in a dynamic quorum
 */
public record QuorumSettings(
        Map<Integer, HostPort> voters,
        List<HostPort> bootstrapServers,
        boolean autoJoin,
        OptionalInt fetchTimeoutMs,
        OptionalInt electionTimeoutMs,
        OptionalInt electionBackoffMaxMs,
        OptionalInt requestTimeoutMs,
        OptionalInt retryBackoffMs) {
    private static final String VOTERS = "controller.quorum.voters";
    private static final String BOOTSTRAP_SERVERS = "controller.quorum.bootstrap.servers";

    static QuorumSettings read(RawSettings raw) {
        var bootstrapServers = new ArrayList<HostPort>();
        for (String item : raw.list(BOOTSTRAP_SERVERS)) {
            bootstrapServers.add(HostPort.parseRemote(item, BOOTSTRAP_SERVERS));
        }
        return new QuorumSettings(
                voters(raw),
                List.copyOf(bootstrapServers),
                raw.flag("controller.quorum.auto.join.enable", false),
                raw.optionalInt("controller.quorum.fetch.timeout.ms", 1),
                raw.optionalInt("controller.quorum.election.timeout.ms", 1),
                raw.optionalInt("controller.quorum.election.backoff.max.ms", 0),
                raw.optionalInt("controller.quorum.request.timeout.ms", 1),
                raw.optionalInt("controller.quorum.retry.backoff.ms", 0));
    }

    private static Map<Integer, HostPort> voters(RawSettings raw) {
        var voters = new TreeMap<Integer, HostPort>();
        for (String item : raw.list(VOTERS)) {
            int at = item.indexOf('@');
            OptionalLong id = RawSettings.parse(item.substring(0, Math.max(at, 0)), 0, Integer.MAX_VALUE);
            if (id.isEmpty()) {
                throw raw.invalid(VOTERS, "Write each voter as ID@HOST:PORT.");
            }
            if (voters.put((int) id.getAsLong(), HostPort.parseRemote(item.substring(at + 1), VOTERS)) != null) {
                throw raw.invalid(VOTERS, "Give each voter an id of its own.");
            }
        }
        return Collections.unmodifiableMap(voters);
    }

    void checkFor(int nodeId, Roles roles) {
        if (voters.isEmpty() && bootstrapServers.isEmpty()) {
            throw new SettingsException(
                    "No controllers are named. Set " + VOTERS + " for a static quorum, or " + BOOTSTRAP_SERVERS + ".");
        }
        if (roles.isController() && !voters.isEmpty() && !voters.containsKey(nodeId)) {
            throw new SettingsException("node.id is " + nodeId + ", but " + VOTERS + " has only " + voters.keySet()
                    + ". Correct node.id, or add this controller to the list.");
        }
        if (!roles.isController() && voters.containsKey(nodeId)) {
            throw new SettingsException("node.id " + nodeId + " belongs to a controller in " + VOTERS
                    + ". Give this node an id of its own.");
        }
        if (autoJoin && !roles.isController()) {
            throw new SettingsException("Only a controller can join the voters. Remove"
                    + " controller.quorum.auto.join.enable, or add controller to process.roles.");
        }
    }
}
