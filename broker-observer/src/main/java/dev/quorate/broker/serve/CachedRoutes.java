package dev.quorate.broker.serve;

import dev.quorate.broker.work.CallRunner;
import dev.quorate.image.MetadataImage;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Trait;
import dev.quorate.node.protocol.auth.Access;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Replica;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.kafka.common.protocol.ApiMessage;

/** Mounts handlers that answer from the cache, and keeps requests from them until the cache has loaded. */
public final class CachedRoutes {
    /** Long enough for a usual start; after it the client is better off with another broker. */
    static final long LOAD_WAIT_MS = 5_000;

    private final Router router;
    private final Replica replica;
    private final Loop timers;
    private final CallRunner runner;

    public CachedRoutes(Router router, Replica replica, Loop timers, CallRunner runner) {
        this.router = router;
        this.replica = replica;
        this.timers = timers;
        this.runner = runner;
    }

    /** For a query whose work is in proportion to its request. */
    <Q extends ApiMessage, R extends ApiMessage> void lookUp(Api<Q, R> api, Query<Q, R> query) {
        serveBySize(api, (image, call) -> call.reply(query.answer(image, call)));
    }

    /** For a handler whose work is in proportion to its request. */
    <Q extends ApiMessage, R extends ApiMessage> void serveBySize(
            Api<Q, R> api, BiConsumer<MetadataImage, Call<Q, R>> handler) {
        serve(api, (image, call) -> {
            if (CallRunner.isSmall(call)) {
                handler.accept(image, call);
            } else {
                inBackground(call, handler);
            }
        });
    }

    /** For a query whose work can grow with the cluster. */
    <Q extends ApiMessage, R extends ApiMessage> void search(Api<Q, R> api, Query<Q, R> query) {
        serve(api, (unused, call) -> inBackground(call, (image, same) -> same.reply(query.answer(image, same))));
    }

    /** The handler may run on a network thread. */
    <Q extends ApiMessage, R extends ApiMessage> void serve(
            Api<Q, R> api, BiConsumer<MetadataImage, Call<Q, R>> handler) {
        Access access = api.has(Trait.OPEN_ON_BROKERS) ? Access.ANYONE : api.access();
        router.serve(api, access, call -> runner.here(call, () -> onLatest(call, handler)));
    }

    /** The image is chosen when the call's turn comes. A queue of calls that each held their own could fill the heap. */
    <Q extends ApiMessage, R extends ApiMessage> void inBackground(
            Call<Q, R> call, BiConsumer<MetadataImage, Call<Q, R>> handler) {
        runner.inBackground(call, () -> onLatest(call, handler));
    }

    private <Q extends ApiMessage, R extends ApiMessage> void onLatest(
            Call<Q, R> call, BiConsumer<MetadataImage, Call<Q, R>> handler) {
        Committed committed = replica.committed();
        if (committed == null) {
            awaitLoad(call, handler);
        } else {
            handler.accept(committed.image(), call);
        }
    }

    private <Q extends ApiMessage, R extends ApiMessage> void awaitLoad(
            Call<Q, R> call, BiConsumer<MetadataImage, Call<Q, R>> handler) {
        CompletableFuture<Committed> loaded = replica.reach(0);
        timers.schedule(LOAD_WAIT_MS, () -> loaded.cancel(false));
        loaded.whenComplete((committed, failure) -> {
            if (failure == null) {
                inBackground(call, handler);
            } else {
                // Most of these responses have no place for an error, and an empty one would say "nothing exists".
                call.disconnect("This node has not yet loaded the cluster's metadata from a controller.");
            }
        });
    }
}
