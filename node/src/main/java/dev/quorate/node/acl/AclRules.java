package dev.quorate.node.acl;

import dev.quorate.image.Acls;
import dev.quorate.image.PatternAcls;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import java.net.InetAddress;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;

/** Decides one action from the ACLs, as Kafka's StandardAuthorizer does: any deny, then any allow, then the default. */
public final class AclRules {
    private static final String ANY_USER = "User:*";

    private final Set<String> superUsers;
    private final boolean allowEveryoneIfNoAcl;

    public AclRules(Set<String> superUsers, boolean allowEveryoneIfNoAcl) {
        this.superUsers = Set.copyOf(superUsers);
        this.allowEveryoneIfNoAcl = allowEveryoneIfNoAcl;
    }

    /** A principal as ACLs write it. Its own {@code toString} will not do: a plug-in's subclass may change that. */
    public static String nameOf(KafkaPrincipal principal) {
        return principal.getPrincipalType() + ":" + principal.getName();
    }

    public boolean isSuperUser(String principal) {
        return superUsers.contains(principal);
    }

    public boolean allows(
            Acls acls, String principal, InetAddress address, AclOperation operation, ResourceType type, String name) {
        if (isSuperUser(principal)) {
            return true;
        }
        Verdict verdict = new Verdict(principal, address, operation);
        acls.forEachCovering(type.code(), name, verdict::weighPattern);
        return !verdict.denied && (verdict.allowed || (allowEveryoneIfNoAcl && !verdict.resourceHasAcls));
    }

    private static final class Verdict {
        private final String principal;
        private final InetAddress address;
        private final AclOperation wanted;
        private boolean resourceHasAcls;
        private boolean allowed;
        private boolean denied;

        Verdict(String principal, InetAddress address, AclOperation wanted) {
            this.principal = principal;
            this.address = address;
            this.wanted = wanted;
        }

        void weighPattern(PatternAcls pattern) {
            resourceHasAcls = true;
            if (!denied) {
                pattern.of(principal).forEach(this::weigh);
                pattern.of(ANY_USER).forEach(this::weigh);
            }
        }

        private void weigh(AccessControlEntryRecord entry) {
            Acl acl = entry.acl();
            boolean named = acl.operation() == wanted.code() || acl.operation() == AclOperation.ALL.code();
            if (acl.permissionType() != AclPermissionType.ALLOW.code()) {
                denied = denied || (named && HostPatterns.matches(acl.host(), address));
            } else {
                allowed = allowed || ((named || implies(acl.operation())) && HostPatterns.matches(acl.host(), address));
            }
        }

        /** Whoever may change or use a resource may also describe it. Denials imply nothing. */
        private boolean implies(byte granted) {
            return switch (wanted) {
                case DESCRIBE ->
                    granted == AclOperation.READ.code()
                            || granted == AclOperation.WRITE.code()
                            || granted == AclOperation.DELETE.code()
                            || granted == AclOperation.ALTER.code();
                case DESCRIBE_CONFIGS -> granted == AclOperation.ALTER_CONFIGS.code();
                default -> false;
            };
        }
    }
}
