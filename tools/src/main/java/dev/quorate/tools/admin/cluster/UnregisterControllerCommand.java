package dev.quorate.tools.admin.cluster;

import dev.quorate.image.MetadataVersion;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.FinalizedLevels;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Confirmation;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.Refusals;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ControllerRegistrationRequestData;
import org.apache.kafka.common.message.ControllerRegistrationResponseData;
import org.apache.kafka.common.message.UnregisterControllerRequestData;
import org.apache.kafka.common.message.UnregisterControllerResponseData;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "unregister-controller",
        description = "Forgets a controller that has left the quorum, so that it no longer holds back upgrades.",
        footer = "%nExample:%n  quorate cluster unregister-controller --bootstrap-controller localhost:9093 --id 4")
final class UnregisterControllerCommand extends ClusterSubcommand {
    @Option(
            names = {"-i", "--id"},
            paramLabel = "ID",
            required = true,
            description = "The controller.")
    private int id;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Override
    void run(Admin admin) {
        var quorum = ClusterClient.logOf(admin.client().describeQuorum());
        if (quorum.currentVoters().stream().anyMatch(voter -> voter.replicaId() == id)) {
            throw new CommandException(
                    "Controller " + id + " is a voter. Run 'quorate metadata-quorum remove-controller' first.");
        }
        short release = new FinalizedLevels(admin.client().apiVersions()).of(MetadataVersion.FEATURE_NAME);
        if (release >= MetadataVersion.V4_4_IV2.level()) {
            unregister(admin);
        } else {
            blankOut(admin);
        }
        admin.terminal().println("Controller " + id + " is no longer registered.");
    }

    private void unregister(Admin admin) {
        confirmation.require(admin.terminal(), List.of("Unregister controller " + id + "."));
        var request = new UnregisterControllerRequestData().setControllerId(id);
        var response = admin.write(Apis.UNREGISTER_CONTROLLER, request, UnregisterControllerResponseData::errorCode);
        Refusals.check("unregister controller " + id, response.errorCode(), response.errorMessage());
    }

    /**
     * An older log has no record for unregistering, and the stale registration may be what blocks the upgrade to one
     * that has. So it is replaced by one with no address that objects to no level.
     */
    private void blankOut(Admin admin) {
        if (!admin.isAtControllers()) {
            throw new CommandException("Below metadata.version " + MetadataVersion.V4_4_IV2
                    + " brokers cannot pass this on. Use --bootstrap-controller.");
        }
        if (!admin.nodes().containsKey(id)) {
            throw new CommandException(
                    "No controller " + id + " is registered. Check the id with 'quorate cluster list-endpoints'.");
        }
        confirmation.require(
                admin.terminal(),
                List.of("Replace the registration of controller " + id
                        + " with a blank one, since metadata.version is too old to delete it."));
        var request =
                new ControllerRegistrationRequestData().setControllerId(id).setIncarnationId(Uuid.randomUuid());
        for (Feature feature : Feature.values()) {
            request.features()
                    .add(new ControllerRegistrationRequestData.Feature()
                            .setName(feature.featureName())
                            .setMaxSupportedVersion(Short.MAX_VALUE));
        }
        var response =
                admin.write(Apis.CONTROLLER_REGISTRATION, request, ControllerRegistrationResponseData::errorCode);
        Refusals.check("blank out controller " + id, response.errorCode(), response.errorMessage());
    }
}
