package dev.quorate.node.transport;

import dev.quorate.node.protocol.IdleConnection;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ConnectTimeoutException;
import io.netty.util.ReferenceCountUtil;
import java.net.ConnectException;
import java.net.InetAddress;
import java.util.function.Consumer;

/** An {@link IdleConnection} over TCP. It starts no handshake, so it needs no credentials for the listener. */
final class IdleSocket extends ChannelInboundHandlerAdapter implements IdleConnection {
    private final NettyLoop loop;
    private final Consumer<Event> listener;
    private final Channel channel;
    private boolean broken;
    private boolean closed;

    IdleSocket(Dialer dialer, InetAddress address, int port, long timeoutMs, Consumer<Event> listener) {
        this.loop = dialer.loop;
        this.listener = listener;
        ChannelFuture connecting = dialer.connect(address, port, timeoutMs, this);
        channel = connecting.channel();
        connecting.addListener(done -> {
            if (!done.isSuccess()) {
                report(isRefusal(done.cause()) ? Event.REFUSED : Event.UNANSWERED);
            }
        });
    }

    static boolean isRefusal(Throwable cause) {
        return cause instanceof ConnectException && !(cause instanceof ConnectTimeoutException);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        report(Event.ACCEPTED);
        loop.transport().keepAlive(context.channel(), KEEPALIVE_SECONDS);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ReferenceCountUtil.release(message);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        broken = true;
        context.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        report(broken ? Event.BROKEN : Event.CLOSED);
    }

    private void report(Event event) {
        loop.execute(() -> {
            if (!closed) {
                listener.accept(event);
            }
        });
    }

    @Override
    public void close() {
        closed = true;
        // With no file descriptor left, Netty gives a stand-in for the channel, which throws if it is closed.
        if (channel.isOpen()) {
            channel.close();
        }
    }
}
