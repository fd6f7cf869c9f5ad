package dev.quorate.node.protocol;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Trait;
import dev.quorate.node.protocol.auth.Access;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The APIs of one kind of listener, each with its guard and handler. Filled before the listener opens. */
public final class Router {
    /** One served API. */
    public record Route<Q extends ApiMessage, R extends ApiMessage>(
            Api<Q, R> api, Access access, Handler<Q, R> handler, CallExecutor refusals, int maxBytes) {

        /** An {@link ApiException}, such as an authorizer's that is not ready, becomes the call's refusal. */
        public void dispatch(Call<Q, R> call) {
            try {
                guardAndHandle(call);
            } catch (ApiException e) {
                refusals.refuse(call, Errors.forException(e), e.getMessage());
            }
        }

        private void guardAndHandle(Call<Q, R> call) {
            AclOperation needed = access.onCluster();
            if (needed != null) {
                Permissions permissions = call.permissions();
                if (!permissions.isReadyOnCluster(needed, () -> resume(call))) {
                    return;
                }
                if (!permissions.allowsOnCluster(needed)) {
                    refusals.refuse(
                            call,
                            Errors.CLUSTER_AUTHORIZATION_FAILED,
                            api.name() + " needs the " + needed + " permission on the cluster.");
                    return;
                }
            }
            if (maxBytes != ANY_SIZE && call.sizeBytes() > maxBytes) {
                refusals.refuse(
                        call,
                        Errors.INVALID_REQUEST,
                        "A request of " + api.name() + " may have " + maxBytes + " bytes. Name fewer things in it.");
                return;
            }
            handler.handle(call);
        }

        /** This is a task of the loop's own, where a failure would stop the node and not just the connection. */
        private void resume(Call<Q, R> call) {
            try {
                dispatch(call);
            } catch (MalformedRequestException e) {
                // The call has closed its connection, and needs no reply.
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(Router.class)
                        .error("A request on {} failed.", call.caller().listenerName(), e);
                call.disconnect("Its request could not be served.");
            }
        }
    }

    /** Parsing this much takes under a millisecond. It also keeps all the voters' addresses within one record. */
    private static final int MAX_BYTES_ON_RAFT_LOOP = 64 * 1024;

    private static final int ANY_SIZE = Integer.MAX_VALUE;

    private final Map<Short, Route<?, ?>> routes = new HashMap<>();
    private final Authorization authorization;

    private final CallExecutor refusals;
    private final int maxBytes;

    /** For a listener whose thread has nothing more urgent to do than refuse a request. */
    public Router(Authorization authorization) {
        this(authorization, CallExecutor.HERE, ANY_SIZE);
    }

    /** For a listener on the Raft loop, which must neither refuse nor parse anything large. */
    public Router(Authorization authorization, CallExecutor refusals) {
        this(authorization, refusals, MAX_BYTES_ON_RAFT_LOOP);
    }

    private Router(Authorization authorization, CallExecutor refusals, int maxBytes) {
        this.maxBytes = maxBytes;
        this.refusals = refusals;
        this.authorization = authorization;
    }

    public <Q extends ApiMessage, R extends ApiMessage> void serve(Api<Q, R> api, Handler<Q, R> handler) {
        serve(api, api.access(), handler);
    }

    /** For a listener that asks less than the API's own access, as a broker's does of what a controller will check. */
    public <Q extends ApiMessage, R extends ApiMessage> void serve(
            Api<Q, R> api, Access access, Handler<Q, R> handler) {
        add(new Route<>(api, access, handler, refusals, maxBytes));
    }

    /** For a handler that leaves the parsing of a large request to another thread. */
    public <Q extends ApiMessage, R extends ApiMessage> void serveAnySize(Api<Q, R> api, Handler<Q, R> handler) {
        add(new Route<>(api, api.access(), handler, refusals, ANY_SIZE));
    }

    private void add(Route<?, ?> route) {
        if (routes.putIfAbsent(route.api().key(), route) != null) {
            throw new IllegalStateException(route.api().name() + " is served twice");
        }
    }

    public @Nullable Route<?, ?> route(short apiKey) {
        return routes.get(apiKey);
    }

    /** Whether an API with this key is served here, and has the trait. */
    public boolean serves(short apiKey, Trait trait) {
        Route<?, ?> route = routes.get(apiKey);
        return route != null && route.api().has(trait);
    }

    /** In the order of their keys. */
    public Collection<Route<?, ?>> routes() {
        return Collections.unmodifiableCollection(new TreeMap<>(routes).values());
    }

    public Authorization authorization() {
        return authorization;
    }
}
