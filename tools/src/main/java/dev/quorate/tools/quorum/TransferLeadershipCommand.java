package dev.quorate.tools.quorum;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.Refusals;
import org.apache.kafka.common.message.AddRaftVoterRequestData;
import org.apache.kafka.common.message.AddRaftVoterResponseData;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "transfer-leadership",
        description = "Has another voter catch up and take over. No acknowledged write is lost.",
        footer =
                "%nExample:%n  quorate metadata-quorum --bootstrap-controller localhost:9093 transfer-leadership --to 2")
final class TransferLeadershipCommand extends QuorumSubcommand {

    private static final int ANY_VOTER = -1;

    /** The leader takes no writes while its successor catches up, so that must not go on for long. */
    private static final int CATCH_UP_MS = 5_000;

    @Option(
            names = "--to",
            paramLabel = "ID",
            description = "The next leader. By default, the voter that is furthest along.")
    private @Nullable Integer successor;

    @Override
    protected int run(Terminal terminal) {
        try (ClusterClient client = cluster().connect()) {
            VoterChanges changes = new VoterChanges(client);
            QuorumView before = changes.quorum();
            if (successor != null && before.requireVoter(successor).equals(before.leader())) {
                terminal.println("Controller " + successor + " already leads, in epoch " + before.epoch() + ".");
                return ExitCode.OK;
            }
            AddRaftVoterResponseData response = requestTransfer(changes, client);
            QuorumView after =
                    response.errorCode() == 0 ? changes.awaitSuccessor() : QuorumView.of(client.describeQuorum());
            int leader = after.leader().id();
            judge(response, before.leader().id(), leader);
            terminal.println("Controller " + leader + " now leads, in epoch " + after.epoch() + ".");
            return ExitCode.OK;
        }
    }

    /** Who leads now counts for more than the reply, which may time out just as the successor takes over. */
    void judge(AddRaftVoterResponseData response, int oldLeader, int leader) {
        if (successor == null ? leader == oldLeader : leader != successor) {
            Refusals.check("transfer the leadership", response.errorCode(), response.errorMessage());
            throw new CommandException("Controller " + leader + " won the election instead. Try again.");
        }
    }

    private AddRaftVoterResponseData requestTransfer(VoterChanges changes, ClusterClient client) {
        if (!changes.quorum().isQuorate()) {
            throw new CommandException(
                    "The leader is stock Kafka, which hands over only when it stops. Restart controller "
                            + changes.quorum().leader().id() + " instead.");
        }
        if (!changes.leaderOffers(Apis.TRANSFER_LEADERSHIP)) {
            throw new CommandException("This broker cannot pass the request on. Use --bootstrap-controller.");
        }
        AddRaftVoterRequestData request = new AddRaftVoterRequestData()
                .setClusterId(null)
                .setVoterId(successor == null ? ANY_VOTER : successor)
                .setTimeoutMs(CATCH_UP_MS);
        return client.call(Apis.TRANSFER_LEADERSHIP, request);
    }
}
