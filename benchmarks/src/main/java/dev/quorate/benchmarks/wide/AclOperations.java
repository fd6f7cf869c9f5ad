package dev.quorate.benchmarks.wide;

import static dev.quorate.benchmarks.wide.Operation.counted;
import static dev.quorate.benchmarks.wide.Operation.numbered;
import static dev.quorate.benchmarks.wide.Operation.read;
import static dev.quorate.benchmarks.wide.Operation.untimed;
import static dev.quorate.benchmarks.wide.Operation.write;
import static dev.quorate.benchmarks.wide.Operation.writes;

import java.util.List;
import java.util.function.IntFunction;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData.DeleteAclsFilter;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.Resource;
import org.apache.kafka.common.resource.ResourceType;

/** ACLs: a few at a time, and a crowd of 100,000 on 10,000 topics, for 1,000 principals and 10 hosts. */
final class AclOperations {
    private static final String AMONG = "100,000 ACLs: ";
    private static final int HOSTS = 10;
    private static final int TOPICS = 10_000;
    private static final int PRINCIPALS = 1000;
    private static final String VISITOR = "User:visitor";

    private AclOperations() {}

    static List<Operation> lifeOf(int acls) {
        return List.of(
                write(counted("CreateAcls", acls, "ACL"), acls, client -> create(acls, AclOperations::visitors)),
                describe(
                        counted("DescribeAcls by principal", acls, "ACL"),
                        anything().setPrincipalFilter(VISITOR),
                        acls),
                write(
                        counted("DeleteAcls by name", acls, "filter"),
                        acls,
                        client -> delete(acls, AclOperations::ofVisitor)));
    }

    static Operation createCrowd() {
        return writes(
                AMONG + "create, 10,000 a request",
                HOSTS,
                TOPICS,
                (client, host) -> create(
                        TOPICS,
                        topic -> allow(topic, principal((topic * HOSTS + host) % PRINCIPALS))
                                .setHost(host(host))));
    }

    static List<Operation> amongCrowd() {
        int each = HOSTS * TOPICS / PRINCIPALS;
        return List.of(
                write(AMONG + "create one", 1, client -> create(1, AclOperations::visitors)),
                write(AMONG + "delete one by name", 1, client -> delete(1, AclOperations::ofVisitor)),
                untimed(client -> create(1, AclOperations::visitors)),
                write(
                        AMONG + "delete one by principal",
                        1,
                        client -> delete(1, i -> anything().setPrincipalFilter(VISITOR))),
                describe(AMONG + "describe 10 by name", anything().setResourceNameFilter(topic(7)), HOSTS),
                describe(AMONG + "describe 100 by principal", anything().setPrincipalFilter(principal(7)), each),
                describe(AMONG + "describe 10,000 by host", anything().setHostFilter(host(7)), TOPICS));
    }

    static Operation deleteCrowd() {
        return writes(
                AMONG + "delete by host, 10,000 a request",
                HOSTS,
                TOPICS,
                (client, host) -> delete(1, i -> anything().setHostFilter(host(host))));
    }

    /** What a principal needs for every operation here. */
    static CreateAclsRequestData grantAll(String principal) {
        AclCreation topics = allow(0, principal).setResourceName("*").setOperation(AclOperation.ALL.code());
        AclCreation cluster =
                topics.duplicate().setResourceType(ResourceType.CLUSTER.code()).setResourceName(Resource.CLUSTER_NAME);
        return new CreateAclsRequestData().setCreations(List.of(topics, cluster));
    }

    static Operation describeGrants(String name, String principal) {
        return describe(
                name,
                anything().setPrincipalFilter(principal),
                grantAll(principal).creations().size());
    }

    private static Operation describe(String name, DeleteAclsFilter filter, int matches) {
        var request = new DescribeAclsRequestData()
                .setResourceTypeFilter(filter.resourceTypeFilter())
                .setResourceNameFilter(filter.resourceNameFilter())
                .setPatternTypeFilter(filter.patternTypeFilter())
                .setPrincipalFilter(filter.principalFilter())
                .setHostFilter(filter.hostFilter())
                .setOperation(filter.operation())
                .setPermissionType(filter.permissionType());
        return read(
                name,
                client -> request,
                DescribeAclsResponseData.class,
                reply -> reply.resources().stream()
                                .mapToInt(resource -> resource.acls().size())
                                .sum()
                        == matches);
    }

    private static ApiMessage create(int count, IntFunction<AclCreation> acl) {
        return new CreateAclsRequestData().setCreations(numbered(count, acl));
    }

    private static ApiMessage delete(int count, IntFunction<DeleteAclsFilter> filter) {
        return new DeleteAclsRequestData().setFilters(numbered(count, filter));
    }

    private static AclCreation visitors(int topic) {
        return allow(topic, VISITOR);
    }

    private static DeleteAclsFilter ofVisitor(int topic) {
        return anything()
                .setResourceTypeFilter(ResourceType.TOPIC.code())
                .setPatternTypeFilter(PatternType.LITERAL.code())
                .setResourceNameFilter(topic(topic))
                .setPrincipalFilter(VISITOR);
    }

    private static AclCreation allow(int topic, String principal) {
        return new AclCreation()
                .setResourceType(ResourceType.TOPIC.code())
                .setResourceName(topic(topic))
                .setPrincipal(principal)
                .setHost("*")
                .setOperation(AclOperation.READ.code())
                .setPermissionType(AclPermissionType.ALLOW.code());
    }

    private static DeleteAclsFilter anything() {
        return new DeleteAclsFilter()
                .setResourceTypeFilter(ResourceType.ANY.code())
                .setResourceNameFilter(null)
                .setPatternTypeFilter(PatternType.ANY.code())
                .setPrincipalFilter(null)
                .setHostFilter(null)
                .setOperation(AclOperation.ANY.code())
                .setPermissionType(AclPermissionType.ANY.code());
    }

    private static String topic(int number) {
        return "guarded-" + number;
    }

    private static String principal(int number) {
        return "User:member-" + number;
    }

    private static String host(int number) {
        return "192.0.2." + number;
    }
}
