package dev.quorate.harness;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;
import org.apache.kafka.common.protocol.Errors;

/**
 * A stand-in broker whose death controllers can see. Unlike {@link StandInBrokers}, it owns a listening socket on
 * loopback and heartbeats on a connection of its own. It serves nothing.
 */
public final class ListeningStandIn implements AutoCloseable {
    private static final long HEARTBEAT_INTERVAL_MS = 250;
    private static final long NO_EPOCH = -1;

    private final Cluster cluster;
    private final int id;
    private final int port = Ports.next();
    private final Uuid directory = Uuid.randomUuid();
    private final ControllerClient client;
    private final ScheduledExecutorService heart = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService acceptor = Executors.newSingleThreadExecutor();
    private final Queue<Socket> accepted = new ConcurrentLinkedQueue<>();
    private Runnable stopListening = () -> {};
    private long epoch = NO_EPOCH;
    private boolean beating;

    ListeningStandIn(Cluster cluster, int id) {
        this.cluster = cluster;
        this.id = id;
        client = new ControllerClient(cluster);
        heart.scheduleWithFixedDelay(this::beat, 0, HEARTBEAT_INTERVAL_MS, TimeUnit.MILLISECONDS);
    }

    /** Closes all that these brokers have open, as the kernel does when their processes die. */
    public static void killTogether(List<ListeningStandIn> brokers) {
        // What may take time comes first, while the controllers cannot tell yet.
        brokers.forEach(ListeningStandIn::silence);
        brokers.forEach(broker -> broker.stopListening.run());
        brokers.forEach(ListeningStandIn::closeConnections);
    }

    public void kill() {
        killTogether(List.of(this));
    }

    public int id() {
        return id;
    }

    /** Registers a new incarnation that knows of no clean shutdown, and waits until it is unfenced. */
    public void start() {
        register(NO_EPOCH);
    }

    /** As {@link #start}, for a broker that had flushed its logs when its last run ended. */
    public void startAfterCleanShutdown() {
        register(epoch);
    }

    /** Listens and heartbeats again as the same incarnation, and waits until it is unfenced. */
    public synchronized void resume() {
        listen();
        Await.that("broker " + id + " is unfenced")
                .until(() -> !client.call(heartbeat(), BrokerHeartbeatResponseData.class)
                        .isFenced());
        beating = true;
    }

    /** Resets the connections to its listener, and closes its own. If it lives, its next heartbeat makes another. */
    public synchronized void resetConnections() throws IOException {
        for (Socket socket : accepted) {
            socket.setSoLinger(true, 0);
        }
        closeConnections();
    }

    /** How many its listener has accepted since they were last closed. */
    public int connections() {
        return accepted.size();
    }

    /** Waits until there is a connection for each controller. */
    public void awaitWatched() {
        Await.that("the controllers connect to broker " + id)
                .until(() -> connections() >= cluster.controllers().size());
    }

    @Override
    public void close() {
        kill();
        heart.shutdown();
        acceptor.shutdown();
    }

    private synchronized void register(long previousEpoch) {
        BrokerRegistrationRequestData request = StandInBrokers.registration(cluster.id(), id)
                .setLogDirs(List.of(directory))
                .setPreviousBrokerEpoch(previousEpoch);
        request.listeners().forEach(listener -> listener.setPort(port));
        BrokerRegistrationResponseData registered = Await.that("the last run of broker " + id + " is known to be over")
                .until(
                        () -> client.call(request, BrokerRegistrationResponseData.class),
                        response -> response.errorCode() != Errors.DUPLICATE_BROKER_REGISTRATION.code());
        ControllerClient.requireSuccess(registered.errorCode(), "registering broker " + id);
        epoch = registered.brokerEpoch();
        resume();
    }

    private void listen() {
        try {
            var listener = new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
            var accepting = CompletableFuture.runAsync(() -> accept(listener), acceptor);
            stopListening = () -> {
                close(listener);
                // The kernel goes on accepting until the thread has left the call.
                accepting.join();
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept(ServerSocket listener) {
        while (!listener.isClosed()) {
            try {
                accepted.add(listener.accept());
            } catch (IOException closed) {
                // The loop ends if it was the listener.
            }
        }
    }

    private synchronized void closeConnections() {
        client.close();
        // Those that are accepted meanwhile have replaced the ones closed here, and stay.
        for (int left = accepted.size(); left > 0; left--) {
            close(accepted.remove());
        }
    }

    private synchronized void silence() {
        beating = false;
    }

    private synchronized void beat() {
        if (beating) {
            client.tryCall(heartbeat(), BrokerHeartbeatResponseData.class);
        }
    }

    private BrokerHeartbeatRequestData heartbeat() {
        return StandInBrokers.heartbeat(id, epoch);
    }

    private static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
