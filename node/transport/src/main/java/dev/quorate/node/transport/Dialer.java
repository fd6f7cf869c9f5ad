package dev.quorate.node.transport;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.transport.security.DialSecurity;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Opens sockets to peers. Each attempt resolves the name afresh, and tries its addresses in turn. */
final class Dialer implements AutoCloseable {
    private static final int MIN_READ_BYTES = 2 * 1024;
    private static final int MAX_READ_BYTES = 256 * 1024;

    final NettyLoop loop;
    final long setupTimeoutMs;
    private final SocketBuffers buffers;
    final String clientId;

    /** Null for plain text. */
    final @Nullable DialSecurity security;

    /** For the loop only. Of each peer, the address that was given up last. */
    private final Map<HostPort, InetAddress> givenUp = new HashMap<>();

    /** For look-ups and logins. Unbounded, so that one which hangs does not delay those of other peers. */
    final ExecutorService workers = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            new DefaultThreadFactory("quorate-dialer", /* daemon= */ true),
            new ThreadPoolExecutor.DiscardPolicy());

    Dialer(
            NettyLoop loop,
            long setupTimeoutMs,
            SocketBuffers buffers,
            String clientId,
            @Nullable DialSecurity security) {
        this.security = security;
        this.loop = loop;
        this.setupTimeoutMs = setupTimeoutMs;
        this.buffers = buffers;
        this.clientId = clientId;
    }

    /** Completes on any thread. */
    CompletableFuture<List<InetAddress>> resolve(String host) {
        InetAddress literal = HostResolver.literal(host);
        if (literal != null) {
            return CompletableFuture.completedFuture(List.of(literal));
        }
        var addresses = new CompletableFuture<List<InetAddress>>();
        workers.execute(() -> {
            try {
                addresses.complete(List.of(InetAddress.getAllByName(host)));
            } catch (UnknownHostException e) {
                addresses.completeExceptionally(e);
            }
        });
        return addresses;
    }

    /** An address that is silent, or has the wrong node, must not be the first to be tried every time. */
    void giveUp(HostPort peer, InetAddress address) {
        givenUp.put(peer, address);
    }

    /** The order in which to try a peer's addresses. */
    List<InetAddress> inTurn(HostPort peer, List<InetAddress> addresses) {
        List<InetAddress> ordered = new ArrayList<>(addresses);
        InetAddress last = givenUp.get(peer);
        if (last != null && ordered.contains(last)) {
            // Name servers shuffle their answers, and a turn needs an order that holds.
            ordered.sort((one, other) -> Arrays.compareUnsigned(one.getAddress(), other.getAddress()));
            Collections.rotate(ordered, -1 - ordered.indexOf(last));
        }
        return ordered;
    }

    ChannelFuture connect(InetAddress address, int port, long timeoutMs, ChannelHandler handler) {
        ChannelFactory<Channel> channels = loop.transport()::newChannel;
        return new Bootstrap()
                .group(loop.eventLoop())
                .channelFactory(channels)
                .disableResolver()
                .option(ChannelOption.SO_KEEPALIVE, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) Math.min(Integer.MAX_VALUE, timeoutMs))
                .option(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new AdaptiveRecvByteBufAllocator(MIN_READ_BYTES, MIN_READ_BYTES, MAX_READ_BYTES))
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        buffers.applyTo(channel);
                        channel.pipeline().addLast(handler);
                    }
                })
                .connect(new InetSocketAddress(address, port));
    }

    @Override
    public void close() {
        workers.shutdownNow();
        if (security != null) {
            security.close();
        }
    }
}
