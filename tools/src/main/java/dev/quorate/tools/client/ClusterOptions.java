package dev.quorate.tools.client;

import dev.quorate.node.foundation.settings.ConfigProviders;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.SettingsException;
import dev.quorate.node.foundation.settings.SettingsFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** A mixin with Kafka's flags for reaching a cluster. They may come before or after a sub-command's name. */
public final class ClusterOptions {
    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init") // picocli fills it
    private CommandSpec command;

    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            scope = ScopeType.INHERIT,
            description = "Brokers to ask, separated by commas.")
    private @Nullable String brokers;

    @Option(
            names = "--bootstrap-controller",
            paramLabel = "HOST:PORT",
            scope = ScopeType.INHERIT,
            description = "Controllers to ask, separated by commas.")
    private @Nullable String controllers;

    @Option(
            names = "--command-config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "Client settings, such as security.protocol, ssl.* and sasl.*.")
    private @Nullable Path settingsFile;

    /** Whether the command line names a cluster. */
    public boolean isGiven() {
        return brokers != null || controllers != null;
    }

    public Optional<Path> settingsFile() {
        return Optional.ofNullable(settingsFile);
    }

    /** The contents of {@code --command-config}. */
    public Map<String, String> settings() {
        return settingsFile == null ? Map.of() : ConfigProviders.resolve(SettingsFile.read(settingsFile));
    }

    public Bootstrap bootstrap() {
        if (controllers != null && brokers == null) {
            return parse(Bootstrap.Kind.CONTROLLERS, controllers);
        }
        if (brokers != null && controllers == null) {
            return parse(Bootstrap.Kind.BROKERS, brokers);
        }
        throw new ParameterException(
                command.commandLine(), "Give either --bootstrap-server or --bootstrap-controller.");
    }

    public ClusterClient connect() {
        return new ClusterClient(bootstrap(), settings());
    }

    private Bootstrap parse(Bootstrap.Kind kind, String list) {
        List<HostPort> addresses = new ArrayList<>();
        try {
            for (String address : list.split(",", -1)) {
                addresses.add(HostPort.parseRemote(address.strip(), kind.flag()));
            }
        } catch (SettingsException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
        return new Bootstrap(kind, addresses);
    }
}
