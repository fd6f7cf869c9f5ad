package dev.quorate.node.catalog.acl;

import dev.quorate.image.record.Acl;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.Caller;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.server.authorizer.AclCreateResult;
import org.apache.kafka.server.authorizer.AclDeleteResult;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.jspecify.annotations.Nullable;

/** One request's dealings with an Authorizer plug-in: its permissions, and the ACLs that the plug-in keeps. */
public final class PluginSession extends CheckedPermissions {

    private final PluginAuthorizer authorizer;
    private final PeerGrants grants;
    private final RequestContext context;
    private @Nullable Verdict fetched;

    /** The plug-in's answer about the cluster. A refusal stands for an answer that it could not give. */
    private record Verdict(
            AclOperation operation,
            boolean allowed,
            @Nullable ApiException refusal) {}

    PluginSession(PluginAuthorizer authorizer, PeerGrants grants, Caller caller, Api<?, ?> api, short version) {
        super(caller, api, authorizer.denials);
        this.authorizer = authorizer;
        this.grants = grants;
        this.context = new RequestContext(caller, api, version);
    }

    /** Only on a node whose authorizer is a plug-in. */
    public static PluginSession of(Request<?> request) {
        return (PluginSession) request.permissions();
    }

    @Override
    public boolean isReadyOnCluster(AclOperation operation, Runnable whenReady) {
        if (fetched != null || !authorizer.isServedOnRaftLoop(caller.listenerName())) {
            return true;
        }
        if (grants.has(api)) {
            fetched = new Verdict(operation, /* allowed= */ true, null);
            if (grants.startsRecheck(api)) {
                fetch(operation, verdict -> {});
            }
            return true;
        }
        fetch(operation, verdict -> {
            fetched = verdict;
            whenReady.run();
        });
        return false;
    }

    private void fetch(AclOperation operation, Consumer<Verdict> then) {
        var asked = CompletableFuture.supplyAsync(() -> verdictOn(operation), authorizer.workers);
        // Joined in a task of the loop's own, so that an Error stops the node as it would anywhere else.
        asked.whenComplete((done, error) -> authorizer.raftLoop.execute(() -> {
            Verdict verdict = asked.join();
            grants.note(api, verdict.allowed());
            then.accept(verdict);
        }));
    }

    private Verdict verdictOn(AclOperation operation) {
        try {
            return new Verdict(operation, ask(operation, ResourceType.CLUSTER, CLUSTER_NAME, Audit.LOGGED), null);
        } catch (ApiException refusal) {
            return new Verdict(operation, /* allowed= */ false, refusal);
        }
    }

    @Override
    boolean decide(AclOperation operation, ResourceType type, String name, Audit audit) {
        Verdict known = fetched;
        if (known == null || known.operation() != operation || type != ResourceType.CLUSTER) {
            return ask(operation, type, name, audit);
        }
        if (known.refusal() != null) {
            throw known.refusal();
        }
        return known.allowed();
    }

    private boolean ask(AclOperation operation, ResourceType type, String name, Audit audit) {
        if (!authorizer.isReadyFor(caller.listenerName(), principal)) {
            throw notReady();
        }
        boolean logged = audit == Audit.LOGGED;
        Action action = new Action(operation, new ResourcePattern(type, name, PatternType.LITERAL), 1, logged, logged);
        try {
            return authorizer.plugin.authorize(context, List.of(action)).get(0) == AuthorizationResult.ALLOWED;
        } catch (ApiException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            authorizer.denials.pluginFailed(principal, caller.address(), e);
            throw new UnknownServerException("The authorizer plug-in failed. The node's log has the cause.", e);
        }
    }

    void forEachAcl(AclFilter filter, Consumer<Acl> action) {
        for (AclBinding binding : authorizer.plugin.acls(filter.toKafka())) {
            action.accept(AclBindings.fromKafka(binding));
        }
    }

    /** One result for each ACL, in order. */
    public CompletableFuture<List<AclCreateResult>> create(List<Acl> acls) {
        return onWorker(() -> authorizer.plugin.createAcls(
                context, acls.stream().map(AclBindings::toKafka).toList()));
    }

    /** One result for each filter, in order. */
    public CompletableFuture<List<AclDeleteResult>> delete(List<AclFilter> filters) {
        return onWorker(() -> authorizer.plugin.deleteAcls(
                context, filters.stream().map(AclFilter::toKafka).toList()));
    }

    /** A plug-in may do the whole update before it returns. */
    private <T> CompletableFuture<List<T>> onWorker(Supplier<List<? extends CompletionStage<T>>> update) {
        return CompletableFuture.supplyAsync(update, authorizer.workers).thenCompose(stages -> all(stages));
    }

    private static <T> CompletableFuture<List<T>> all(List<? extends CompletionStage<T>> stages) {
        List<CompletableFuture<T>> futures =
                stages.stream().map(CompletionStage::toCompletableFuture).toList();
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
    }
}
