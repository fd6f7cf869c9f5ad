package dev.quorate.node.protocol.leader;

import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.IdleConnection;
import dev.quorate.node.protocol.Network;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Api;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;

/** A network on which the test plays every peer. */
public final class ScriptedNetwork implements Network {
    /** A request that has left and has no outcome yet. */
    public record Sent(Api<?, ?> api, ApiMessage body, int port, Consumer<Outcome<ApiMessage>> whenDone) {
        public void answer(ApiMessage response) {
            whenDone.accept(new Outcome.Answered<>(response, api.maxVersion()));
        }

        public void fail(Outcome.Cause cause) {
            whenDone.accept(new Outcome.Failed<>(cause, "scripted " + cause));
        }
    }

    private final List<Sent> unanswered = new ArrayList<>();
    private final Map<String, Router> routers = new HashMap<>();
    private int openConnections;

    @Override
    public int listen(String listenerName, Router router) {
        routers.put(listenerName, router);
        return 9092;
    }

    @Override
    public Connection connect(String host, int port) {
        openConnections++;
        return new Connection() {
            @Override
            @SuppressWarnings("unchecked") // The test answers with the API's own response class.
            public <Q extends ApiMessage, R extends ApiMessage> void send(
                    Api<Q, R> api, Versioned<Q> request, long timeoutMs, Consumer<Outcome<R>> whenDone) {
                unanswered.add(new Sent(
                        api, request.at(api.maxVersion()), port, outcome -> whenDone.accept((Outcome<R>) outcome)));
            }

            @Override
            public void close() {
                openConnections--;
            }
        };
    }

    public Router router(String listenerName) {
        return routers.get(listenerName);
    }

    public int openConnections() {
        return openConnections;
    }

    public long count(Api<?, ?> api) {
        return unanswered.stream().filter(sent -> sent.api().key() == api.key()).count();
    }

    /** Removes the oldest request of this API, which must exist. */
    public Sent take(Api<?, ?> api) {
        for (int i = 0; i < unanswered.size(); i++) {
            if (unanswered.get(i).api().key() == api.key()) {
                return unanswered.remove(i);
            }
        }
        throw new AssertionError("No " + api.name() + " was sent");
    }

    @Override
    public IdleConnection connectIdle(String address, int port, long timeoutMs, Consumer<IdleConnection.Event> events) {
        throw new AssertionError("Only controllers watch listeners");
    }
}
