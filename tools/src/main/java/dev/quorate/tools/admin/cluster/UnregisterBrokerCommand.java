package dev.quorate.tools.admin.cluster;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.broker.BrokerPartitions;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Confirmation;
import dev.quorate.tools.client.Refusals;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.message.UnregisterBrokerResponseData;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "unregister",
        description = "Forgets a broker that is gone for good. Its replicas are not moved.",
        footer = "%nExample:%n  quorate cluster unregister --bootstrap-controller localhost:9093 --id 104")
final class UnregisterBrokerCommand extends ClusterSubcommand {
    @Option(
            names = {"-i", "--id"},
            paramLabel = "ID",
            required = true,
            description = "The broker.")
    private int id;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Override
    void run(Admin admin) {
        List<String> plan = new ArrayList<>(List.of("Unregister broker " + id
                + ". It leaves every ISR and, if it is still running, serves nothing until it is restarted."));
        try {
            plan.addAll(new BrokerPartitions(admin, id).lossesIfGone());
        } catch (CommandException e) {
            plan.add("Not checked: whether it holds a partition's only replica. " + e.getMessage());
        }
        confirmation.require(admin.terminal(), plan);
        var response = admin.write(
                Apis.UNREGISTER_BROKER,
                new UnregisterBrokerRequestData().setBrokerId(id),
                UnregisterBrokerResponseData::errorCode);
        Refusals.check("unregister broker " + id, response.errorCode(), response.errorMessage());
        admin.terminal().println("Broker " + id + " is no longer registered.");
    }
}
