package dev.quorate.node.catalog.acl;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.Endpoint;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.server.authorizer.AclCreateResult;
import org.apache.kafka.server.authorizer.AclDeleteResult;
import org.apache.kafka.server.authorizer.AclDeleteResult.AclBindingDeleteResult;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.apache.kafka.server.authorizer.Authorizer;
import org.apache.kafka.server.authorizer.AuthorizerServerInfo;

/** A plug-in that keeps ACLs in a list, and allows what one of them names exactly. Some names make it misbehave. */
public class MemoryAuthorizer implements Authorizer {
    /** The latest instance: settings can only name the class. */
    static MemoryAuthorizer latest;

    final CompletableFuture<Void> ready = new CompletableFuture<>();
    final List<Action> asked = new ArrayList<>();
    AuthorizerServerInfo server;
    boolean closed;
    private final List<AclBinding> acls = new ArrayList<>();

    @Override
    public void configure(Map<String, ?> configs) {
        remember(this);
        switch (String.valueOf(configs.get("memory.start"))) {
            case "later" -> {}
            case "never" -> ready.completeExceptionally(new IllegalStateException("no backend"));
            default -> ready.complete(null);
        }
    }

    private static void remember(MemoryAuthorizer instance) {
        latest = instance;
    }

    @Override
    public Map<Endpoint, CompletableFuture<Void>> start(AuthorizerServerInfo info) {
        server = info;
        return Map.of(info.interBrokerEndpoint(), ready);
    }

    @Override
    public List<AuthorizationResult> authorize(AuthorizableRequestContext context, List<Action> actions) {
        asked.addAll(actions);
        Action action = actions.get(0);
        failOn(action.resourcePattern());
        var needed = new AclBinding(
                action.resourcePattern(),
                new AccessControlEntry(
                        context.principal().toString(), "*", action.operation(), AclPermissionType.ALLOW));
        return List.of(acls.contains(needed) ? AuthorizationResult.ALLOWED : AuthorizationResult.DENIED);
    }

    @Override
    public List<CompletableFuture<AclCreateResult>> createAcls(
            AuthorizableRequestContext context, List<AclBinding> bindings) {
        return bindings.stream()
                .map(this::create)
                .map(CompletableFuture::completedFuture)
                .toList();
    }

    private AclCreateResult create(AclBinding binding) {
        failOn(binding.pattern());
        if (binding.pattern().name().equals("forbidden")) {
            return new AclCreateResult(new PolicyViolationException("Not that one."));
        }
        acls.add(binding);
        return AclCreateResult.SUCCESS;
    }

    @Override
    public List<CompletableFuture<AclDeleteResult>> deleteAcls(
            AuthorizableRequestContext context, List<AclBindingFilter> filters) {
        return filters.stream()
                .map(this::delete)
                .map(CompletableFuture::completedFuture)
                .toList();
    }

    private AclDeleteResult delete(AclBindingFilter filter) {
        List<AclBinding> matching = acls(filter);
        acls.removeAll(matching);
        return new AclDeleteResult(
                matching.stream().map(AclBindingDeleteResult::new).toList());
    }

    @Override
    public List<AclBinding> acls(AclBindingFilter filter) {
        return acls.stream().filter(filter::matches).toList();
    }

    @Override
    public void close() {
        closed = true;
    }

    private static void failOn(ResourcePattern pattern) {
        if (pattern.name().equals("crash")) {
            throw new IllegalStateException("password=hunter2");
        }
    }
}
