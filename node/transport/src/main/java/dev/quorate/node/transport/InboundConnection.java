package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One accepted socket. It serves one request at a time: the next is read once the last reply has gone. */
final class InboundConnection extends ChannelInboundHandlerAdapter
        implements FrameReader.Allowance, FrameWriter.Progress {
    private enum State {
        READING,
        WAITING_FOR_MEMORY,
        SERVING,
        WRITING
    }

    /** Netty drains a socket whose peer has closed it even while reading is paused. */
    private static final int MAX_BACKLOG_BYTES = 8 * Limits.READ_BYTES;

    private final SocketServer server;
    private final OpenListener listener;
    private final Channel channel;
    private final InetAddress address;
    private final RequestMemory.Account memory;
    private final FrameReader reader = new FrameReader(Limits.SMALL_FRAME_BYTES, this);
    private final Session session;
    private State state = State.READING;
    private @Nullable ByteBuf backlog;
    private volatile boolean closed;
    private long lastActiveMs = Clock.SYSTEM.monotonicMs();
    private long frameStartMs;
    private boolean frameIsUrgent;
    private boolean hasSpoken;

    InboundConnection(SocketServer server, OpenListener listener, Channel channel) {
        this.server = server;
        this.listener = listener;
        this.channel = channel;
        address = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        memory = server.requestMemory.open(this::retryForMemory);
        session = new Session(server, this, channel);
    }

    InetAddress address() {
        return address;
    }

    OpenListener listener() {
        return listener;
    }

    long lastActiveMs() {
        return lastActiveMs;
    }

    /** Any thread may ask. */
    boolean isClosed() {
        return closed;
    }

    boolean isBeingServed() {
        return state == State.SERVING;
    }

    /** Whether it has yet to send a request beyond those that set a connection up. */
    boolean isNewcomer() {
        return session.isNew();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf input = (ByteBuf) message;
        hasSpoken = true;
        try {
            if (backlog == null && state == State.READING && !closed) {
                readRequest(input);
            }
            if (input.isReadable() && !closed) {
                keep(input);
            }
        } finally {
            input.release();
        }
    }

    private void readRequest(ByteBuf input) {
        guard(() -> {
            lastActiveMs = server.loop.turns().startMs();
            if (!reader.isInsideFrame()) {
                frameStartMs = lastActiveMs;
                frameIsUrgent = input.readableBytes() >= Integer.BYTES + Short.BYTES
                        && session.isUrgent(input.getShort(input.readerIndex() + Integer.BYTES));
            }
            ByteBuffer frame = reader.read(input);
            if (frame != null) {
                state = State.SERVING;
                session.serve(frame);
            } else if (input.isReadable()) {
                state = State.WAITING_FOR_MEMORY;
            }
        });
    }

    /** Whatever goes wrong with a request costs its connection and no more. */
    void guard(Runnable step) {
        server.loop.turns().begin(step);
        try {
            step.run();
        } catch (MalformedRequestException e) {
            abandonNow(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(InboundConnection.class).error("A request on {} failed.", listener.name(), e);
            abandonNow("Its request could not be served.");
        } catch (Error fatal) {
            server.loop.fail(fatal);
        } finally {
            server.loop.turns().end();
        }
    }

    /** Reading goes on while the backlog is small, since pausing and resuming cost a system call each. */
    private void keep(ByteBuf input) {
        if (backlog == null) {
            backlog = Unpooled.buffer(input.readableBytes());
            if (state == State.READING) {
                readNext();
            }
        }
        backlog.discardReadBytes().writeBytes(input);
        if (backlog.readableBytes() > MAX_BACKLOG_BYTES) {
            closeQuietly();
        } else if (backlog.readableBytes() >= Limits.SMALL_FRAME_BYTES) {
            channel.config().setAutoRead(false);
        }
    }

    private void readBacklog() {
        ByteBuf input = backlog;
        if (input != null && state == State.READING && !closed) {
            readRequest(input);
            if (!input.isReadable()) {
                backlog = null;
                channel.config().setAutoRead(true);
            }
        }
    }

    private void retryForMemory() {
        if (state == State.WAITING_FOR_MEMORY) {
            state = State.READING;
            // The wait was ours, so it does not count against the sender.
            frameStartMs += Clock.SYSTEM.monotonicMs() - lastActiveMs;
            readBacklog();
        }
    }

    @Override
    public void checkLength(int length) {
        session.checkLength(length);
    }

    @Override
    public boolean mayGrow(int bytes) {
        return frameIsUrgent ? memory.takeUrgently(bytes) : memory.take(bytes);
    }

    /** Any thread may call. */
    void reply(ByteBuffer frame) {
        if (server.loop.isCurrent()) {
            replyNow(frame);
        } else {
            server.loop.execute(() -> replyNow(frame));
        }
    }

    private void replyNow(ByteBuffer frame) {
        endRequest();
        if (closed) {
            return;
        }
        if (FrameWriter.write(channel, frame, this)) {
            readNext();
        } else if (state == State.WRITING && !closed) {
            server.unreadReplies.add(this, frame.remaining());
        }
    }

    /** Ends the current request without a reply. Any thread may call. */
    void abandon(String reason) {
        server.loop.execute(() -> abandonNow(reason));
    }

    /** Sends a small last reply, if there is one, and reads nothing more. */
    void abandonAfter(@Nullable ByteBuffer lastReply, String reason) {
        if (lastReply != null && !closed) {
            FrameWriter.write(channel, lastReply, FrameWriter.Progress.IGNORED);
        }
        abandonNow(reason);
    }

    private void abandonNow(String reason) {
        close(reason);
        endRequest();
    }

    private void endRequest() {
        state = State.WRITING;
        lastActiveMs = server.loop.turns().startMs();
        memory.release();
        if (closed) {
            server.quotas.remove(this);
        }
    }

    @Override
    public void onPieceSent() {
        lastActiveMs = Clock.SYSTEM.monotonicMs();
        server.unreadReplies.noteProgress(this);
    }

    @Override
    public void onFrameSent() {
        lastActiveMs = Clock.SYSTEM.monotonicMs();
        server.unreadReplies.remove(this);
        readNext();
    }

    private void readNext() {
        state = State.READING;
        // In a task of its own, so that a handler is never entered from within a reply.
        if (backlog != null) {
            server.loop.execute(this::readBacklog);
        }
    }

    void checkDeadlines(long now) {
        Limits limits = server.limits;
        long quietMs = now - lastActiveMs;
        long maxIdleMs = server.settings.maxIdleMs();
        if (closed) {
            if (quietMs > 2 * limits.stallMs()) {
                endRequest();
            }
        } else if (session.isLateToLogIn(now) && !hasSpoken) {
            // A probe, such as a controller's watch on this broker.
            closeQuietly();
        } else if (session.isLateToLogIn(now)) {
            close("It did not log in within " + server.settings.setupTimeoutMs() + " ms.");
        } else if (state == State.WRITING && quietMs > limits.stallMs()) {
            close("It has not read its reply for " + limits.stallMs() + " ms.");
        } else if (state == State.READING && reader.isInsideFrame()) {
            boolean inTheWay = memory.holdsMemory() && server.requestMemory.isContended();
            if (now - frameStartMs > limits.stallMs() || (inTheWay && quietMs > limits.contendedStallMs())) {
                close("Its request arrives too slowly.");
            }
        } else if (state == State.READING && maxIdleMs >= 0 && quietMs > maxIdleMs) {
            closeQuietly();
        }
    }

    void close(String reason) {
        if (!closed) {
            server.log.closed(this, reason);
            closeQuietly();
        }
    }

    /** A request that is being served keeps its memory and its place, or sending and hanging up would escape both limits. */
    private void closeQuietly() {
        closed = true;
        channel.close();
        backlog = null;
        reader.clear();
        server.unreadReplies.remove(this);
        if (state != State.SERVING) {
            endRequest();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        closeQuietly();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        String tlsFailure = listener.security() == null ? null : TlsHandler.describeFailure(cause);
        if (tlsFailure != null) {
            close(tlsFailure);
        } else if (cause instanceof IOException) {
            closeQuietly();
        } else {
            close(cause.toString());
        }
    }
}
