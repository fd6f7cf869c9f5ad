package dev.quorate.tools.quorum;

import dev.quorate.monitor.health.CheckupComparison;
import dev.quorate.monitor.health.CheckupReply;
import dev.quorate.monitor.health.Finding;
import dev.quorate.monitor.health.QuorumHealth;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.SearchResult;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "health",
        description = {
            "Says whether a write can commit, what is wrong, and how many more failures the quorum can take.",
            "Exits with 0 if it is healthy, 3 if it needs attention, and 1 if it does not work."
        },
        footer = "%nExample:%n  quorate metadata-quorum --bootstrap-controller localhost:9093 health --can-stop 2")
final class HealthCommand extends QuorumSubcommand {
    private static final long PAUSE_NANOS = 100_000_000;

    /** Each look at a broker's partitions reads all of them. */
    private static final long CAN_STOP_PAUSE_NANOS = 500_000_000;

    private static final int MOST_LEADERS_WATCHED = 3;

    @Option(
            names = "--can-stop",
            paramLabel = "ID",
            description = "Exit with 0 if the quorum and every partition can do without this controller or broker,"
                    + " and with 1 if not.")
    private @Nullable Integer toStop;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "Check again, for this long, until the answer is good.")
    private int waitSeconds;

    @Mixin
    private final JsonOption json = new JsonOption();

    @Override
    protected int run(Terminal terminal) {
        long deadline = Clock.SYSTEM.monotonicMs() + TimeUnit.SECONDS.toMillis(waitSeconds);
        try (var admin = new Admin(cluster(), terminal)) {
            ClusterClient client = admin.client();
            int leadersLost = 0;
            while (true) {
                SearchResult search = client.findLeader(ClusterClient.BRIEF_WAIT_MS);
                Optional<HealthReport> report =
                        search instanceof SearchResult.Found found ? examine(admin, found) : Optional.empty();
                boolean timeIsUp = Clock.SYSTEM.monotonicMs() >= deadline;
                if (report.isPresent()) {
                    if (timeIsUp || report.get().exitCode() == ExitCode.OK) {
                        return print(report.get(), terminal);
                    }
                } else if (search instanceof SearchResult.NoLeader noLeader) {
                    if (timeIsUp) {
                        List<Finding> findings =
                                findings(noLeader.voters(), NodeHealthRequests.ofThoseThatAnswered(client, noLeader));
                        return LeaderlessReport.print(noLeader, findings, json, terminal);
                    }
                } else if (timeIsUp && ++leadersLost == MOST_LEADERS_WATCHED) {
                    return printUnsettled(client, (SearchResult.Found) search, terminal);
                }
                LockSupport.parkNanos(toStop == null ? PAUSE_NANOS : CAN_STOP_PAUSE_NANOS);
            }
        }
    }

    /** Empty if the leader went meanwhile. */
    private Optional<HealthReport> examine(Admin admin, SearchResult.Found found) {
        return QuorumWatch.ofAWrite(admin.client(), found.response(), toStop != null)
                .map(watch -> {
                    QuorumView quorum = QuorumView.of(watch.last());
                    var health =
                            new QuorumHealth(watch.replication(), NodeHealthRequests.ofVoters(admin.client(), quorum));
                    admin.forgetImage();
                    return new HealthReport(
                            health, quorum, toStop == null ? null : StopAdvice.on(toStop, health, quorum, admin));
                });
    }

    private int print(HealthReport report, Terminal terminal) {
        if (json.isWanted()) {
            terminal.printJson(report.toFields());
        } else {
            report.print(terminal);
        }
        return report.exitCode();
    }

    private int printUnsettled(ClusterClient client, SearchResult.Found last, Terminal terminal) {
        QuorumView quorum = QuorumView.of(last.response());
        List<Finding> findings = findings(
                Set.copyOf(quorum.voters().stream().map(Replica::id).toList()),
                NodeHealthRequests.ofVoters(client, quorum));
        String cause = MOST_LEADERS_WATCHED + " leaders in a row went while the quorum was being checked.";
        if (json.isWanted()) {
            terminal.printJson(
                    LeaderlessReport.verdict(cause).withEach("findings", findings, FindingsReport::toFields));
        } else {
            terminal.println("There is no lasting leader. " + cause);
            FindingsReport.print(findings, terminal);
        }
        return ExitCode.FAILED;
    }

    /** With no leader to say who the voters are, every controller that answered is heard. */
    private static List<Finding> findings(Set<Integer> voters, List<CheckupReply> accounts) {
        Set<Integer> ids = new TreeSet<>(voters);
        accounts.stream().map(CheckupReply::nodeId).filter(id -> id >= 0).forEach(ids::add);
        return new CheckupComparison(ids, accounts).findings(Set.of());
    }
}
