package dev.quorate.node.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.protocol.IdleConnection;
import dev.quorate.node.protocol.IdleConnection.Event;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.socket.nio.NioChannelOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IdleSocketTest {
    private static final long PATIENCE_MS = 30_000;

    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final List<Throwable> faults = new CopyOnWriteArrayList<>();
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private @Nullable Dialer dialer;

    IdleSocketTest() throws IOException {}

    static List<Transport> transports() {
        return Epoll.isAvailable() ? List.of(Transport.NIO, Transport.EPOLL) : List.of(Transport.NIO);
    }

    @AfterEach
    void close() throws IOException {
        listener.close();
        if (dialer != null) {
            dialer.close();
            dialer.loop.close();
        }
        assertThat(faults).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("transports")
    void tellsAnOrderlyCloseFromAResetAndARefusal(Transport transport) throws Exception {
        open(transport);
        dial();
        try (Socket accepted = listener.accept()) {
            assertThat(next()).isEqualTo(Event.ACCEPTED);
            accepted.getOutputStream().write(new byte[100]);
        }
        assertThat(next()).isEqualTo(Event.CLOSED);

        dial();
        try (Socket accepted = listener.accept()) {
            assertThat(next()).isEqualTo(Event.ACCEPTED);
            accepted.setSoLinger(true, 0);
        }
        assertThat(next()).isEqualTo(Event.BROKEN);

        listener.close();
        dial();
        assertThat(next()).isEqualTo(Event.REFUSED);
    }

    @ParameterizedTest
    @MethodSource("transports")
    void sendsNothingAndReportsNothingOnceClosed(Transport transport) throws Exception {
        NettyLoop loop = open(transport);
        IdleConnection connection = dial();
        try (Socket accepted = listener.accept()) {
            assertThat(next()).isEqualTo(Event.ACCEPTED);
            loop.execute(connection::close);
            assertThat(accepted.getInputStream().read()).isEqualTo(-1);
        }
        dial();
        assertThat(next()).isEqualTo(Event.ACCEPTED);
    }

    @ParameterizedTest
    @MethodSource("transports")
    void theKernelIsAskedForQuickKeepalives(Transport transport) {
        NettyLoop loop = open(transport);
        Channel channel = transport.newChannel();
        loop.eventLoop().register(channel).syncUninterruptibly();
        transport.keepAlive(channel, 7);
        List<ChannelOption<Integer>> options = transport == Transport.EPOLL
                ? List.of(
                        EpollChannelOption.TCP_KEEPIDLE,
                        EpollChannelOption.TCP_KEEPINTVL,
                        EpollChannelOption.TCP_KEEPCNT)
                : List.of(
                        NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE),
                        NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL),
                        NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT));
        assertThat(options.stream().map(channel.config()::getOption)).containsExactly(7, 7, 1);
        channel.close().syncUninterruptibly();
    }

    @Test
    void everyAddressThatIsResolvedCanBeDialled() {
        try (NettyNetwork network = NettyNetwork.forClient(Map.of(), "test")) {
            for (String host : List.of("localhost", "127.0.0.1", "::1", "[::1]", "fe80::1%1")) {
                assertThat(network.resolve(host).join())
                        .isNotEmpty()
                        .allMatch(address -> HostResolver.literal(address) != null);
            }
        }
    }

    private NettyLoop open(Transport transport) {
        var loop = new NettyLoop("idle-test", transport, faults::add);
        dialer = new Dialer(loop, PATIENCE_MS, SocketBuffers.SYSTEM, "test", null);
        return loop;
    }

    private IdleConnection dial() {
        Dialer opened = Objects.requireNonNull(dialer);
        return CompletableFuture.supplyAsync(
                        () -> new IdleSocket(
                                opened, listener.getInetAddress(), listener.getLocalPort(), PATIENCE_MS, events::add),
                        opened.loop)
                .join();
    }

    private @Nullable Event next() throws InterruptedException {
        return events.poll(PATIENCE_MS, TimeUnit.MILLISECONDS);
    }
}
