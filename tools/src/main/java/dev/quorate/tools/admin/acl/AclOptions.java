package dev.quorate.tools.admin.acl;

import static org.apache.kafka.common.acl.AclOperation.ALL;
import static org.apache.kafka.common.acl.AclOperation.ALTER;
import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.CLUSTER_ACTION;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.CREATE_TOKENS;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_TOKENS;
import static org.apache.kafka.common.acl.AclOperation.IDEMPOTENT_WRITE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.TWO_PHASE_COMMIT;
import static org.apache.kafka.common.acl.AclOperation.WRITE;

import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.tools.cli.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.internals.SecurityUtils;
import picocli.CommandLine.Option;

/** A mixin for the flags that spell out ACLs: on which resources, for whom, and to do what. */
final class AclOptions {
    @Option(names = "--topic", paramLabel = "NAME", description = "A topic, or '*'.")
    private final List<String> topics = new ArrayList<>();

    @Option(names = "--group", paramLabel = "NAME", description = "A group, or '*'.")
    private final List<String> groups = new ArrayList<>();

    @Option(names = "--cluster", description = "The cluster.")
    private boolean cluster;

    @Option(names = "--transactional-id", paramLabel = "ID", description = "A transactional id, or '*'.")
    private final List<String> transactionalIds = new ArrayList<>();

    @Option(names = "--delegation-token", paramLabel = "ID", description = "A delegation token, or '*'.")
    private final List<String> tokens = new ArrayList<>();

    @Option(names = "--user-principal", paramLabel = "User:NAME", description = "A user as a resource, for tokens.")
    private final List<String> users = new ArrayList<>();

    @Option(
            names = "--resource-pattern-type",
            paramLabel = "TYPE",
            description = "literal (the default) or prefixed; to list or remove, also any or match.")
    private PatternType patternType = PatternType.LITERAL;

    @Option(names = "--allow-principal", paramLabel = "User:NAME", description = "Who is allowed.")
    private final List<String> allowed = new ArrayList<>();

    @Option(names = "--deny-principal", paramLabel = "User:NAME", description = "Who is denied.")
    private final List<String> denied = new ArrayList<>();

    @Option(names = "--allow-host", paramLabel = "ADDRESS", description = "From where it is allowed; by default '*'.")
    private final List<String> allowedHosts = new ArrayList<>();

    @Option(names = "--deny-host", paramLabel = "ADDRESS", description = "From where it is denied; by default '*'.")
    private final List<String> deniedHosts = new ArrayList<>();

    @Option(
            names = "--operation",
            paramLabel = "NAME",
            description = "Such as Read or DescribeConfigs; by default All.")
    private final List<String> operations = new ArrayList<>();

    @Option(names = "--producer", description = "The operations that a producer needs.")
    private boolean producer;

    @Option(names = "--idempotent", description = "With --producer, also IdempotentWrite on the cluster.")
    private boolean idempotent;

    @Option(names = "--consumer", description = "The operations that a consumer needs on topics and groups.")
    private boolean consumer;

    List<ResourcePatternFilter> resources() {
        var resources = new ArrayList<ResourcePatternFilter>();
        add(resources, ResourceType.TOPIC, topics);
        add(resources, ResourceType.GROUP, groups);
        add(resources, ResourceType.TRANSACTIONAL_ID, transactionalIds);
        add(resources, ResourceType.DELEGATION_TOKEN, tokens);
        add(resources, ResourceType.USER, users);
        if (cluster || (producer && idempotent)) {
            resources.add(
                    new ResourcePatternFilter(ResourceType.CLUSTER, Permissions.CLUSTER_NAME, PatternType.LITERAL));
        }
        return resources;
    }

    boolean namesPrincipals() {
        return !allowed.isEmpty() || !denied.isEmpty();
    }

    /** Whether any flag narrows the ACLs of a resource down to some of them. */
    boolean narrowsEntries() {
        return namesPrincipals()
                || producer
                || consumer
                || !operations.isEmpty()
                || !allowedHosts.isEmpty()
                || !deniedHosts.isEmpty();
    }

    boolean isConcrete() {
        return patternType.isSpecific();
    }

    /** One for each combination of resource, principal, host and operation. */
    List<AclBindingFilter> bindings() {
        checkCombination();
        var bindings = new ArrayList<AclBindingFilter>();
        for (ResourcePatternFilter resource : resources()) {
            for (AclOperation operation : operationsOn(resource.resourceType())) {
                for (var entry : entries(allowed, allowedHosts, operation, AclPermissionType.ALLOW)) {
                    bindings.add(new AclBindingFilter(resource, entry));
                }
                for (var entry : entries(denied, deniedHosts, operation, AclPermissionType.DENY)) {
                    bindings.add(new AclBindingFilter(resource, entry));
                }
            }
        }
        return bindings;
    }

    private void checkCombination() {
        if ((producer || consumer) && (!operations.isEmpty() || !denied.isEmpty())) {
            throw new CommandException(
                    "--producer and --consumer choose the operations, and only allow. Leave out --operation and --deny-principal.");
        }
        if (((producer || consumer) && topics.isEmpty()) || (consumer && groups.isEmpty())) {
            throw new CommandException(
                    "--producer needs a --topic, and --consumer needs a --topic and a --group. Add them.");
        }
        if ((allowed.isEmpty() && !allowedHosts.isEmpty()) || (denied.isEmpty() && !deniedHosts.isEmpty())) {
            throw new CommandException(
                    "--allow-host goes with --allow-principal, and --deny-host with --deny-principal. Add it.");
        }
    }

    private Set<AclOperation> operationsOn(ResourceType type) {
        var chosen = new TreeSet<AclOperation>();
        if (producer) {
            chosen.addAll(
                    switch (type) {
                        case TOPIC -> List.of(WRITE, DESCRIBE, CREATE);
                        case TRANSACTIONAL_ID -> List.of(WRITE, DESCRIBE);
                        case CLUSTER -> idempotent ? List.of(IDEMPOTENT_WRITE) : List.<AclOperation>of();
                        default -> List.<AclOperation>of();
                    });
        }
        if (consumer && (type == ResourceType.TOPIC || type == ResourceType.GROUP)) {
            chosen.addAll(type == ResourceType.TOPIC ? List.of(READ, DESCRIBE) : List.of(READ));
        }
        for (String name : operations) {
            AclOperation operation = operationNamed(name);
            if (operation != ALL && !meaningfulOn(type).contains(operation)) {
                throw new CommandException("'" + name + "' is no operation on a " + type + ". Use ALL or one of "
                        + meaningfulOn(type) + ".");
            }
            chosen.add(operation);
        }
        return producer || consumer || !chosen.isEmpty() ? chosen : Set.of(ALL);
    }

    /** Takes DescribeConfigs as well as DESCRIBE_CONFIGS. */
    private static AclOperation operationNamed(String name) {
        return SecurityUtils.operation(name.strip().replace("_", ""));
    }

    private static List<AclOperation> meaningfulOn(ResourceType type) {
        return switch (type) {
            case TOPIC -> List.of(READ, WRITE, CREATE, DELETE, ALTER, DESCRIBE, DESCRIBE_CONFIGS, ALTER_CONFIGS);
            case GROUP -> List.of(READ, DELETE, DESCRIBE, DESCRIBE_CONFIGS, ALTER_CONFIGS);
            case CLUSTER ->
                List.of(CREATE, ALTER, DESCRIBE, CLUSTER_ACTION, DESCRIBE_CONFIGS, ALTER_CONFIGS, IDEMPOTENT_WRITE);
            case TRANSACTIONAL_ID -> List.of(WRITE, DESCRIBE, TWO_PHASE_COMMIT);
            case USER -> List.of(CREATE_TOKENS, DESCRIBE_TOKENS);
            default -> List.of(DESCRIBE);
        };
    }

    private static List<AccessControlEntryFilter> entries(
            List<String> principals, List<String> hosts, AclOperation operation, AclPermissionType permission) {
        var entries = new ArrayList<AccessControlEntryFilter>();
        for (String principal : principals) {
            if (principal.indexOf(':') <= 0) {
                throw new CommandException("'" + principal + "' is no principal. Write it as User:NAME.");
            }
            for (String host : hosts.isEmpty() ? List.of("*") : hosts) {
                entries.add(new AccessControlEntryFilter(principal.strip(), host.strip(), operation, permission));
            }
        }
        return entries;
    }

    private void add(List<ResourcePatternFilter> resources, ResourceType type, List<String> names) {
        names.forEach(name -> resources.add(new ResourcePatternFilter(type, name.strip(), patternType)));
    }
}
