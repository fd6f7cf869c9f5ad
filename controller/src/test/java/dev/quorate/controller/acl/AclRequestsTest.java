package dev.quorate.controller.acl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.SecurityFixture;
import dev.quorate.controller.decision.RecordLimit;
import dev.quorate.image.MetadataVersion;
import dev.quorate.node.catalog.acl.Authorizers;
import dev.quorate.node.catalog.acl.DescribeAcls;
import dev.quorate.node.catalog.acl.MemoryAuthorizer;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.TestSettings;
import dev.quorate.node.protocol.Authorization;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.protocol.api.Apis;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData.DeleteAclsFilter;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsFilterResult;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

class AclRequestsTest {
    private AuthorizerSettings settings = TestSettings.controller(
                    "authorizer.class.name=" + AuthorizerSettings.STANDARD)
            .authorizer();
    private Authorization authorization = Authorization.NONE;
    private SecurityFixture state = new SecurityFixture(MetadataVersion.LATEST);
    private final RandomGenerator random = new SplittableRandom(1);

    @Test
    void anAclIsCreatedOnceAndListedUnderItsPattern() {
        assertThat(create(read("a"), read("a"), read("a").setPrincipal("User:bob"), read("b")))
                .containsOnly(Errors.NONE);
        assertThat(create(read("a"))).containsExactly(Errors.NONE);

        assertThat(state.recordsWritten).isEqualTo(3);
        assertThat(describe().resources())
                .extracting(
                        resource -> resource.resourceName() + resource.acls().size())
                .containsExactlyInAnyOrder("a2", "b1");
    }

    @Test
    void anInvalidAclFailsAlone() {
        List<Errors> errors = create(
                read("a").setHost("10.0.0.0/8"),
                read(""),
                read("a").setResourceType(ResourceType.CLUSTER.code()),
                read("a").setPrincipal("alice"),
                read("a").setHost(""),
                read("a").setHost("10.0.0.0/33"),
                read("a").setHost("2001:db8::/129"),
                read("a").setOperation((byte) 99));

        assertThat(errors.get(0)).isEqualTo(Errors.NONE);
        assertThat(errors.subList(1, 8)).containsOnly(Errors.INVALID_REQUEST);
        assertThat(state.recordsWritten).isOne();
    }

    @Test
    void aFilterCodeFailsTheWholeRequest() {
        assertThat(create(read("a"), read("b").setOperation(AclOperation.UNKNOWN.code())))
                .containsOnly(Errors.INVALID_REQUEST);
        assertThat(create(read("a"), read("b").setOperation(AclOperation.ANY.code())))
                .containsOnly(Errors.UNKNOWN_SERVER_ERROR);
        assertThat(state.recordsWritten).isZero();
    }

    @Test
    void cidrHostsNeedTheirMetadataVersion() {
        state = new SecurityFixture(MetadataVersion.V4_4_IV0);

        assertThat(create(read("a").setHost("10.0.0.0/8"))).containsExactly(Errors.UNSUPPORTED_VERSION);
    }

    @Test
    void overlappingFiltersDeleteAnAclOnce() {
        create(read("a"), read("b"), read("c"));

        List<DeleteAclsFilterResult> results =
                delete(filter("a"), filter("a"), filter("b").setOperation((byte) 99), filter("c"));

        assertThat(results).extracting(result -> result.matchingAcls().size()).containsExactly(1, 1, 0, 1);
        assertThat(results.get(2).errorCode()).isEqualTo(Errors.INVALID_REQUEST.code());
        assertThat(state.image.acls().all())
                .singleElement()
                .matches(entry -> entry.acl().resourceName().equals("b"));
    }

    @Test
    void requestsPastTheLimitsChangeNothing() {
        AclCreation[] many = IntStream.rangeClosed(0, RecordLimit.MAX_RECORDS)
                .mapToObj(i -> read("t" + i))
                .toArray(AclCreation[]::new);
        assertThat(Set.copyOf(create(many))).containsOnly(Errors.POLICY_VIOLATION);
        create(Arrays.copyOf(many, RecordLimit.MAX_RECORDS));
        assertThat(delete(Collections.nCopies(11, filter(null)).toArray(DeleteAclsFilter[]::new))
                        .get(0)
                        .errorMessage())
                .contains("overlap");
        create(read("one more"));
        assertThat(delete(filter(null)).get(0).errorMessage()).contains("more than 10000");

        assertThat(state.image.acls().count()).isEqualTo(RecordLimit.MAX_RECORDS + 1);
    }

    @Test
    void withoutAnAuthorizerSecurityIsDisabled() {
        settings = TestSettings.controller().authorizer();

        assertThat(create(read("a"))).containsExactly(Errors.SECURITY_DISABLED);
        assertThat(delete(filter("a")).get(0).errorCode()).isEqualTo(Errors.SECURITY_DISABLED.code());
        assertThat(describe().errorCode()).isEqualTo(Errors.SECURITY_DISABLED.code());
    }

    @Test
    void aPluginKeepsItsOwnAcls() {
        NodeSettings node = TestSettings.controller("authorizer.class.name=" + MemoryAuthorizer.class.getName());
        settings = node.authorizer();
        authorization = Authorizers.open(node, "cluster", Clock.SYSTEM, Runnable::run);

        assertThat(createInPlugin(read(""), read("a"), read("forbidden")))
                .containsExactly(Errors.INVALID_REQUEST, Errors.NONE, Errors.POLICY_VIOLATION);
        assertThat(createInPlugin(read("crash"))).containsExactly(Errors.UNKNOWN_SERVER_ERROR);
        assertThat(describe().resources())
                .singleElement()
                .matches(resource -> resource.resourceName().equals("a"));
        assertThat(creating().permissions().allows(AclOperation.READ, ResourceType.TOPIC, "a"))
                .isTrue();

        var deletion = deleting(filter("a"));
        PluginAclWrites.delete(deletion);
        assertThat(deletion.awaitReply().filterResults().get(0).matchingAcls()).hasSize(1);
        assertThat(describe().resources()).isEmpty();
    }

    private static AclCreation read(String topic) {
        return new AclCreation()
                .setResourceType(ResourceType.TOPIC.code())
                .setResourceName(topic)
                .setPrincipal("User:alice")
                .setHost("*")
                .setOperation(AclOperation.READ.code())
                .setPermissionType(AclPermissionType.ALLOW.code());
    }

    private static DeleteAclsFilter filter(String name) {
        return new DeleteAclsFilter()
                .setResourceTypeFilter(ResourceType.ANY.code())
                .setResourceNameFilter(name)
                .setPrincipalFilter(null)
                .setHostFilter(null)
                .setOperation(AclOperation.ANY.code())
                .setPermissionType(AclPermissionType.ANY.code());
    }

    private TestCall<CreateAclsRequestData, CreateAclsResponseData> creating(AclCreation... acls) {
        return new TestCall<>(Apis.CREATE_ACLS, new CreateAclsRequestData().setCreations(List.of(acls)))
                .under(authorization);
    }

    private TestCall<DeleteAclsRequestData, DeleteAclsResponseData> deleting(DeleteAclsFilter... filters) {
        return new TestCall<>(Apis.DELETE_ACLS, new DeleteAclsRequestData().setFilters(List.of(filters)))
                .under(authorization);
    }

    private List<Errors> create(AclCreation... acls) {
        return errors(state.write(new CreateAcls(settings, random), creating(acls)));
    }

    private List<Errors> createInPlugin(AclCreation... acls) {
        var call = creating(acls);
        PluginAclWrites.create(call);
        return errors(call.awaitReply());
    }

    private List<DeleteAclsFilterResult> delete(DeleteAclsFilter... filters) {
        return state.write(new DeleteAcls(settings), deleting(filters)).filterResults();
    }

    private DescribeAclsResponseData describe() {
        var all = new DescribeAclsRequestData()
                .setResourceTypeFilter(ResourceType.ANY.code())
                .setResourceNameFilter(null)
                .setPrincipalFilter(null)
                .setHostFilter(null)
                .setOperation(AclOperation.ANY.code())
                .setPermissionType(AclPermissionType.ANY.code());
        return state.read(new DescribeAcls(settings), new TestCall<>(Apis.DESCRIBE_ACLS, all).under(authorization));
    }

    private static List<Errors> errors(CreateAclsResponseData response) {
        return response.results().stream()
                .map(result -> Errors.forCode(result.errorCode()))
                .toList();
    }
}
