package dev.quorate.tools.source;

import dev.quorate.node.foundation.settings.ConfigProviders;
import dev.quorate.node.foundation.settings.SettingsFile;
import dev.quorate.tools.client.ClusterOptions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mixin for commands that read a live quorum's log. Only controllers serve it, even if a broker names them. */
public final class LiveSourceOptions {
    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = "--controller-config",
            paramLabel = "FILE",
            description = "Client settings for the controllers, if they differ from those for --bootstrap-server.")
    private @Nullable Path controllerSettings;

    public boolean isGiven() {
        return cluster.isGiven();
    }

    public QuorumSource connect() {
        return QuorumSource.connect(
                cluster,
                controllerSettings == null
                        ? cluster.settings()
                        : ConfigProviders.resolve(SettingsFile.read(controllerSettings)));
    }
}
