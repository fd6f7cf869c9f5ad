package dev.quorate.tools.quorum;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.storage.Disk;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.SettingsSources;
import dev.quorate.tools.client.ClusterClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;

/**
 * A controller that is to become a voter.
 *
 * @param endpoints empty to let a Quorate leader take them from the controller's registration
 */
record NewVoter(int id, Uuid directoryId, List<NamedAddress> endpoints) {
    /** From its settings file and its directory, so only on its own machine. */
    static NewVoter fromSettings(Path file) {
        NodeSettings settings = SettingsSources.load(file, Map.of());
        if (!settings.roles().isController()) {
            throw new CommandException(file + " is not a controller's. Give the settings of the controller to add.");
        }
        Path directory = settings.directories().metadataDir();
        MetaProperties meta = MetaProperties.read(Disk.real(), directory);
        if (meta == null) {
            throw new CommandException(directory + " is not formatted. Format it with --no-initial-controllers and"
                    + " start the controller, then add it.");
        }
        meta.requireNode(settings.nodeId(), directory);
        List<NamedAddress> endpoints = new ArrayList<>();
        for (Listener listener : settings.listeners().forController()) {
            endpoints.add(new NamedAddress(listener.name(), listener.advertised()));
        }
        return new NewVoter(settings.nodeId(), Uuids.toKafka(meta.directoryId()), endpoints);
    }

    /** From what the cluster knows of a controller that is observing. */
    static NewVoter fromObserver(Replica observer, QuorumView quorum, ClusterClient client) {
        if (quorum.isQuorate()) {
            return new NewVoter(observer.id(), observer.directoryId(), List.of());
        }
        if (!client.bootstrap().isControllers()) {
            throw new CommandException("The address of controller " + observer.id() + " is unknown. Ask through"
                    + " --bootstrap-controller, or give its settings file with --command-config.");
        }
        var registered = client.describeCluster().brokers().find(observer.id());
        if (registered == null) {
            throw new NotYetException("Controller " + observer.id() + " has not registered, so its address is unknown."
                    + " Add --wait, or give its settings file with --command-config.");
        }
        String listener = quorum.leader().endpoints().get(0).listener();
        NamedAddress endpoint = new NamedAddress(listener, new HostPort(registered.host(), registered.port()));
        return new NewVoter(observer.id(), observer.directoryId(), List.of(endpoint));
    }

    /** As Kafka's tool words it. */
    String describe() {
        String identity = "controller " + id + " with directory id " + directoryId;
        return endpoints.isEmpty()
                ? identity
                : identity + " and endpoints: "
                        + endpoints.stream().map(NamedAddress::toString).collect(Collectors.joining(", "));
    }
}
