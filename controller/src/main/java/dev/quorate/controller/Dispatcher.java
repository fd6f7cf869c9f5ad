package dev.quorate.controller;

import dev.quorate.node.replica.Committed;
import dev.quorate.node.replica.Decision;
import dev.quorate.node.replica.Query;
import dev.quorate.node.replica.Replica;
import dev.quorate.node.rpc.Access;
import dev.quorate.node.rpc.Api;
import dev.quorate.node.rpc.Apis;
import dev.quorate.node.rpc.Call;
import dev.quorate.node.rpc.Handler;
import dev.quorate.node.rpc.Router;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;

/** Carries each request from the network to its command or query, and the reply back. Every write goes this way. */
final class Dispatcher implements Operations {
    /** For these, a short request means a short decision, which the network thread makes itself when it can. */
    private static final Set<Api<?, ?>> BOUNDED_BY_REQUEST = Set.of(
            Apis.INCREMENTAL_ALTER_CONFIGS,
            Apis.ALTER_CONFIGS,
            Apis.DESCRIBE_CONFIGS,
            Apis.CREATE_TOPICS,
            Apis.CREATE_PARTITIONS,
            Apis.DELETE_TOPICS,
            Apis.ALTER_PARTITION,
            Apis.ALTER_PARTITION_REASSIGNMENTS,
            Apis.ASSIGN_REPLICAS_TO_DIRS,
            Apis.ALLOCATE_PRODUCER_IDS,
            Apis.ALTER_CLIENT_QUOTAS,
            Apis.CREATE_ACLS);

    private static final int SHORT_REQUEST_BYTES = 512;

    private final Router router;
    private final Replica replica;
    private final Chores chores;
    private final StandbyReads standbyReads;
    private final boolean runsForeignCode;

    /** @param runsForeignCode whether decisions call plug-ins, which may take any time */
    Dispatcher(Router router, Replica replica, Chores chores, StandbyReads standbyReads, boolean runsForeignCode) {
        this.router = router;
        this.replica = replica;
        this.chores = chores;
        this.standbyReads = standbyReads;
        this.runsForeignCode = runsForeignCode;
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void command(
            Api<Q, R> api, Access access, Command<Q, R> command) {
        router.serve(api, access, call -> submit(call, command));
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void command(
            Api<Q, R> api, Access access, Shortcut<Q, R> shortcut, Command<Q, R> command) {
        router.serve(api, access, call -> {
            Committed committed = replica.committed();
            R routine = committed != null && replica.isActive() ? shortcut.answer(committed, call) : null;
            if (routine != null) {
                call.reply(routine);
            } else {
                submit(call, command);
            }
        });
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void query(Api<Q, R> api, Access access, Query<Q, R> query) {
        Command<Q, R> read = (head, request) -> Decision.answer(query.answer(head.image(), request));
        router.serve(api, access, call -> {
            // A broker forwards what only the active controller should answer, and looks for it again if refused.
            if (!call.isForwarded() && standbyReads.apply()) {
                standbyReads.answer(new CallProposal<>(call, read, call::reply));
            } else {
                submit(call, read);
            }
        });
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void handler(
            Api<Q, R> api, Access access, Handler<Q, R> handler) {
        router.serve(api, access, handler);
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void submit(
            Call<Q, R> call, Command<Q, R> command, Consumer<R> next) {
        var proposal = new CallProposal<>(call, command, next);
        if (!runsForeignCode && call.sizeBytes() <= SHORT_REQUEST_BYTES && BOUNDED_BY_REQUEST.contains(call.api())) {
            replica.proposeSmall(proposal);
        } else {
            replica.propose(proposal);
        }
    }

    @Override
    public void onActivation(Chore chore) {
        chores.onActivation(chore);
    }

    @Override
    public void onDeactivation(Runnable reset) {
        chores.onDeactivation(reset);
    }

    @Override
    public void every(long periodMs, Chore chore) {
        chores.every(periodMs, chore);
    }
}
