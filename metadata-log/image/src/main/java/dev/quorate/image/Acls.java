package dev.quorate.image;

import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import java.util.Collection;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ACLs: by id, by content, by principal, and by the resources that they apply to. */
public final class Acls {
    private static final Trie<UUID, AccessControlEntryRecord> NO_ENTRIES = Trie.keyedBy(AccessControlEntryRecord::id);

    static final Acls EMPTY = new Acls(
            Trie.keyedBy(AccessControlEntryRecord::id, HeapBytes::of),
            Trie.keyedBy(OfPrincipal::principal),
            Trie.keyedBy(OfType::resourceType),
            NO_ENTRIES);

    private final Trie<UUID, AccessControlEntryRecord> byId;
    private final Trie<String, OfPrincipal> byPrincipal;
    private final Trie<Byte, OfType> byResource;

    /** Entries whose content another id had first. No controller writes them, but a log may hold them. */
    private final Trie<UUID, AccessControlEntryRecord> repeats;

    private record OfPrincipal(String principal, Trie<UUID, AccessControlEntryRecord> entries) {}

    private record OfType(byte resourceType, PatternTree patterns) {}

    private Acls(
            Trie<UUID, AccessControlEntryRecord> byId,
            Trie<String, OfPrincipal> byPrincipal,
            Trie<Byte, OfType> byResource,
            Trie<UUID, AccessControlEntryRecord> repeats) {
        this.byId = byId;
        this.byPrincipal = byPrincipal;
        this.byResource = byResource;
        this.repeats = repeats;
    }

    /** An entry with exactly this content. */
    public @Nullable AccessControlEntryRecord find(Acl acl) {
        return ofPatternOf(acl).find(acl);
    }

    public Collection<AccessControlEntryRecord> all() {
        return byId;
    }

    public int count() {
        return byId.size();
    }

    /** The entries that name exactly this principal, in the order of {@link #all}. */
    public Collection<AccessControlEntryRecord> ofPrincipal(String principal) {
        return entriesOf(principal);
    }

    /** The ACLs of exactly this pattern. */
    public PatternAcls ofPattern(byte resourceType, byte patternType, String resourceName) {
        return isIndexed(patternType) ? patterns(resourceType).get(patternType, resourceName) : PatternAcls.EMPTY;
    }

    /** Visits each pattern that has ACLs and covers the resource: its prefixes, its own name and the wildcard. */
    public void forEachCovering(byte resourceType, String resourceName, Consumer<PatternAcls> action) {
        PatternTree patterns = patterns(resourceType);
        patterns.forEachOnPathTo(resourceName, action);
        PatternAcls wildcard = patterns.get(Acl.LITERAL, Acl.WILDCARD);
        if (!wildcard.isEmpty() && !resourceName.equals(Acl.WILDCARD)) {
            action.accept(wildcard);
        }
    }

    /** Whether two ids have the same content, in which case the look-ups by pattern show only one of them. */
    public boolean hasRepeats() {
        return !repeats.isEmpty();
    }

    Acls with(AccessControlEntryRecord entry, EditToken token) {
        if (byId.get(entry.id()) != null) {
            return without(entry.id(), token).with(entry, token);
        }
        PatternAcls pattern = ofPatternOf(entry.acl());
        Trie<UUID, AccessControlEntryRecord> all = byId.with(entry, token);
        String principal = entry.acl().principal();
        var principals = indexing(principal, entriesOf(principal).with(entry, token), token);
        return pattern.find(entry.acl()) == null
                ? new Acls(all, principals, indexing(entry.acl(), pattern.with(entry, token), token), repeats)
                : new Acls(all, principals, byResource, repeats.with(entry, token));
    }

    Acls without(UUID id, EditToken token) {
        AccessControlEntryRecord entry = byId.get(id);
        if (entry == null) {
            throw new BadRecordException("A record removes ACL " + id + ", which does not exist.");
        }
        Acl acl = entry.acl();
        Trie<UUID, AccessControlEntryRecord> rest = byId.without(id, token);
        var principals = indexing(acl.principal(), entriesOf(acl.principal()).without(id, token), token);
        if (repeats.get(id) != null) {
            return new Acls(rest, principals, byResource, repeats.without(id, token));
        }
        for (AccessControlEntryRecord repeat : repeats) {
            if (repeat.acl().equals(acl)) {
                return new Acls(
                        rest,
                        principals,
                        indexing(acl, ofPatternOf(acl).with(repeat, token), token),
                        repeats.without(repeat.id(), token));
            }
        }
        return new Acls(rest, principals, indexing(acl, ofPatternOf(acl).without(acl, token), token), repeats);
    }

    long heapBytes() {
        return byId.heapBytes();
    }

    long bytesNotIn(Acls other) {
        return byId.bytesNotIn(other.byId);
    }

    void changesTo(Acls newer, Consumer<Change<AccessControlEntryRecord>> sink) {
        byId.changesTo(newer.byId, sink);
    }

    private Trie<Byte, OfType> indexing(Acl acl, PatternAcls pattern, EditToken token) {
        if (!isIndexed(acl.patternType())) {
            return byResource;
        }
        PatternTree patterns = patterns(acl.resourceType()).with(acl.patternType(), acl.resourceName(), pattern);
        return byResource.with(new OfType(acl.resourceType(), patterns), token);
    }

    private Trie<String, OfPrincipal> indexing(
            String principal, Trie<UUID, AccessControlEntryRecord> entries, EditToken token) {
        return entries.isEmpty()
                ? byPrincipal.without(principal, token)
                : byPrincipal.with(new OfPrincipal(principal, entries), token);
    }

    private Trie<UUID, AccessControlEntryRecord> entriesOf(String principal) {
        OfPrincipal known = byPrincipal.get(principal);
        return known == null ? NO_ENTRIES : known.entries;
    }

    private PatternAcls ofPatternOf(Acl acl) {
        return ofPattern(acl.resourceType(), acl.patternType(), acl.resourceName());
    }

    private PatternTree patterns(byte resourceType) {
        OfType ofType = byResource.get(resourceType);
        return ofType == null ? PatternTree.EMPTY : ofType.patterns;
    }

    private static boolean isIndexed(byte patternType) {
        return patternType == Acl.LITERAL || patternType == Acl.PREFIXED;
    }
}
