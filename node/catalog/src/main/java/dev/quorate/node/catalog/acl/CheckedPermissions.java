package dev.quorate.node.catalog.acl;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.resource.ResourceType;

/** One request's permissions under an authorizer. It logs the denials; a subclass decides. */
abstract class CheckedPermissions implements Permissions {
    final Caller caller;
    final String principal;
    final Api<?, ?> api;
    private final DenialLog denials;

    CheckedPermissions(Caller caller, Api<?, ?> api, DenialLog denials) {
        this.caller = caller;
        this.principal = AclRules.nameOf(caller.principal());
        this.api = api;
        this.denials = denials;
    }

    /** Whether a check is for something that the caller asked to do, or only filters what it is shown. */
    enum Audit {
        LOGGED,
        SILENT
    }

    abstract boolean decide(AclOperation operation, ResourceType type, String name, Audit audit);

    @Override
    public final boolean allows(AclOperation operation, ResourceType type, String name) {
        boolean allowed = decide(operation, type, name, Audit.LOGGED);
        if (!allowed) {
            denials.denied(principal, caller.address(), api.name(), operation, type, name);
        }
        return allowed;
    }

    @Override
    public final boolean allowsSilently(AclOperation operation, ResourceType type, String name) {
        return decide(operation, type, name, Audit.SILENT);
    }

    /** Not a denial: a stock peer exits on one of those, but tries again after this. */
    final UnknownServerException notReady() {
        denials.tooEarly(principal, caller.address(), api.name());
        return new UnknownServerException(
                "This node has not loaded its ACLs yet, and until then serves only super.users. Try again.");
    }
}
