package dev.quorate.node.catalog.acl;

import dev.quorate.image.Acls;
import dev.quorate.image.MetadataImage;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** The built-in authorizer. It keeps no copy of the ACLs: it reads the committed image's index. */
final class ImageAuthorizer implements NodeAuthorizer {
    private final AclRules rules;
    private final DenialLog denials;
    private volatile @Nullable Acls loaded;

    ImageAuthorizer(AuthorizerSettings settings, DenialLog denials) {
        this.rules = new AclRules(settings.superUsers(), settings.allowEveryoneIfNoAcl());
        this.denials = denials;
    }

    @Override
    public void onImage(MetadataImage image) {
        loaded = image.acls();
    }

    @Override
    public Permissions permissionsOf(Caller caller, Api<?, ?> api, short version) {
        return new CheckedPermissions(caller, api, denials) {
            @Override
            boolean decide(AclOperation operation, ResourceType type, String name, Audit audit) {
                Acls acls = loaded;
                if (acls != null) {
                    return rules.allows(acls, principal, caller.address(), operation, type, name);
                }
                if (!rules.isSuperUser(principal)) {
                    throw notReady();
                }
                return true;
            }
        };
    }
}
