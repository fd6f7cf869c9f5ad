package dev.quorate.node.catalog.acl;

import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.jspecify.annotations.Nullable;

/**
 * What the ACLs of one principal on one pattern say about an action. They differ in little but their hosts, of which
 * there may be thousands, so the outcome of a long list is remembered. Otherwise a request would read that list once
 * for each resource that it names, and the Raft loop once for each Fetch. Any thread may ask.
 */
final class AclVerdicts {
    /** A denial outranks a grant. */
    enum Effect {
        NONE,
        ALLOW,
        DENY
    }

    static final int LONG_LIST = 16;
    private static final int MAX_REMEMBERED = 4096;

    private final Map<Question, Effect> remembered = new ConcurrentHashMap<>();

    /** @param entries from an image, which keeps the same collection until one of them changes */
    Effect of(Collection<AccessControlEntryRecord> entries, InetAddress address, AclOperation wanted) {
        if (entries.size() < LONG_LIST) {
            return entries.isEmpty() ? Effect.NONE : read(entries, address, wanted);
        }
        var question = new Question(entries, address, wanted);
        Effect effect = remembered.get(question);
        if (effect == null) {
            effect = read(entries, address, wanted);
            if (remembered.size() >= MAX_REMEMBERED) {
                remembered.clear();
            }
            remembered.put(question, effect);
        }
        return effect;
    }

    private static Effect read(Collection<AccessControlEntryRecord> entries, InetAddress address, AclOperation wanted) {
        Effect effect = Effect.NONE;
        for (AccessControlEntryRecord entry : entries) {
            Acl acl = entry.acl();
            boolean named = acl.operation() == wanted.code() || acl.operation() == AclOperation.ALL.code();
            if (acl.permissionType() != AclPermissionType.ALLOW.code()) {
                if (named && HostPatterns.matches(acl.host(), address)) {
                    return Effect.DENY;
                }
            } else if (effect == Effect.NONE
                    && (named || implies(acl.operation(), wanted))
                    && HostPatterns.matches(acl.host(), address)) {
                effect = Effect.ALLOW;
            }
        }
        return effect;
    }

    /** Whoever may change or use a resource may also describe it. Denials imply nothing. */
    private static boolean implies(byte granted, AclOperation wanted) {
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

    /** It holds the list weakly, so that ACLs which were deleted can be collected. */
    private static final class Question extends WeakReference<Object> {
        private final String host;
        private final AclOperation wanted;
        private final int hash;

        Question(Object entries, InetAddress address, AclOperation wanted) {
            super(entries);
            // The text, which is what ACLs match: equal addresses may differ in their scope.
            this.host = address.getHostAddress();
            this.wanted = wanted;
            hash = 31 * (31 * System.identityHashCode(entries) + host.hashCode()) + wanted.code();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Question that
                    && that.refersTo(get())
                    && host.equals(that.host)
                    && wanted == that.wanted;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
