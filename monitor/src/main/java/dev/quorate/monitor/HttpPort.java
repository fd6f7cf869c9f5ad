package dev.quorate.monitor;

import dev.quorate.monitor.Pages.Page;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.SettingsException;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Serves one read-only request a connection, on a thread of its own, so that no scraper can slow the node. */
final class HttpPort implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 128;
    private static final long MAX_CONNECTION_SECONDS = 10;
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-ancestors 'none'";

    private final EventLoopGroup thread = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("quorate-http", true), NioIoHandler.newFactory());
    private final Deque<Channel> connections = new ArrayDeque<>();
    private final Pages pages;

    private HttpPort(Pages pages) {
        this.pages = pages;
    }

    static HttpPort open(HostPort address, Pages pages) {
        var port = new HttpPort(pages);
        ChannelFuture bound = new ServerBootstrap()
                .group(port.thread)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel connection) {
                        port.admit(connection);
                    }
                })
                .bind(
                        address.isWildcard()
                                ? new InetSocketAddress(address.port())
                                : new InetSocketAddress(address.host(), address.port()))
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            port.close();
            throw new SettingsException("Cannot serve HTTP on " + address + " (" + bound.cause()
                    + "). Free that port, or change quorate.http.listener.");
        }
        return port;
    }

    /** At the limit the oldest connection makes way, so that idle ones cannot shut out a health check. */
    private void admit(Channel connection) {
        if (connections.size() >= MAX_CONNECTIONS) {
            connections.remove().close();
        }
        connections.add(connection);
        Future<?> deadline = thread.schedule(() -> connection.close(), MAX_CONNECTION_SECONDS, TimeUnit.SECONDS);
        connection.closeFuture().addListener(closed -> {
            connections.remove(connection);
            deadline.cancel(false);
        });
        connection.pipeline().addLast(new HttpServerCodec(), new Exchange());
    }

    private Page answer(HttpRequest request) {
        if (request.decoderResult().isFailure()) {
            return Page.text(HttpResponseStatus.BAD_REQUEST, "That is no HTTP request, or too long a one.");
        }
        if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            return Page.text(HttpResponseStatus.METHOD_NOT_ALLOWED, "This port is read-only. Use GET.");
        }
        try {
            return pages.get(new QueryStringDecoder(request.uri()));
        } catch (IllegalArgumentException e) {
            return Page.text(HttpResponseStatus.BAD_REQUEST, "The address is not properly percent-encoded.");
        }
    }

    @Override
    public void close() {
        thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private final class Exchange extends SimpleChannelInboundHandler<Object> {
        private boolean answered;

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) throws IOException {
            if (answered || !(message instanceof HttpRequest request)) {
                return;
            }
            answered = true;
            Page page = answer(request);
            var body = new ByteArrayOutputStream();
            page.body().writeTo(body);
            var response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, page.status(), Unpooled.wrappedBuffer(body.toByteArray()));
            response.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, page.contentType())
                    .set(HttpHeaderNames.CONTENT_LENGTH, body.size())
                    .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
                    .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                    .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, POLICY)
                    .set("x-content-type-options", "nosniff");
            context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (!(cause instanceof IOException)) {
                LoggerFactory.getLogger(HttpPort.class).warn("An HTTP request failed", cause);
            }
            context.close();
        }
    }
}
