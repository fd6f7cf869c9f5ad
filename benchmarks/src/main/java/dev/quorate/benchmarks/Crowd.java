package dev.quorate.benchmarks;

import dev.quorate.harness.ClusterNode;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Api;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** Many connections on one thread, each with one request in flight, so that the client takes little of the machine. */
public final class Crowd implements AutoCloseable {
    private static final long SILENCE_LIMIT_MS = 120_000;

    private final Selector selector;
    private final List<Member> members = new ArrayList<>();
    private int inFlight;

    public Crowd() {
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Keeps so many requests in flight until the supplier gives null, and returns how many were answered. */
    public static <Q extends ApiMessage, R extends ApiMessage> long call(
            ClusterNode node, int clients, Api<Q, R> api, Supplier<@Nullable Q> requests, Consumer<R> check) {
        var answered = new AtomicLong();
        try (var crowd = new Crowd()) {
            for (int i = 0; i < clients; i++) {
                crowd.join(node).keepCalling(api, requests, response -> {
                    check.accept(response);
                    answered.incrementAndGet();
                });
            }
            crowd.runUntil(() -> crowd.inFlight == 0);
        }
        return answered.get();
    }

    /**
     * Returns the milliseconds in which so many clients have these requests answered. Encoding and checking are left out
     * of that time, since with large messages they cost the client more than the work costs a controller.
     */
    public static <Q extends ApiMessage, R extends ApiMessage> double millisFor(
            ClusterNode node, int clients, Api<Q, R> api, Stream<Q> requests, Consumer<R> check) {
        Iterator<ByteBuffer> frames =
                requests.map(request -> encode(api, request)).toList().iterator();
        List<ByteBuffer> replies = new ArrayList<>();
        try (var crowd = new Crowd()) {
            List<Member> members =
                    Stream.generate(() -> crowd.join(node)).limit(clients).toList();
            double millis = Stage.millisOf(() -> {
                members.forEach(member -> member.sendEach(frames, replies));
                crowd.runUntil(() -> crowd.inFlight == 0);
            });
            replies.forEach(reply -> check.accept(decode(api, reply)));
            return millis;
        }
    }

    private static <Q extends ApiMessage> ByteBuffer encode(Api<Q, ?> api, Q request) {
        ByteBuffer frame = Frames.request(api, api.maxVersion(), 0, "benchmark", request);
        return ByteBuffer.allocate(Integer.BYTES + frame.remaining())
                .putInt(frame.remaining())
                .put(frame)
                .flip();
    }

    private static <R extends ApiMessage> R decode(Api<?, R> api, ByteBuffer reply) {
        return Frames.readResponse(api, api.maxVersion(), reply);
    }

    public Member join(ClusterNode node) {
        try {
            SocketChannel channel = SocketChannel.open(new InetSocketAddress(node.host(), node.port()));
            var member = new Member(channel.setOption(StandardSocketOptions.TCP_NODELAY, true));
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, member);
            members.add(member);
            return member;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void runUntil(BooleanSupplier done) {
        try {
            while (!done.getAsBoolean()) {
                int ready = selector.select(key -> ((Member) key.attachment()).read(), SILENCE_LIMIT_MS);
                Stage.require(ready > 0, "The controller has stopped answering");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try (selector) {
            for (Member member : members) {
                member.channel.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One connection. */
    public final class Member {
        private final SocketChannel channel;
        private ByteBuffer input = ByteBuffer.allocate(4096);
        private Consumer<ByteBuffer> onFrame = frame -> {};

        private Member(SocketChannel channel) {
            this.channel = channel;
        }

        public <Q extends ApiMessage, R extends ApiMessage> void keepCalling(
                Api<Q, R> api, Supplier<@Nullable Q> requests, Consumer<R> onResponse) {
            Q request = requests.get();
            if (request != null) {
                send(api, request, response -> {
                    onResponse.accept(response);
                    keepCalling(api, requests, onResponse);
                });
            }
        }

        public <Q extends ApiMessage, R extends ApiMessage> void send(
                Api<Q, R> api, Q request, Consumer<R> onResponse) {
            send(encode(api, request), reply -> onResponse.accept(decode(api, reply)));
        }

        private void sendEach(Iterator<ByteBuffer> requests, List<ByteBuffer> replies) {
            if (requests.hasNext()) {
                send(requests.next(), reply -> {
                    replies.add(
                            ByteBuffer.allocate(reply.remaining()).put(reply).flip());
                    sendEach(requests, replies);
                });
            }
        }

        private void send(ByteBuffer output, Consumer<ByteBuffer> onReply) {
            onFrame = onReply;
            inFlight++;
            try {
                while (output.hasRemaining()) {
                    channel.write(output);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void read() {
            try {
                Stage.require(channel.read(input) >= 0, "The controller closed a connection");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (input.position() < Integer.BYTES) {
                return;
            }
            int size = Integer.BYTES + input.getInt(0);
            if (size > input.capacity()) {
                input = ByteBuffer.allocate(size).put(input.flip());
            } else if (input.position() == size) {
                inFlight--;
                onFrame.accept(input.slice(Integer.BYTES, size - Integer.BYTES));
                input.clear();
            }
        }
    }
}
