package dev.quorate.controller.liveness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.IdleConnection;
import dev.quorate.node.protocol.IdleConnection.Event;
import dev.quorate.node.protocol.Network;
import dev.quorate.node.protocol.Router;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A network on which the test plays the kernels of the brokers' hosts. */
final class ScriptedListeners implements Network {
    static final class Dialled implements IdleConnection {
        final String address;
        private final Consumer<Event> events;
        boolean closed;

        Dialled(String address, Consumer<Event> events) {
            this.address = address;
            this.events = events;
        }

        void tell(Event event) {
            assertThat(closed).as("closed").isFalse();
            events.accept(event);
        }

        @Override
        public void close() {
            closed = true;
        }
    }

    final List<Dialled> dialled = new ArrayList<>();
    final List<CompletableFuture<List<String>>> lookups = new ArrayList<>();

    /** Null leaves look-ups unanswered. */
    @Nullable
    List<String> addresses = List.of("10.0.0.1");

    Dialled last() {
        return dialled.get(dialled.size() - 1);
    }

    @Override
    public IdleConnection connectIdle(String address, int port, long timeoutMs, Consumer<Event> events) {
        dialled.add(new Dialled(address + ":" + port, events));
        return last();
    }

    @Override
    public CompletableFuture<List<String>> resolve(String host) {
        var lookup = new CompletableFuture<List<String>>();
        lookups.add(lookup);
        if (addresses != null) {
            lookup.complete(addresses);
        }
        return lookup;
    }

    @Override
    public int listen(String listenerName, Router router) {
        throw new AssertionError("A watch serves nothing");
    }

    @Override
    public Connection connect(String host, int port) {
        throw new AssertionError("A watch sends nothing");
    }
}
