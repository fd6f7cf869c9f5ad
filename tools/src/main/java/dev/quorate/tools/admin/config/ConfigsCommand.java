package dev.quorate.tools.admin.config;

import dev.quorate.node.foundation.settings.SettingsFile;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterOptions;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** With the flags of Kafka's {@code kafka-configs.sh}. */
@Command(
        name = "configs",
        description = "Describes and changes configs, client quotas, SCRAM credentials and log levels.",
        footer =
                "%nExample:%n  quorate configs --bootstrap-server localhost:9092 --alter --topic orders --add-config retention.ms=60000")
public final class ConfigsCommand extends Subcommand {
    @Option(names = "--describe", description = "Print what is set on the entity, or on each of its type.")
    private boolean describe;

    @Option(names = "--all", description = "With --describe, inherited and default values too.")
    private boolean all;

    @Option(names = "--alter", description = "Change what is set on the entity.")
    private boolean alter;

    @Option(names = "--add-config", paramLabel = "K=V,K=[A,B]", description = "Values to set.")
    private final List<String> added = new ArrayList<>();

    @Option(names = "--add-config-file", paramLabel = "FILE", description = "A properties file of values to set.")
    private @Nullable Path addedFile;

    @Option(names = "--delete-config", paramLabel = "KEY", split = ",", description = "Keys to unset.")
    private final List<String> deleted = new ArrayList<>();

    @Mixin
    private final EntityOptions entityOptions = new EntityOptions();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final JsonOption json = new JsonOption();

    @Override
    protected int run(Terminal terminal) throws GeneralSecurityException {
        if (describe == alter) {
            throw usageError("Give either --describe or --alter.");
        }
        List<Entity> entities = entityOptions.entities();
        Map<String, @Nullable String> changes = changes();
        if (alter == changes.isEmpty()) {
            throw usageError("--alter goes with --add-config, --add-config-file or --delete-config, and they with it.");
        }
        if (alter && entities.stream().anyMatch(entity -> entity.name() == null)) {
            throw usageError("Name what to change with --entity-name or --entity-default.");
        }
        try (var admin = new Admin(cluster, terminal)) {
            if (alter) {
                alter(admin, entities, changes);
            } else if (json.isWanted()) {
                List<Fields> described = new ArrayList<>();
                describe(admin, entities, configs -> described.add(configs.toFields()));
                terminal.printJson(described);
            } else {
                describe(admin, entities, configs -> configs.lines().forEach(terminal::println));
            }
        }
        return ExitCode.OK;
    }

    private void describe(Admin admin, List<Entity> entities, Consumer<EntityConfigs> sink) {
        Entity first = entities.get(0);
        if (!first.type().hasQuotas()) {
            new ResourceConfigs(admin, first.type())
                    .describe(first.name(), all ? ResourceConfigs.Extent.ALL : ResourceConfigs.Extent.OWN, sink);
            return;
        }
        new ClientQuotas(admin, entities).describe(sink);
        if (canHaveCredentials(entities)) {
            new UserCredentials(admin).describe(first.name(), sink);
        }
    }

    private void alter(Admin admin, List<Entity> entities, Map<String, @Nullable String> changes)
            throws GeneralSecurityException {
        Entity first = entities.get(0);
        String name = Objects.requireNonNull(first.name());
        if (!first.type().hasQuotas()) {
            new ResourceConfigs(admin, first.type()).alter(name, changes);
        } else if (changes.keySet().stream().noneMatch(UserCredentials::isMechanism)) {
            new ClientQuotas(admin, entities).alter(changes);
        } else if (canHaveCredentials(entities) && changes.keySet().stream().allMatch(UserCredentials::isMechanism)) {
            new UserCredentials(admin).alter(name, changes);
        } else {
            throw usageError("Change credentials for one named user, and apart from quotas.");
        }
        admin.terminal()
                .println(
                        first.isDefault()
                                ? "Completed updating default config for "
                                        + first.type().plural() + " in the cluster."
                                : "Completed updating config for " + first.type().singular + " " + name + ".");
    }

    private static boolean canHaveCredentials(List<Entity> entities) {
        return entities.size() == 1
                && entities.get(0).type() == EntityType.USERS
                && !entities.get(0).isDefault();
    }

    private Map<String, @Nullable String> changes() {
        Map<String, @Nullable String> changes = new LinkedHashMap<>();
        if (addedFile != null) {
            changes.putAll(SettingsFile.read(addedFile));
            if (changes.isEmpty() && added.isEmpty() && deleted.isEmpty()) {
                throw new CommandException(addedFile + " sets nothing. Write a KEY=VALUE on each line.");
            }
        }
        added.forEach(list -> changes.putAll(ConfigList.parse(list)));
        for (String key : deleted) {
            if (changes.put(key.strip(), null) != null) {
                throw usageError(key + " is both added and deleted.");
            }
        }
        return changes;
    }
}
