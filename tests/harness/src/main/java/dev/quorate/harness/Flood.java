package dev.quorate.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/**
 * Many connections to one node of a test's cluster, each sending its next request as soon as the last is answered. One
 * thread serves them all and decodes nothing, so that it leaves the machine to the node.
 */
public final class Flood implements AutoCloseable {
    private static final long POLL_MS = 50;

    private final Selector selector;
    private final ByteBuffer input = ByteBuffer.allocateDirect(1 << 18);
    private final AtomicLong answers = new AtomicLong();
    private final CompletableFuture<Void> sending;
    private volatile boolean stopped;

    /**
     * Fails unless the first connection's requests succeed, since a flood of mistakes would cost the node nothing.
     *
     * @param requests for each connection's number, what it sends in turn
     */
    public static Flood start(ClusterNode node, int connections, IntFunction<List<ApiMessage>> requests) {
        try (Wire wire = node.connect()) {
            requests.apply(0).forEach(request -> requireSuccess(wire, request));
            return new Flood(node, connections, requests, wire);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Flood(ClusterNode node, int connections, IntFunction<List<ApiMessage>> requests, Wire versions)
            throws IOException {
        selector = Selector.open();
        var encoded = new IdentityHashMap<ApiMessage, ByteBuffer>();
        for (int i = 0; i < connections; i++) {
            List<ByteBuffer> frames = new ArrayList<>();
            for (ApiMessage request : requests.apply(i)) {
                frames.add(encoded.computeIfAbsent(request, each -> Wire.frame(each, versions.versionFor(each), 0)));
            }
            SocketChannel channel = SocketChannel.open(new InetSocketAddress(node.host(), node.port()));
            channel.configureBlocking(false).register(selector, SelectionKey.OP_WRITE, new Sender(channel, frames));
        }
        sending = CompletableFuture.runAsync(this::run, task -> new Thread(task, "flood").start());
    }

    private static void requireSuccess(Wire wire, ApiMessage request) {
        Map<Errors, Integer> errors =
                wire.exchange(request, wire.versionFor(request)).response().errorCounts();
        if (errors.keySet().stream().anyMatch(error -> error != Errors.NONE)) {
            throw new IllegalStateException("The flood's request fails with " + errors);
        }
    }

    public long answers() {
        return answers.get();
    }

    private void run() {
        try (selector) {
            try {
                while (!stopped) {
                    selector.select(key -> ((Sender) key.attachment()).advance(key), POLL_MS);
                }
            } finally {
                for (SelectionKey key : selector.keys()) {
                    key.channel().close();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Hangs up on the requests in flight. Fails if the node has closed a connection. */
    @Override
    public void close() {
        stopped = true;
        sending.join();
    }

    private final class Sender {
        private final SocketChannel channel;
        private final List<ByteBuffer> frames;
        private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
        private ByteBuffer output;
        private int sent;
        private long received;

        Sender(SocketChannel channel, List<ByteBuffer> frames) {
            this.channel = channel;
            this.frames = frames;
            output = frames.get(0).duplicate();
        }

        void advance(SelectionKey key) {
            try {
                if (!output.hasRemaining() && readsWholeReply()) {
                    answers.incrementAndGet();
                    output = frames.get(++sent % frames.size()).duplicate();
                }
                if (output.hasRemaining()) {
                    channel.write(output);
                }
                key.interestOps(output.hasRemaining() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private boolean readsWholeReply() throws IOException {
            if (channel.read(input.clear()) < 0) {
                throw new IOException("The node closed a connection of the flood");
            }
            received += input.flip().remaining();
            while (length.hasRemaining() && input.hasRemaining()) {
                length.put(input.get());
            }
            if (length.hasRemaining() || received < Integer.BYTES + (long) length.getInt(0)) {
                return false;
            }
            length.clear();
            received = 0;
            return true;
        }
    }
}
