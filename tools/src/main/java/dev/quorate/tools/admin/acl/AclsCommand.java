package dev.quorate.tools.admin.acl;

import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.cli.Confirmation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** With the flags of Kafka's {@code kafka-acls.sh}. */
@Command(
        name = "acls",
        description = "Lists, adds and removes access control entries.",
        footer =
                "%nExample:%n  quorate acls --bootstrap-server localhost:9092 --add --allow-principal User:ann --producer --topic orders")
public final class AclsCommand extends Subcommand {
    @Option(names = "--list", description = "Print the ACLs of the named resources, or all.")
    private boolean list;

    @Option(names = "--add", description = "Add ACLs.")
    private boolean add;

    @Option(names = "--remove", description = "Remove ACLs; with no principal, all of the named resources'.")
    private boolean remove;

    @Option(names = "--principal", paramLabel = "User:NAME", description = "With --list, only this principal's.")
    private final List<String> principals = new ArrayList<>();

    @Option(names = "--force", description = "The same as --yes.")
    private boolean force;

    @Mixin
    private final AclOptions acls = new AclOptions();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final JsonOption json = new JsonOption();

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Override
    protected int run(Terminal terminal) {
        checkFlags();
        try (var admin = new Admin(cluster, terminal)) {
            var requests = new AclRequests(admin);
            if (list) {
                list(requests, terminal);
            } else if (add) {
                List<AclBinding> added =
                        acls.bindings().stream().map(AclsCommand::concrete).toList();
                requests.create(added);
                byResource("Adding ACLs for resource", added).forEach(terminal::println);
            } else {
                remove(requests, terminal);
            }
        }
        return ExitCode.OK;
    }

    private void checkFlags() {
        if (Stream.of(list, add, remove).filter(given -> given).count() != 1) {
            throw usageError("Give one of --list, --add and --remove.");
        }
        if (list ? acls.narrowsEntries() : !principals.isEmpty()) {
            throw usageError(
                    "--list takes resources and --principal; --add and --remove take --allow-principal and --deny-principal.");
        }
        if (!list && acls.resources().isEmpty()) {
            throw usageError("Name a resource, such as --topic NAME or --cluster.");
        }
        // Without a principal, a removal that looks narrow would take every ACL of the resource.
        if ((add || (remove && acls.narrowsEntries())) && !acls.namesPrincipals()) {
            throw usageError("Name a principal with --allow-principal or --deny-principal.");
        }
        if (add && !acls.isConcrete()) {
            throw usageError("A new ACL's --resource-pattern-type is literal or prefixed.");
        }
    }

    private void list(AclRequests requests, Terminal terminal) {
        List<AclBinding> found = requests.find(
                everyEntryOf(acls.resources().isEmpty() ? List.of(ResourcePatternFilter.ANY) : acls.resources()));
        if (json.isWanted()) {
            terminal.printJson(found.stream().map(AclsCommand::toFields).toList());
        } else if (principals.isEmpty()) {
            byResource("Current ACLs for resource", found).forEach(terminal::println);
        } else {
            for (String principal : principals) {
                terminal.println("ACLs for principal `" + principal + "`");
                byResource(
                                "Current ACLs for resource",
                                found.stream()
                                        .filter(acl -> acl.entry().principal().equals(principal))
                                        .toList())
                        .forEach(terminal::println);
            }
        }
    }

    private void remove(AclRequests requests, Terminal terminal) {
        List<AclBinding> doomed =
                requests.find(acls.namesPrincipals() ? acls.bindings() : everyEntryOf(acls.resources()));
        if (doomed.isEmpty()) {
            terminal.warn("No ACL matches, so none was removed.");
            return;
        }
        List<String> plan = byResource("Remove ACLs from resource", doomed);
        if (force) {
            plan.forEach(terminal::warn);
        } else {
            confirmation.require(terminal, plan);
        }
        requests.delete(doomed);
    }

    private List<AclBindingFilter> everyEntryOf(List<ResourcePatternFilter> resources) {
        var filters = new ArrayList<AclBindingFilter>();
        for (ResourcePatternFilter resource : resources) {
            if (principals.isEmpty()) {
                filters.add(new AclBindingFilter(resource, AccessControlEntryFilter.ANY));
            }
            for (String principal : principals) {
                filters.add(new AclBindingFilter(
                        resource,
                        new AccessControlEntryFilter(principal, null, AclOperation.ANY, AclPermissionType.ANY)));
            }
        }
        return filters;
    }

    private static AclBinding concrete(AclBindingFilter filter) {
        ResourcePatternFilter resource = filter.patternFilter();
        AccessControlEntryFilter entry = filter.entryFilter();
        return new AclBinding(
                new ResourcePattern(resource.resourceType(), resource.name(), resource.patternType()),
                new AccessControlEntry(entry.principal(), entry.host(), entry.operation(), entry.permissionType()));
    }

    private static List<String> byResource(String heading, List<AclBinding> bindings) {
        var groups = new LinkedHashMap<ResourcePattern, List<AccessControlEntry>>();
        bindings.forEach(acl -> groups.computeIfAbsent(acl.pattern(), pattern -> new ArrayList<>())
                .add(acl.entry()));
        var lines = new ArrayList<String>();
        groups.forEach((pattern, entries) -> {
            lines.add(heading + " `" + pattern + "`:");
            entries.forEach(entry -> lines.add("\t" + entry));
            lines.add("");
        });
        return lines;
    }

    private static Fields toFields(AclBinding acl) {
        return new Fields()
                .with("resourceType", acl.pattern().resourceType().name())
                .with("resourceName", acl.pattern().name())
                .with("patternType", acl.pattern().patternType().name())
                .with("principal", acl.entry().principal())
                .with("host", acl.entry().host())
                .with("operation", acl.entry().operation().name())
                .with("permission", acl.entry().permissionType().name());
    }
}
