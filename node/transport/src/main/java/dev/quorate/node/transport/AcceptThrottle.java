package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Clock;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.TimeUnit;

/** Holds a listener to a number of new connections each second. The others wait in the kernel's backlog. */
final class AcceptThrottle extends ChannelInboundHandlerAdapter {
    private static final long WINDOW_MS = 1000;

    private final int perSecond;
    private long windowEndMs;
    private int accepted;

    AcceptThrottle(int perSecond) {
        this.perSecond = perSecond;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object connection) {
        long now = Clock.SYSTEM.monotonicMs();
        if (now >= windowEndMs) {
            windowEndMs = now + WINDOW_MS;
            accepted = 0;
        }
        if (++accepted >= perSecond) {
            ChannelConfig config = context.channel().config().setAutoRead(false);
            context.executor().schedule(() -> config.setAutoRead(true), windowEndMs - now, TimeUnit.MILLISECONDS);
        }
        context.fireChannelRead(connection);
    }
}
