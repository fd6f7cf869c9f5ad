package dev.quorate.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Hands out loopback ports that stay free until they are used. They lie below the range that the kernel gives to
 * outgoing connections, in blocks; a JVM owns a block by listening on its first port for as long as it lives.
 */
public final class Ports {
    private static final int LOWEST = 12_000;
    private static final int BLOCK_SIZE = 50;
    private static final int BLOCKS = 400;

    private static final Deque<ServerSocket> CLAIMS = new ArrayDeque<>();
    private static final Deque<Socket> REFUSING = new ArrayDeque<>();
    private static int next;

    private Ports() {}

    public static synchronized int next() {
        for (int attempt = 0; attempt < BLOCKS * BLOCK_SIZE; attempt++) {
            try {
                if (CLAIMS.isEmpty() || next == CLAIMS.getLast().getLocalPort() + BLOCK_SIZE) {
                    int first =
                            LOWEST + BLOCK_SIZE * ThreadLocalRandom.current().nextInt(BLOCKS);
                    CLAIMS.addLast(listen(first));
                    next = first + 1;
                }
                try (ServerSocket trial = listen(next++)) {
                    return trial.getLocalPort();
                }
            } catch (IOException taken) {
                // Another program has this block or port: try the next.
            }
        }
        throw new IllegalStateException("No loopback port is free");
    }

    /** A port that refuses every connection for as long as this JVM lives: it is bound, and nothing listens on it. */
    public static synchronized int refusing() {
        try {
            var socket = new Socket();
            REFUSING.add(socket);
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), next()));
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }
}
