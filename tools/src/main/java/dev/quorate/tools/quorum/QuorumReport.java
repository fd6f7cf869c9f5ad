package dev.quorate.tools.quorum;

import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Table;
import dev.quorate.tools.cli.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Prints a quorum. Scripts parse the text, so it is laid out exactly as Kafka's tool lays it out. */
record QuorumReport(QuorumView quorum, Terminal terminal) {
    void printStatus(String clusterId) {
        Replica slowest = quorum.slowestVoter();
        terminal.println("ClusterId:              " + clusterId);
        terminal.println("LeaderId:               " + quorum.leader().id());
        terminal.println("LeaderEpoch:            " + quorum.epoch());
        terminal.println("HighWatermark:          " + quorum.highWatermark());
        terminal.println("MaxFollowerLag:         " + quorum.lag(slowest));
        terminal.println("MaxFollowerLagTimeMs:   " + quorum.lagMs(slowest));
        terminal.println("CurrentVoters:          " + list(quorum.voters()));
        terminal.println("CurrentObservers:       " + list(quorum.observers()));
        warnOfRepairs();
    }

    void printReplication(boolean asAges) {
        Table table = new Table(
                "NodeId",
                "DirectoryId",
                "LogEndOffset",
                "Lag",
                "LastFetchTimestamp",
                "LastCaughtUpTimestamp",
                "Status");
        addRows(table, List.of(quorum.leader()), "Leader", asAges);
        addRows(table, withoutLeader(quorum.voters()), "Follower", asAges);
        addRows(table, withoutLeader(quorum.observers()), "Observer", asAges);
        table.printTo(terminal);
        warnOfRepairs();
    }

    void printJson(String clusterId) {
        terminal.printJson(new Fields()
                .with("clusterId", clusterId)
                .with("leaderId", quorum.leader().id())
                .with("leaderEpoch", quorum.epoch())
                .with("highWatermark", quorum.highWatermark())
                .withEach("voters", quorum.voters(), this::toFields)
                .withEach("observers", quorum.observers(), this::toFields));
    }

    private void warnOfRepairs() {
        for (Replica voter : quorum.voters()) {
            if (voter.inRepair()) {
                terminal.warn("Voter " + voter.id() + " is in repair, and cannot vote until it has caught up.");
            }
        }
    }

    private List<Replica> withoutLeader(List<Replica> members) {
        List<Replica> others = new ArrayList<>(members);
        others.remove(quorum.leader());
        return others;
    }

    private void addRows(Table table, List<Replica> members, String role, boolean asAges) {
        for (Replica member : members) {
            table.row(
                    member.id(),
                    member.directoryId(),
                    member.logEndOffset(),
                    quorum.lag(member),
                    time(member.lastFetchMs(), asAges),
                    time(member.lastCaughtUpMs(), asAges),
                    role);
        }
    }

    /** Ages count from the leader's own entry, which is the time of its answer, so this machine's clock is unused. */
    private String time(long wallMs, boolean asAge) {
        return asAge && wallMs >= 0
                ? Math.max(0, quorum.leader().lastFetchMs() - wallMs) + " ms ago"
                : Long.toString(wallMs);
    }

    private static String list(List<Replica> members) {
        StringJoiner list = new StringJoiner(", ", "[", "]");
        for (Replica member : members) {
            StringJoiner fields = new StringJoiner(", ", "{", "}").add("\"id\": " + member.id());
            if (member.hasDirectoryId()) {
                fields.add("\"directoryId\": \"" + member.directoryId() + "\"");
            }
            if (!member.endpoints().isEmpty()) {
                StringJoiner endpoints = new StringJoiner("\", \"", "\"endpoints\": [\"", "\"]");
                for (NamedAddress endpoint : member.endpoints()) {
                    endpoints.add(endpoint.toString());
                }
                fields.add(endpoints.toString());
            }
            list.add(fields.toString());
        }
        return list.toString();
    }

    private Fields toFields(Replica member) {
        return new Fields()
                .with("id", member.id())
                .with("directoryId", member.hasDirectoryId() ? member.directoryId() : null)
                .with("logEndOffset", member.logEndOffset())
                .with("lag", quorum.lag(member))
                .with("lastFetchTimestamp", member.lastFetchMs())
                .with("lastCaughtUpTimestamp", member.lastCaughtUpMs())
                .with("inRepair", member.inRepair())
                .with("endpoints", member.endpoints());
    }
}
