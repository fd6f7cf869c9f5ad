package dev.quorate.controller.liveness;

import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Network;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** Looks up brokers' names a few at a time. Each look-up takes a thread, and a controller starts with all of them due. */
final class Lookups {
    static final int MOST_AT_ONCE = 8;

    private record Lookup(String host, Consumer<List<String>> whenDone) {}

    private final Network network;
    private final Loop loop;
    private final Queue<Lookup> waiting = new ArrayDeque<>();
    private int running;

    Lookups(Network network, Loop loop) {
        this.network = network;
        this.loop = loop;
    }

    /** Reports the host's addresses on the loop, and never inside this call. */
    void resolve(String host, Consumer<List<String>> whenDone) {
        waiting.add(new Lookup(host, whenDone));
        startNext();
    }

    private void startNext() {
        if (running == MOST_AT_ONCE || waiting.isEmpty()) {
            return;
        }
        Lookup lookup = waiting.remove();
        running++;
        network.resolve(lookup.host())
                .thenAccept(addresses -> loop.execute(() -> {
                    running--;
                    startNext();
                    lookup.whenDone().accept(addresses);
                }));
    }
}
