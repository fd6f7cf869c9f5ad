package dev.quorate.node.transport;

import dev.quorate.node.transport.security.ExceptionText;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslClosedEngineException;
import io.netty.handler.ssl.SslHandler;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** TLS on one socket, with the handshake's arithmetic done off the event loop. */
final class TlsHandler extends SslHandler {
    /** A few records. More piles up only if the peer sends on while a step of the handshake waits for a worker. */
    private static final int MAX_UNDECRYPTED_BYTES = 64 * 1024;

    private TlsHandler(SSLEngine engine, Executor workers) {
        super(engine, workers);
        // The connection's own deadlines cover the handshake.
        setHandshakeTimeoutMillis(0);
    }

    /** Makes the engine on a worker, since that may load a renewed key store, and then runs {@code then} on the loop. */
    static void install(Channel channel, Supplier<SSLEngine> engines, Executor workers, Runnable then) {
        var gate = new Gate();
        channel.pipeline().addFirst(gate);
        CompletableFuture.supplyAsync(() -> channel.isOpen() ? engines.get() : null, workers)
                .whenCompleteAsync(
                        (engine, failure) -> {
                            if (failure != null) {
                                channel.pipeline().fireExceptionCaught(failure);
                            } else if (engine != null && channel.isOpen()) {
                                channel.pipeline().replace(gate, null, new TlsHandler(engine, workers));
                                then.run();
                            }
                        },
                        channel.eventLoop());
    }

    static Optional<SSLSession> sessionOf(Channel channel) {
        return channel.pipeline().first() instanceof TlsHandler tls
                ? Optional.of(tls.engine().getSession())
                : Optional.empty();
    }

    /** Null unless TLS is what failed. */
    static @Nullable String describeFailure(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof NotSslRecordException) {
                return "The other end does not speak TLS. Check the security protocol on both.";
            }
            if (cause instanceof SSLException && !(cause instanceof SslClosedEngineException)) {
                return "TLS failed (" + ExceptionText.describe(cause)
                        + "). Check the certificates and trust stores on both ends.";
            }
        }
        return null;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
        super.channelRead(context, message);
        if (!engine().getUseClientMode() && actualReadableBytes() > MAX_UNDECRYPTED_BYTES) {
            context.channel().config().setAutoRead(false);
            context.close();
        }
    }

    /**
     * Stands in until there is an engine. Netty drains a socket whose peer has hung up even while reading is paused, and
     * those bytes must not pass for decrypted ones.
     */
    private static final class Gate extends SimpleChannelInboundHandler<Object> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, Object early) {
            context.close();
        }
    }
}
