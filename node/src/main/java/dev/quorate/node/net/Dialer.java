package dev.quorate.node.net;

import dev.quorate.node.settings.HostPort;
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
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Opens sockets to peers. Each attempt resolves the name afresh, and tries its addresses in turn. */
final class Dialer implements AutoCloseable {
    private static final int MIN_READ_BYTES = 2 * 1024;
    private static final int MAX_READ_BYTES = 256 * 1024;

    private final NettyLoop loop;
    private final long connectTimeoutMs;
    private final SocketBuffers buffers;
    private final String clientId;

    /** Unbounded, so that a name whose look-up hangs does not delay the others. A connection has one look-up at most. */
    private final ExecutorService resolvers =
            Executors.newCachedThreadPool(new DefaultThreadFactory("quorate-resolver", /* daemon= */ true));

    Dialer(NettyLoop loop, long connectTimeoutMs, SocketBuffers buffers, String clientId) {
        this.loop = loop;
        this.connectTimeoutMs = connectTimeoutMs;
        this.buffers = buffers;
        this.clientId = clientId;
    }

    NettyLoop loop() {
        return loop;
    }

    String clientId() {
        return clientId;
    }

    /** Completes on any thread. */
    CompletableFuture<List<InetAddress>> resolve(String host) {
        InetAddress literal = Names.literal(host);
        if (literal != null) {
            return CompletableFuture.completedFuture(List.of(literal));
        }
        var addresses = new CompletableFuture<List<InetAddress>>();
        resolvers.execute(() -> {
            try {
                addresses.complete(List.of(InetAddress.getAllByName(host)));
            } catch (UnknownHostException e) {
                addresses.completeExceptionally(e);
            }
        });
        return addresses;
    }

    ChannelFuture connect(InetAddress address, HostPort peer, ChannelHandler handler) {
        ChannelFactory<Channel> channels = Transport::newChannel;
        return new Bootstrap()
                .group(loop.eventLoop())
                .channelFactory(channels)
                .disableResolver()
                .option(ChannelOption.SO_KEEPALIVE, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) Math.min(Integer.MAX_VALUE, connectTimeoutMs))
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
                .connect(new InetSocketAddress(address, peer.port()));
    }

    @Override
    public void close() {
        resolvers.shutdownNow();
    }
}
