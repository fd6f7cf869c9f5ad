package dev.quorate.controller.dispatch;

import dev.quorate.controller.decision.Command;
import dev.quorate.controller.decision.ControllerTask;
import dev.quorate.controller.decision.FastPath;
import dev.quorate.controller.decision.Operations;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.CallExecutor;
import dev.quorate.node.protocol.Handler;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.CostModel;
import dev.quorate.node.protocol.api.Trait;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.node.role.Replica;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.LoggerFactory;

/** Carries each request from the network to its command or query, and the reply back. Every write goes this way. */
public final class Dispatcher implements Operations {
    /** Costs that are this many doublings apart wait in different queues. */
    private static final int DOUBLINGS_PER_MAGNITUDE = 3;

    private final Router router;
    private final Replica replica;
    private final Clock clock;
    private final Scheduler scheduler;
    private final CallExecutor worker;
    private final ControllerSettings settings;
    private final TaskRunner tasks;
    private final StandbyReads standbyReads;
    private final boolean callsPlugins;

    /** @param worker answers the reads that are not known to be cheap */
    public Dispatcher(Node node, Router router, CallExecutor worker) {
        Platform platform = node.platform();
        this.router = router;
        this.replica = node.replica();
        this.clock = platform.clock();
        this.scheduler =
                new Scheduler(replica::propose, replica::proposeSmall, platform.stateLoop(), platform.queries(), clock);
        this.worker = worker;
        this.settings = node.settings().controller();
        this.tasks = new TaskRunner(replica, platform.stateLoop(), node::fail);
        this.standbyReads = new StandbyReads(replica, node.quorum());
        this.callsPlugins = callsPlugins(node.settings());
        replica.addListener(tasks);
        replica.addListener(standbyReads);
    }

    /** A plug-in may take any time, so with one no decision is known to be cheap. */
    private static boolean callsPlugins(NodeSettings settings) {
        AuthorizerSettings authorizer = settings.authorizer();
        return settings.controller().createTopicPolicy().isPresent()
                || settings.controller().alterConfigPolicy().isPresent()
                || (authorizer.className().isPresent() && !authorizer.isStandard());
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void command(Api<Q, R> api, Command<Q, R> command) {
        router.serveAnySize(api, call -> submit(call, command));
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void command(
            Api<Q, R> api, FastPath<Q, R> fastPath, Command<Q, R> command) {
        router.serve(api, call -> {
            Committed committed = replica.committed();
            R routine = committed != null && replica.isActive() ? fastPath.answer(committed, call) : null;
            if (routine != null) {
                call.reply(routine);
            } else {
                submit(call, command);
            }
        });
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void query(Api<Q, R> api, Query<Q, R> query) {
        Command<Q, R> read = (head, request) -> Decision.answer(query.answer(head.image(), request));
        router.serveAnySize(api, call -> {
            // A broker forwards what only the active controller should answer, and looks for it again if refused.
            if (!call.isForwarded() && standbyReads.apply()) {
                answerFromCommitted(call, read);
            } else if (!callsPlugins && costOf(call) <= RequestCost.LIGHT) {
                scheduler.submitLight(new CallProposal<>(call, read, call::reply));
            } else {
                replica.proposeSmall(new ReadBarrier(call, replica, worker, () -> answerFromCommitted(call, read)));
            }
        });
    }

    /** An image never changes, so a read of any length can leave the state loop to the writes. */
    private <Q extends ApiMessage, R extends ApiMessage> void answerFromCommitted(Call<Q, R> call, Command<Q, R> read) {
        worker.execute(call, () -> {
            var proposal = new CallProposal<>(call, read, call::reply);
            Committed seen = replica.committed();
            if (seen == null) {
                proposal.fail(Errors.NOT_CONTROLLER, "This controller is loading a snapshot. Ask another.");
                return;
            }
            var head =
                    new Head(seen.image(), seen.endOffset(), seen.kraftVersion(), clock.wallMs(), clock.monotonicMs());
            try {
                proposal.complete(proposal.decide(head).reply(), seen.endOffset());
            } catch (RuntimeException e) {
                proposal.failWith(e);
            }
        });
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void handler(Api<Q, R> api, Handler<Q, R> handler) {
        router.serveAnySize(api, call -> {
            if (call.sizeBytes() <= Scheduler.LARGE_REQUEST_BYTES) {
                handler.handle(call);
            } else {
                handleOnWorker(call, handler);
            }
        });
    }

    private <Q extends ApiMessage, R extends ApiMessage> void handleOnWorker(Call<Q, R> call, Handler<Q, R> handler) {
        worker.execute(call, () -> {
            try {
                handler.handle(call);
            } catch (ApiException e) {
                call.refuse(Errors.forException(e), e.getMessage());
            } catch (MalformedRequestException e) {
                // The call has closed its connection, and needs no reply.
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(Dispatcher.class)
                        .error("Could not serve {}", call.api().name(), e);
                call.disconnect("Its request could not be served.");
            }
        });
    }

    @Override
    public <Q extends ApiMessage, R extends ApiMessage> void submit(
            Call<Q, R> call, Command<Q, R> command, Consumer<R> next) {
        var proposal = new CallProposal<>(call, command, next);
        long cost = costOf(call);
        boolean light = !callsPlugins && cost <= RequestCost.LIGHT;
        if (call.api().has(Trait.URGENT)) {
            scheduler.submitUrgent(proposal, light);
        } else if (light) {
            scheduler.submitLight(proposal);
        } else {
            long size = cost == CostModel.UNKNOWN ? call.sizeBytes() : cost;
            scheduler.submitHeavy(proposal, (Long.SIZE - Long.numberOfLeadingZeros(size)) / DOUBLINGS_PER_MAGNITUDE);
        }
    }

    private long costOf(Call<?, ?> call) {
        Committed committed = replica.committed();
        return committed == null ? CostModel.UNKNOWN : new RequestCost(settings, committed.image()).of(call);
    }

    @Override
    public void onActivation(ControllerTask task) {
        tasks.onActivation(task);
    }

    @Override
    public void onDeactivation(Runnable reset) {
        tasks.onDeactivation(reset);
    }

    @Override
    public void every(long periodMs, ControllerTask task) {
        tasks.every(periodMs, task);
    }

    @Override
    public void once(ControllerTask task) {
        tasks.once(task);
    }
}
