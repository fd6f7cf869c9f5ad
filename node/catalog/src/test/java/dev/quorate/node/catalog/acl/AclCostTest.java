package dev.quorate.node.catalog.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

/** 50,000 ACLs for one principal on all topics, each for another host. */
class AclCostTest {
    private static final String ALICE = "User:alice";
    private static final List<AccessControlEntryRecord> ENTRIES = IntStream.range(0, 50_000)
            .mapToObj(i -> entry(i, host(i), AclPermissionType.ALLOW))
            .toList();
    private static final MetadataImage IMAGE = MetadataImage.EMPTY.apply(ENTRIES);

    @Test
    void twentyThousandFiltersByHostFindTheirAclsWithinTheLimitOnReading() {
        List<AclFilter> filters = IntStream.range(0, 20_000)
                .mapToObj(i -> filter(null, host(3 * i)))
                .toList();
        var search = new AclSearch(IMAGE.acls(), filters);

        for (int i = 0; i < filters.size(); i++) {
            List<AccessControlEntryRecord> found = new ArrayList<>();
            search.forEachMatch(filters.get(i), found::add);
            assertThat(found).isEqualTo(3 * i < ENTRIES.size() ? List.of(ENTRIES.get(3 * i)) : List.of());
        }
    }

    @Test
    void filtersThatEachReadEverythingAreRefusedAtTheLimit() {
        AclFilter broad = filter(ALICE, "nowhere");
        var search = new AclSearch(IMAGE.acls(), Collections.nCopies(20_000, broad));
        for (int i = 0; i < AclSearch.MAX_READ / ENTRIES.size(); i++) {
            search.forEachMatch(broad, entry -> {});
        }

        assertThatThrownBy(() -> search.forEachMatch(broad, entry -> {}))
                .isInstanceOf(InvalidRequestException.class)
                .hasMessageContaining("Send fewer filters");
    }

    @Test
    void aLongListOfHostsIsReadOnceForAllTheResourcesOfARequest() throws UnknownHostException {
        int[] readings = {0};
        var counted = new AbstractCollection<AccessControlEntryRecord>() {
            @Override
            public Iterator<AccessControlEntryRecord> iterator() {
                readings[0]++;
                return ENTRIES.iterator();
            }

            @Override
            public int size() {
                return ENTRIES.size();
            }
        };
        var effects = new AclVerdicts();
        InetAddress address = InetAddress.getByName(host(7));
        for (int i = 0; i < 1000; i++) {
            assertThat(effects.of(counted, address, AclOperation.READ)).isEqualTo(AclVerdicts.Effect.ALLOW);
        }

        assertThat(readings[0]).isEqualTo(1);
    }

    @Test
    void whatIsRememberedHoldsForOneAddressOneOperationAndOneStateOfTheAcls() throws UnknownHostException {
        var rules = new AclRules(Set.of(), false);
        MetadataImage denying = IMAGE.apply(entry(-1, host(7), AclPermissionType.DENY));

        assertThat(allows(rules, IMAGE, host(7), AclOperation.READ)).isTrue();
        assertThat(allows(rules, IMAGE, host(7), AclOperation.WRITE)).isFalse();
        assertThat(allows(rules, IMAGE, host(60_000), AclOperation.READ)).isFalse();
        assertThat(allows(rules, denying, host(7), AclOperation.READ)).isFalse();
        assertThat(allows(rules, denying, host(8), AclOperation.READ)).isTrue();
    }

    private static boolean allows(AclRules rules, MetadataImage image, String host, AclOperation operation)
            throws UnknownHostException {
        return rules.allows(image.acls(), ALICE, InetAddress.getByName(host), operation, ResourceType.TOPIC, "orders");
    }

    private static String host(int number) {
        return "10.0." + number / 256 + "." + number % 256;
    }

    private static AccessControlEntryRecord entry(int id, String host, AclPermissionType permission) {
        return new AccessControlEntryRecord(
                new UUID(1, id),
                new Acl(
                        ResourceType.TOPIC.code(),
                        Acl.WILDCARD,
                        Acl.LITERAL,
                        ALICE,
                        host,
                        AclOperation.READ.code(),
                        permission.code()));
    }

    private static AclFilter filter(String principal, String host) {
        return new AclFilter(
                ResourceType.ANY, null, PatternType.ANY, principal, host, AclOperation.ANY, AclPermissionType.ANY);
    }
}
