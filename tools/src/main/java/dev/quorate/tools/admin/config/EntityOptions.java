package dev.quorate.tools.admin.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A mixin for the flags that name what is configured. The nth name or default belongs to the nth type. */
final class EntityOptions {
    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init") // picocli fills it
    private CommandSpec command;

    @Option(
            names = "--entity-type",
            paramLabel = "TYPE",
            description = "topics, brokers, broker-loggers, groups, client-metrics, users, clients or ips.")
    private final List<String> types = new ArrayList<>();

    @Option(names = "--entity-name", paramLabel = "NAME", description = "The entity of that type.")
    private final List<String> names = new ArrayList<>();

    @Option(names = "--entity-default", description = "The default of that type.")
    @SuppressWarnings("UnusedVariable") // Its place among the names is read from the parse result.
    private boolean[] defaults = {};

    private final List<Entity> shorthands = new ArrayList<>();

    @Option(names = "--topic", paramLabel = "NAME", description = "A topic.")
    void topic(String name) {
        add(EntityType.TOPICS, name);
    }

    @Option(names = "--broker", paramLabel = "ID", description = "A broker or a controller.")
    void broker(String id) {
        add(EntityType.BROKERS, id);
    }

    @Option(names = "--broker-logger", paramLabel = "ID", description = "A node's log levels.")
    void brokerLogger(String id) {
        add(EntityType.BROKER_LOGGERS, id);
    }

    @Option(names = "--group", paramLabel = "NAME", description = "A group.")
    void group(String name) {
        add(EntityType.GROUPS, name);
    }

    @Option(names = "--client-metrics", paramLabel = "NAME", description = "A subscription to client metrics.")
    void clientMetrics(String name) {
        add(EntityType.CLIENT_METRICS, name);
    }

    @Option(names = "--user", paramLabel = "NAME", description = "A user.")
    void user(String name) {
        add(EntityType.USERS, name);
    }

    @Option(names = "--client", paramLabel = "ID", description = "A client id.")
    void client(String id) {
        add(EntityType.CLIENTS, id);
    }

    @Option(names = "--ip", paramLabel = "ADDRESS", description = "An IP address.")
    void ip(String address) {
        add(EntityType.IPS, address);
    }

    @Option(names = "--broker-defaults", description = "The default for brokers.")
    void brokerDefaults(boolean given) {
        addDefault(EntityType.BROKERS, given);
    }

    @Option(names = "--user-defaults", description = "The default for users.")
    void userDefaults(boolean given) {
        addDefault(EntityType.USERS, given);
    }

    @Option(names = "--client-defaults", description = "The default for client ids.")
    void clientDefaults(boolean given) {
        addDefault(EntityType.CLIENTS, given);
    }

    @Option(names = "--ip-defaults", description = "The default for addresses.")
    void ipDefaults(boolean given) {
        addDefault(EntityType.IPS, given);
    }

    /** One entity, or a user and a client id. */
    List<Entity> entities() {
        var entities = new ArrayList<>(shorthands);
        Iterator<String> ordered = namesInOrder().iterator();
        for (String type : types) {
            entities.add(new Entity(typeNamed(type), ordered.hasNext() ? ordered.next() : null));
        }
        if (ordered.hasNext()) {
            throw usageError("Each --entity-name or --entity-default needs an --entity-type.");
        }
        List<EntityType> kinds = entities.stream().map(Entity::type).sorted().toList();
        if (kinds.size() != 1 && !kinds.equals(List.of(EntityType.USERS, EntityType.CLIENTS))) {
            throw usageError("Name one kind of entity, or users together with clients.");
        }
        Entity first = entities.get(0);
        if (first.isDefault() && !first.type().hasQuotas() && first.type() != EntityType.BROKERS) {
            throw usageError("There is no default for " + first.type().plural() + ". Give a name.");
        }
        entities.sort(Comparator.comparing(Entity::type));
        return entities;
    }

    private List<String> namesInOrder() {
        var ordered = new ArrayList<String>();
        Iterator<String> given = names.iterator();
        for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
            if (option.longestName().equals("--entity-name")) {
                ordered.add(requireName(given.next()));
            } else if (option.longestName().equals("--entity-default")) {
                ordered.add(Entity.DEFAULT);
            }
        }
        return ordered;
    }

    private EntityType typeNamed(String name) {
        return Arrays.stream(EntityType.values())
                .filter(type -> type.plural().equals(name))
                .findAny()
                .orElseThrow(() -> usageError("There is no entity type '" + name + "'."));
    }

    private void add(EntityType type, String name) {
        shorthands.add(new Entity(type, requireName(name)));
    }

    private void addDefault(EntityType type, boolean given) {
        if (given) {
            shorthands.add(new Entity(type, Entity.DEFAULT));
        }
    }

    /** An unset shell variable must not turn into the default for everyone. */
    private String requireName(String name) {
        if (name.isEmpty()) {
            throw usageError("An entity's name is empty. For the default, use --entity-default.");
        }
        return name;
    }

    private ParameterException usageError(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
