package dev.quorate.node.transport;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Relays one connection on loopback, and lets the responses through a few bytes at a time. */
final class SlowLink implements AutoCloseable {
    private final ServerSocket entrance = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final AtomicLong bytesUntilStall = new AtomicLong(Long.MAX_VALUE);
    private final Socket server;

    SlowLink(int serverPort, int bytesPerStep, int stepMs) throws IOException {
        server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        inBackground(() -> {
            try (Socket client = entrance.accept()) {
                inBackground(() -> client.getInputStream().transferTo(server.getOutputStream()));
                byte[] step = new byte[bytesPerStep];
                for (int size; (size = server.getInputStream().read(step)) > 0; ) {
                    if (bytesUntilStall.addAndGet(-size) > 0) {
                        client.getOutputStream().write(step, 0, size);
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(stepMs));
                    }
                }
            }
        });
    }

    int port() {
        return entrance.getLocalPort();
    }

    void stallAfter(long bytes) {
        bytesUntilStall.set(bytes);
    }

    private interface Relay {
        void run() throws IOException;
    }

    private static void inBackground(Relay relay) {
        new Thread(() -> {
                    try {
                        relay.run();
                    } catch (IOException closed) {
                        // Closing either end is how a relay stops.
                    }
                })
                .start();
    }

    @Override
    public void close() throws IOException {
        entrance.close();
        server.close();
    }
}
