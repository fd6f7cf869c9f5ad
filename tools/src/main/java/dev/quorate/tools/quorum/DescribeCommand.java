package dev.quorate.tools.quorum;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.SearchResult;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "describe",
        description = "Shows the leader, the voters and the observers. With no leader, shows what each node says.",
        footer = "%nExample:%n  quorate metadata-quorum --bootstrap-controller localhost:9093 describe --replication")
final class DescribeCommand extends QuorumSubcommand {
    @Option(names = "--status", description = "A summary.")
    private boolean status;

    @Option(names = "--replication", description = "How far each voter and observer has come.")
    private boolean replication;

    @Option(names = "--human-readable", description = "With --replication, show times as ages.")
    private boolean humanReadable;

    @Mixin
    private final JsonOption json = new JsonOption();

    @Override
    protected int run(Terminal terminal) {
        if (status == replication) {
            throw usageError("Give either --status or --replication.");
        }
        if (humanReadable && !replication) {
            throw usageError("--human-readable goes only with --replication.");
        }
        try (ClusterClient client = cluster().connect()) {
            SearchResult search = client.findLeader(ClusterClient.BRIEF_WAIT_MS);
            if (!(search instanceof SearchResult.Found found)) {
                return LeaderlessReport.print((SearchResult.NoLeader) search, List.of(), json, terminal);
            }
            QuorumReport report = new QuorumReport(QuorumView.of(found.response()), terminal);
            if (json.isWanted()) {
                report.printJson(client.describeCluster().clusterId());
            } else if (status) {
                report.printStatus(client.describeCluster().clusterId());
            } else {
                report.printReplication(humanReadable);
            }
            return ExitCode.OK;
        }
    }
}
