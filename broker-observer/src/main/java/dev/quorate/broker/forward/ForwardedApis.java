package dev.quorate.broker.forward;

import dev.quorate.broker.work.CallRunner;
import dev.quorate.node.catalog.credential.TokenAccess;
import dev.quorate.node.protocol.Access;
import dev.quorate.node.protocol.Api;
import dev.quorate.node.protocol.Apis;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.role.Replica;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** The requests that go to the controller, which authorizes each as the client's. */
public final class ForwardedApis {
    /** Someone who asks for the quorum's status must hear quickly that it has no leader. */
    private static final long STATUS_TIMEOUT_MS = 1_500;

    private static final List<Api<?, ?>> PLAIN_WRITES = List.of(
            Apis.CREATE_TOPICS,
            Apis.DELETE_TOPICS,
            Apis.CREATE_PARTITIONS,
            Apis.ELECT_LEADERS,
            Apis.ALTER_PARTITION_REASSIGNMENTS,
            Apis.ALTER_CLIENT_QUOTAS,
            Apis.UPDATE_FEATURES,
            Apis.CREATE_ACLS,
            Apis.DELETE_ACLS,
            Apis.ALTER_USER_SCRAM_CREDENTIALS,
            Apis.UNREGISTER_BROKER,
            Apis.UNREGISTER_CONTROLLER,
            Apis.ADD_RAFT_VOTER,
            Apis.REMOVE_RAFT_VOTER);
    private static final List<Api<?, ?>> TOKEN_WRITES =
            List.of(Apis.CREATE_DELEGATION_TOKEN, Apis.RENEW_DELEGATION_TOKEN, Apis.EXPIRE_DELEGATION_TOKEN);

    private ForwardedApis() {}

    public static void mount(Router router, CallRunner runner, Forwarder forwarder, Replica replica, int nodeId) {
        for (Api<?, ?> api : PLAIN_WRITES) {
            serve(router, api, forwarder::write);
        }
        for (Api<?, ?> api : TOKEN_WRITES) {
            serve(router, api, call -> writeToken(forwarder, call));
        }
        var configs = new ConfigPreprocessor(forwarder, replica, nodeId);
        router.serve(
                Apis.INCREMENTAL_ALTER_CONFIGS,
                Access.PER_RESOURCE,
                call -> runner.bySize(call, () -> configs.alterIncrementally(call)));
        router.serve(Apis.ALTER_CONFIGS, Access.PER_RESOURCE, call -> runner.bySize(call, () -> configs.replace(call)));
        serve(router, Apis.LIST_PARTITION_REASSIGNMENTS, forwarder::read);
        serve(router, Apis.DESCRIBE_QUORUM, call -> forwarder.read(call, STATUS_TIMEOUT_MS));
    }

    private static <Q extends ApiMessage, R extends ApiMessage> void serve(
            Router router, Api<Q, R> api, Consumer<Call<?, ?>> handler) {
        router.serve(api, Access.PER_RESOURCE, handler::accept);
    }

    /** Only this node sees how the client proved who it is. */
    private static void writeToken(Forwarder forwarder, Call<?, ?> call) {
        if (TokenAccess.allows(call)) {
            forwarder.write(call);
        } else {
            call.refuse(
                    Errors.DELEGATION_TOKEN_REQUEST_NOT_ALLOWED,
                    "Log in with SASL or a client certificate, and not with a token.");
        }
    }
}
