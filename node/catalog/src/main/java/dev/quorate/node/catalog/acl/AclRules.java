package dev.quorate.node.catalog.acl;

import dev.quorate.image.Acls;
import dev.quorate.image.PatternAcls;
import dev.quorate.image.record.AccessControlEntryRecord;
import java.net.InetAddress;
import java.util.Collection;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;

/** Decides one action from the ACLs, as Kafka's StandardAuthorizer does: any deny, then any allow, then the default. */
public final class AclRules {
    private static final String ANY_USER = "User:*";

    private final Set<String> superUsers;
    private final boolean allowEveryoneIfNoAcl;
    private final AclVerdicts verdicts = new AclVerdicts();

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

    private final class Verdict {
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
                weigh(pattern.of(principal));
                weigh(pattern.of(ANY_USER));
            }
        }

        private void weigh(Collection<AccessControlEntryRecord> entries) {
            AclVerdicts.Effect effect = verdicts.of(entries, address, wanted);
            denied |= effect == AclVerdicts.Effect.DENY;
            allowed |= effect == AclVerdicts.Effect.ALLOW;
        }
    }
}
