package dev.quorate.broker.forward;

import dev.quorate.broker.work.CallRunner;
import dev.quorate.node.catalog.credential.TokenAccess;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.api.Trait;
import dev.quorate.node.protocol.auth.Access;
import dev.quorate.node.role.Replica;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** The requests that go to the controller, which authorizes each as the client's. */
public final class ForwardedApis {
    /** Someone who asks for the quorum's status must hear quickly that it has no leader. */
    private static final long STATUS_TIMEOUT_MS = 1_500;

    private ForwardedApis() {}

    public static void mount(Router router, CallRunner runner, Forwarder forwarder, Replica replica, int nodeId) {
        var configs = new ConfigPreprocessor(forwarder, replica, nodeId);
        router.serve(
                Apis.INCREMENTAL_ALTER_CONFIGS, call -> runner.bySize(call, () -> configs.alterIncrementally(call)));
        router.serve(Apis.ALTER_CONFIGS, call -> runner.bySize(call, () -> configs.replace(call)));
        serve(router, Apis.DESCRIBE_QUORUM, call -> forwarder.read(call, STATUS_TIMEOUT_MS));
        for (Api<?, ?> api : Apis.all()) {
            if (router.route(api.key()) != null) {
                continue;
            }
            if (api.has(Trait.FORWARDED_WRITE)) {
                serve(router, api, call -> write(forwarder, call));
            } else if (api.has(Trait.FORWARDED_READ)) {
                serve(router, api, forwarder::read);
            }
        }
    }

    private static <Q extends ApiMessage, R extends ApiMessage> void serve(
            Router router, Api<Q, R> api, Consumer<Call<?, ?>> handler) {
        router.serve(api, Access.PER_RESOURCE, handler::accept);
    }

    /** Only this node sees how the client proved who it is. */
    private static void write(Forwarder forwarder, Call<?, ?> call) {
        if (!call.api().has(Trait.NEEDS_FULL_LOGIN) || TokenAccess.allows(call)) {
            forwarder.write(call);
        } else {
            call.refuse(
                    Errors.DELEGATION_TOKEN_REQUEST_NOT_ALLOWED,
                    "Log in with SASL or a client certificate, and not with a token.");
        }
    }
}
