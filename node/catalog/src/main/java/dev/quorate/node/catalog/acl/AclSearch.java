package dev.quorate.node.catalog.acl;

import dev.quorate.image.Acls;
import dev.quorate.image.record.AccessControlEntryRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.jspecify.annotations.Nullable;

/** Applies the many filters of one request, without letting the work grow as the filters times the ACLs. */
public final class AclSearch {
    /** Reading this many takes some tens of milliseconds. */
    static final int MAX_READ = 500_000;

    private final Acls acls;
    private final List<AclFilter> filters;
    private final long maxRead;
    private @Nullable Map<String, List<AccessControlEntryRecord>> byHost;
    private long read;

    public AclSearch(Acls acls, List<AclFilter> filters) {
        this.acls = acls;
        this.filters = filters;
        // One filter alone is never refused.
        maxRead = Math.max(MAX_READ, acls.count());
    }

    /** Throws {@link InvalidRequestException} once the request's filters have read too much between them. */
    public void forEachMatch(AclFilter filter, Consumer<AccessControlEntryRecord> action) {
        Consumer<AccessControlEntryRecord> ifMatching = entry -> {
            if (++read > maxRead) {
                throw new InvalidRequestException("The filters would have to be compared with more than " + maxRead
                        + " ACLs in all. Nothing was changed. Send fewer filters, or name a resource, a principal or a"
                        + " host in each.");
            }
            if (filter.matches(entry.acl())) {
                action.accept(entry);
            }
        };
        if (filters.size() > 1 && isByHost(filter)) {
            byHost().getOrDefault(filter.host(), List.of()).forEach(ifMatching);
        } else {
            filter.forEachCandidate(acls, ifMatching);
        }
    }

    /** The image has no index of hosts. */
    private static boolean isByHost(AclFilter filter) {
        return filter.host() != null && filter.resourceName() == null && filter.principal() == null;
    }

    /** One pass finds the ACLs of all the hosts that the request names. */
    private Map<String, List<AccessControlEntryRecord>> byHost() {
        if (byHost == null) {
            Map<String, List<AccessControlEntryRecord>> found = new HashMap<>();
            for (AclFilter filter : filters) {
                if (isByHost(filter)) {
                    found.put(filter.host(), new ArrayList<>());
                }
            }
            for (AccessControlEntryRecord entry : acls.all()) {
                List<AccessControlEntryRecord> ofHost = found.get(entry.acl().host());
                if (ofHost != null) {
                    ofHost.add(entry);
                }
            }
            byHost = found;
        }
        return byHost;
    }
}
