package dev.quorate.node.catalog.acl;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.Acl;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.protocol.AnswerBudget;
import dev.quorate.node.protocol.api.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.message.DescribeAclsResponseData.AclDescription;
import org.apache.kafka.common.message.DescribeAclsResponseData.DescribeAclsResource;

/** Lists the ACLs that match a filter, grouped by resource pattern. */
public final class DescribeAcls implements Query<DescribeAclsRequestData, DescribeAclsResponseData> {
    private final AuthorizerSettings settings;

    public DescribeAcls(AuthorizerSettings settings) {
        this.settings = settings;
    }

    @Override
    public DescribeAclsResponseData answer(MetadataImage image, Request<DescribeAclsRequestData> request) {
        AclFilter filter = AclFilter.of(request.data());
        Authorizers.requireOne(settings);
        // Strings as keys, because HashMap can order those when users make them collide.
        Map<String, DescribeAclsResource> resources = new LinkedHashMap<>();
        var budget = new AnswerBudget();
        if (settings.isStandard()) {
            filter.forEachMatch(image.acls(), entry -> add(entry.acl(), resources, budget));
        } else {
            PluginSession.of(request).forEachAcl(filter, acl -> add(acl, resources, budget));
        }
        return new DescribeAclsResponseData().setResources(new ArrayList<>(resources.values()));
    }

    private static void add(Acl acl, Map<String, DescribeAclsResource> resources, AnswerBudget budget) {
        budget.spend(2);
        budget.spendOnText(acl.resourceName());
        budget.spendOnText(acl.principal());
        budget.spendOnText(acl.host());
        DescribeAclsResource resource = resources.computeIfAbsent(
                acl.resourceType() + ":" + acl.patternType() + ":" + acl.resourceName(),
                key -> new DescribeAclsResource()
                        .setResourceType(acl.resourceType())
                        .setResourceName(acl.resourceName())
                        .setPatternType(acl.patternType()));
        resource.acls()
                .add(new AclDescription()
                        .setPrincipal(acl.principal())
                        .setHost(acl.host())
                        .setOperation(acl.operation())
                        .setPermissionType(acl.permissionType()));
    }
}
