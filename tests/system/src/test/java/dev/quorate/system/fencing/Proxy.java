package dev.quorate.system.fencing;

import dev.quorate.harness.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP proxy between two loopback ports. Like most, it accepts a connection before it knows if it can pass it on. */
final class Proxy implements AutoCloseable {
    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> accepted = new CopyOnWriteArrayList<>();

    Proxy(int port, int targetPort) throws IOException {
        listener = new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                accepted.add(client);
                threads.submit(() -> relay(client, targetPort));
            }
        });
    }

    /** How many it has ever accepted. */
    int connections() {
        return accepted.size();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
        Await.that("the proxy ends").until(() -> {
            for (Socket client : accepted) {
                client.close();
            }
            return threads.isTerminated();
        });
    }

    private long relay(Socket client, int targetPort) throws IOException {
        try (client;
                var target = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
            threads.submit(() -> copy(target, client));
            return copy(client, target);
        }
    }

    private static long copy(Socket from, Socket to) throws IOException {
        try (to) {
            return from.getInputStream().transferTo(to.getOutputStream());
        }
    }
}
