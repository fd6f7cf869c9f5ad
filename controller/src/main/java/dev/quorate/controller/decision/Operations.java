package dev.quorate.controller.decision;

import dev.quorate.node.catalog.Query;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Handler;
import dev.quorate.node.protocol.api.Api;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;

/** Where each subject mounts its APIs and its tasks. Commands and tasks run one at a time, on the state loop. */
public interface Operations {
    /** Served by the active controller only. */
    <Q extends ApiMessage, R extends ApiMessage> void command(Api<Q, R> api, Command<Q, R> command);

    <Q extends ApiMessage, R extends ApiMessage> void command(
            Api<Q, R> api, FastPath<Q, R> fastPath, Command<Q, R> command);

    /** Linearizable on the active controller; a standby answers from its committed image. */
    <Q extends ApiMessage, R extends ApiMessage> void query(Api<Q, R> api, Query<Q, R> query);

    /** For an API with a step that is no decision. Its handler runs on the Raft loop, or for a large request on the worker, and may finish with {@link #submit}. */
    <Q extends ApiMessage, R extends ApiMessage> void handler(Api<Q, R> api, Handler<Q, R> handler);

    default <Q extends ApiMessage, R extends ApiMessage> void submit(Call<Q, R> call, Command<Q, R> command) {
        submit(call, command, call::reply);
    }

    /** Passes the decision's reply to {@code next}, on any thread, in place of sending it. */
    <Q extends ApiMessage, R extends ApiMessage> void submit(Call<Q, R> call, Command<Q, R> command, Consumer<R> next);

    /** Runs once on taking over, before any request, in the order mounted. It takes effect whole or not at all. */
    void onActivation(ControllerTask task);

    /** Runs on losing leadership: the place to drop what was kept outside the image. */
    void onDeactivation(Runnable reset);

    /**
     * Runs periodically while active. A task that wrote runs again, on the new head, as soon as its records have
     * committed. They may become visible step by step.
     */
    void every(long periodMs, ControllerTask task);

    /** Runs the task soon, if this node is the active controller. Any thread may call. */
    void once(ControllerTask task);
}
