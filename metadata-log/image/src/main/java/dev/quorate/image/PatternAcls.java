package dev.quorate.image;

import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ACLs of one resource pattern, by principal. */
public final class PatternAcls {
    private static final Trie<String, AccessControlEntryRecord> NO_ENTRIES = Trie.keyedBy(entry -> keyOf(entry.acl()));

    static final PatternAcls EMPTY = new PatternAcls(Trie.keyedBy(OfPrincipal::principal));

    private final Trie<String, OfPrincipal> principals;

    private record OfPrincipal(String principal, Trie<String, AccessControlEntryRecord> entries) {}

    private PatternAcls(Trie<String, OfPrincipal> principals) {
        this.principals = principals;
    }

    /** The entries that name exactly this principal, such as {@code User:alice} or {@code User:*}. */
    public Collection<AccessControlEntryRecord> of(String principal) {
        return entries(principal);
    }

    public void forEach(Consumer<? super AccessControlEntryRecord> action) {
        for (OfPrincipal ofPrincipal : principals) {
            ofPrincipal.entries.forEach(action);
        }
    }

    boolean isEmpty() {
        return principals.isEmpty();
    }

    @Nullable
    AccessControlEntryRecord find(Acl acl) {
        return entries(acl.principal()).get(keyOf(acl));
    }

    PatternAcls with(AccessControlEntryRecord entry, EditToken token) {
        String principal = entry.acl().principal();
        return new PatternAcls(
                principals.with(new OfPrincipal(principal, entries(principal).with(entry, token)), token));
    }

    PatternAcls without(Acl acl, EditToken token) {
        Trie<String, AccessControlEntryRecord> rest = entries(acl.principal()).without(keyOf(acl), token);
        return new PatternAcls(
                rest.isEmpty()
                        ? principals.without(acl.principal(), token)
                        : principals.with(new OfPrincipal(acl.principal(), rest), token));
    }

    private Trie<String, AccessControlEntryRecord> entries(String principal) {
        OfPrincipal ofPrincipal = principals.get(principal);
        return ofPrincipal == null ? NO_ENTRIES : ofPrincipal.entries;
    }

    private static String keyOf(Acl acl) {
        return acl.operation() + ":" + acl.permissionType() + ":" + acl.host();
    }
}
