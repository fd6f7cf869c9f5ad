package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.ConnectionSettings;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.SettingsException;
import dev.quorate.node.transport.security.ListenerSecurity;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The listeners of one event loop, and the limits that their connections share. */
final class SocketServer implements AutoCloseable {
    static final String TOO_MANY_LOGINS = "Too many logins are waiting. Try again shortly.";

    private static final long SWEEP_MS = 500;
    private static final int MIN_READ_BYTES = 1024;

    /** Several, since a callback handler may wait for a directory server; few, so that they leave Raft a share of the CPU. */
    private static final int LOGIN_THREADS = 4;

    private static final int MAX_WAITING_LOGINS = 2048;

    final NettyLoop loop;
    final ConnectionSettings settings;
    final Limits limits;
    final ConnectionQuotas quotas;
    final RequestMemory requestMemory;
    final UnreadReplies unreadReplies;
    final Pacer pacer;
    final DisconnectLog log = new DisconnectLog();
    private final List<Channel> listening = new CopyOnWriteArrayList<>();
    final ExecutorService loginWorkers = new ThreadPoolExecutor(
            LOGIN_THREADS,
            LOGIN_THREADS,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING_LOGINS),
            new DefaultThreadFactory("quorate-login", /* daemon= */ true));

    SocketServer(NettyLoop loop, ConnectionSettings settings, Limits limits) {
        this.loop = loop;
        this.settings = settings;
        this.limits = limits;
        quotas = new ConnectionQuotas(limits.connections(), settings);
        requestMemory = new RequestMemory(limits.requestBytes(), loop);
        unreadReplies = new UnreadReplies(limits.replyBytes());
        pacer = new Pacer(loop, Clock.SYSTEM, loop::looksAtSockets);
        loop.schedule(SWEEP_MS, this::sweep);
    }

    /** Returns the port. Not for the loop's own thread, since it waits. */
    int listen(OpenListener listener, int maxCreationRate) {
        HostPort address = listener.settings().bind();
        ChannelFactory<ServerChannel> channels = loop.transport()::newServerChannel;
        ChannelFuture bound = new ServerBootstrap()
                .group(loop.eventLoop())
                .channelFactory(channels)
                .option(ChannelOption.SO_REUSEADDR, true)
                .option(ChannelOption.SO_BACKLOG, settings.listenBacklog())
                .handler(new AcceptThrottle(maxCreationRate))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel, listener);
                    }
                })
                .bind(HostResolver.toBind(address))
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new SettingsException(
                    "The listener " + listener.name() + " cannot use " + address + " ("
                            + bound.cause().getMessage()
                            + "). Stop the process that has the port, or change the address in listeners.",
                    bound.cause());
        }
        listening.add(bound.channel());
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    private void accept(Channel channel, OpenListener listener) {
        var connection = new InboundConnection(this, listener, channel);
        String refusal = quotas.admit(connection);
        if (refusal != null) {
            connection.close(refusal);
            return;
        }
        channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
        channel.config()
                .setRecvByteBufAllocator(
                        new AdaptiveRecvByteBufAllocator(MIN_READ_BYTES, MIN_READ_BYTES, Limits.READ_BYTES));
        SocketBuffers.of(settings).applyTo(channel);
        channel.pipeline().addLast(connection);
        ListenerSecurity security = listener.security();
        if (security != null && security.usesTls()) {
            var client = (InetSocketAddress) channel.remoteAddress();
            channel.config().setAutoRead(false);
            try {
                TlsHandler.install(
                        channel,
                        () -> security.newTlsEngine(client),
                        loginWorkers,
                        () -> channel.config().setAutoRead(true));
            } catch (RejectedExecutionException e) {
                connection.close(TOO_MANY_LOGINS);
            }
        }
    }

    /** One timer for all connections, in place of one for each request. */
    private void sweep() {
        long now = Clock.SYSTEM.monotonicMs();
        for (InboundConnection connection : quotas.all()) {
            connection.checkDeadlines(now);
        }
        loop.schedule(SWEEP_MS, this::sweep);
    }

    /** Stops listening. Doing so before connections close lets a peer that reconnects learn at once that we are gone. */
    @Override
    public void close() {
        for (Channel channel : listening) {
            channel.close();
        }
        loginWorkers.shutdownNow();
    }
}
