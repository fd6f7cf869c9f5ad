package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.Outcome.Cause;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import dev.quorate.node.transport.security.DialSecurity;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** One socket to a peer, from connecting to its first failure. It carries one exchange at a time. */
final class PeerSocket extends ChannelInboundHandlerAdapter implements FrameReader.Allowance {
    /** Hears of the socket on its loop. After a failure, or {@link #close}, it hears nothing more. */
    interface Owner {
        void onReady();

        /** Bytes of a response have come, and more are to follow. */
        void onPartialResponse();

        void onFailure(Cause cause, String detail);
    }

    /** Every release that has KRaft speaks this version, so it needs no negotiation itself. */
    private static final short FIRST_CONTACT_VERSION = 3;

    /** Enough for the largest batch, so that a Fetch response is copied once. */
    private static final int UNMETERED_BYTES = 9 << 20;

    private static final long MAX_RESPONSE_BYTES =
            Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 2);

    /** The share of a login's lifetime after which it is renewed. */
    private static final double RENEWAL_POINT = 0.85;

    /** Keeps a credential that is about to expire from causing one login after another with no request between. */
    private static final long MIN_LOGIN_MS = 100;

    private final Dialer dialer;
    private final InetAddress address;
    private final HostPort peer;
    private final Owner owner;
    private final FrameReader reader = new FrameReader(UNMETERED_BYTES, this);
    private final Channel channel;
    private @Nullable ApiVersionsResponseData versions;
    private @Nullable Consumer<ByteBuffer> onResponse;
    private int correlationId;
    private Loop.@Nullable Timer setupDeadline;
    private long renewLoginAtMs = Long.MAX_VALUE;
    private boolean closed;

    /** The owner hears nothing within this call. */
    PeerSocket(Dialer dialer, HostPort peer, InetAddress address, Owner owner) {
        this.dialer = dialer;
        this.peer = peer;
        this.address = address;
        this.owner = owner;
        ChannelFuture connected = dialer.connect(address, peer.port(), dialer.setupTimeoutMs, this);
        channel = connected.channel();
        connected.addListener(done -> {
            if (!done.isSuccess()) {
                dialer.loop.execute(() -> failToConnect(done.cause()));
            }
        });
    }

    private void failToConnect(Throwable cause) {
        boolean refused = IdleSocket.isRefusal(cause);
        fail(
                refused ? Cause.REFUSED : Cause.UNREACHABLE,
                refused
                        ? "Nothing listens at " + peer + "."
                        : peer + " cannot be reached ("
                                + Objects.toString(cause.getMessage(), "the connection was closed") + ").");
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        beginSetup();
        DialSecurity security = dialer.security;
        if (security != null && security.usesTls()) {
            TlsHandler.install(channel, () -> security.newTlsEngine(peer), dialer.workers, this::negotiate);
        } else {
            negotiate();
        }
    }

    private void beginSetup() {
        long timeoutMs = dialer.setupTimeoutMs;
        setupDeadline = dialer.loop.schedule(
                timeoutMs,
                () -> fail(
                        Cause.TIMED_OUT,
                        peer + " did not finish setting the connection up within " + timeoutMs + " ms."));
    }

    private void endSetup() {
        if (setupDeadline != null) {
            setupDeadline.cancel();
            setupDeadline = null;
        }
    }

    private void negotiate() {
        var request =
                new ApiVersionsRequestData().setClientSoftwareName("quorate").setClientSoftwareVersion("1");
        exchange(Apis.API_VERSIONS, FIRST_CONTACT_VERSION, request, response -> {
            if (response.errorCode() == Errors.NONE.code()) {
                versions = response;
                logIn();
            } else {
                fail(
                        Cause.UNSUPPORTED_VERSION,
                        peer + " answered ApiVersions with "
                                + Errors.forCode(response.errorCode()).name() + ".");
            }
        });
    }

    private void logIn() {
        DialSecurity security = dialer.security;
        if (security == null || !security.usesSasl()) {
            onLoggedIn(0);
            return;
        }
        new PeerLogin(this, security.newLogin(address), dialer, this::onLoggedIn).start();
    }

    private void onLoggedIn(long lifetimeMs) {
        endSetup();
        renewLoginAtMs = lifetimeMs <= 0
                ? Long.MAX_VALUE
                : Clock.SYSTEM.monotonicMs() + Math.max(MIN_LOGIN_MS, (long) (lifetimeMs * RENEWAL_POINT));
        if (!closed) {
            owner.onReady();
        }
    }

    /** If the login is about to expire, renews it. The socket is then not ready until the owner is told so. */
    void renewLoginIfDue() {
        if (renewLoginAtMs != Long.MAX_VALUE && isReady() && Clock.SYSTEM.monotonicMs() >= renewLoginAtMs) {
            beginSetup();
            logIn();
        }
    }

    HostPort peer() {
        return peer;
    }

    InetAddress address() {
        return address;
    }

    boolean isConnected() {
        return channel.isActive();
    }

    boolean isReady() {
        return versions != null && onResponse == null && setupDeadline == null && !closed;
    }

    /** The highest version that both ends speak, or -1. */
    short versionOf(Api<?, ?> api) {
        ApiVersion theirs = Objects.requireNonNull(versions).apiKeys().find(api.key());
        if (theirs == null || theirs.minVersion() > api.maxVersion() || theirs.maxVersion() < api.minVersion()) {
            return -1;
        }
        return (short) Math.min(theirs.maxVersion(), api.maxVersion());
    }

    <Q extends ApiMessage, R extends ApiMessage> void exchange(
            Api<Q, R> api, short version, Q request, Consumer<R> then) {
        ByteBuffer frame = Frames.request(api, version, ++correlationId, dialer.clientId, request);
        onResponse = response -> then.accept(Frames.readResponse(api, version, response));
        FrameWriter.write(channel, frame, FrameWriter.Progress.IGNORED);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf input = (ByteBuf) message;
        try {
            while (input.isReadable() && !closed) {
                ByteBuffer frame = reader.read(input);
                if (frame != null) {
                    receive(frame);
                }
            }
            if (reader.isInsideFrame() && onResponse != null && !closed) {
                owner.onPartialResponse();
            }
        } catch (MalformedRequestException e) {
            fail(Cause.RESET, peer + " does not answer in Kafka's protocol. " + e.getMessage());
        } finally {
            input.release();
        }
    }

    private void receive(ByteBuffer frame) {
        Consumer<ByteBuffer> waiting = onResponse;
        if (waiting == null || Frames.correlationIdOfResponse(frame) != correlationId) {
            throw new MalformedRequestException("A response matches no request.", null);
        }
        onResponse = null;
        waiting.accept(frame);
    }

    @Override
    public void checkLength(int length) {
        if (length < 0 || length > MAX_RESPONSE_BYTES) {
            throw new MalformedRequestException(
                    "It announced " + Integer.toUnsignedString(length)
                            + " bytes. Check the port and its security protocol.",
                    null);
        }
    }

    @Override
    public boolean mayGrow(int bytes) {
        return true;
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail(
                Cause.RESET,
                peer + " closed the connection"
                        + (versions == null ? " without a word. Check the port and its security protocol." : "."));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof Error) {
            dialer.loop.fail(cause);
        }
        String tlsFailure = dialer.security == null || versions != null ? null : TlsHandler.describeFailure(cause);
        if (tlsFailure != null) {
            fail(Cause.AUTHENTICATION_FAILED, "No secure connection to " + peer + ". " + tlsFailure);
        } else {
            fail(Cause.RESET, "The connection to " + peer + " broke (" + cause.getMessage() + ").");
        }
    }

    void fail(Cause cause, String detail) {
        if (!closed) {
            close();
            owner.onFailure(cause, DisconnectLog.printable(detail));
        }
    }

    void close() {
        closed = true;
        endSetup();
        channel.close();
    }
}
