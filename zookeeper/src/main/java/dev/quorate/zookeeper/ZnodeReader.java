package dev.quorate.zookeeper;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/** The only holder of a ZooKeeper session. It offers reads alone, and keeps many of them in flight. */
public final class ZnodeReader implements AutoCloseable {
    /** The default of a server's globalOutstandingLimit, past which it would slow every client. */
    private static final int IN_FLIGHT = 1000;

    private final ZooKeeper client;
    private final ReadListener listener;

    private interface Read<T> {
        void send(String path, BiConsumer<Code, @Nullable T> whenDone);
    }

    private ZnodeReader(ZooKeeper client, ReadListener listener) {
        this.client = client;
        this.listener = listener;
    }

    public static ZnodeReader connect(String address, Map<String, String> brokerSettings, ReadListener listener)
            throws IOException, InterruptedException {
        int timeoutMs = ClientSettings.timeoutMs(brokerSettings);
        var first = new CompletableFuture<KeeperState>();
        ZooKeeper client;
        try {
            // Each server gets an equal share of the session's time to answer, so one that is silent leaves some for
            // the rest.
            client = new ZooKeeper(
                    address, timeoutMs, event -> first.complete(event.getState()), ClientSettings.of(brokerSettings));
        } catch (IllegalArgumentException e) {
            throw new ZooKeeperException(
                    "'" + address + "' is no ZooKeeper address. Write HOST:PORT,HOST:PORT/CHROOT.", e);
        }
        KeeperState state = first.completeOnTimeout(KeeperState.Disconnected, timeoutMs, TimeUnit.MILLISECONDS)
                .join();
        if (state != KeeperState.SyncConnected) {
            client.close();
            throw state == KeeperState.AuthFailed
                    ? unusableLogin()
                    : new ZooKeeperException("No ZooKeeper at " + address + " gave a session within " + timeoutMs
                            + " ms. Check the address and, for TLS, give the zookeeper.ssl.* settings with"
                            + " --broker-config. JAVA_OPTS=-Dquorate.log.level=INFO shows each attempt.");
        }
        return new ZnodeReader(client, listener);
    }

    /** Opens a second session, which reports to the same listener. */
    ZnodeReader connectTo(String address, Map<String, String> settings) throws IOException, InterruptedException {
        return connect(address, settings, listener);
    }

    /** The client reports this before it has connected, so the fault is on this side. */
    private static ZooKeeperException unusableLogin() {
        return new ZooKeeperException("No login could be made from the JAAS file "
                + System.getProperty("java.security.auth.login.config")
                + ". It must be plain text with no byte-order mark, and have a Client section whose keytab, if any,"
                + " works. If ZooKeeper needs no login, leave the file out.");
    }

    /** Makes the server that we read from catch up with its leader. */
    public void catchUp() {
        pipeline(
                "",
                List.of("/"),
                (path, done) -> client.sync(path, (code, same, context) -> done.accept(Code.get(code), path), null));
    }

    /** Differs between two calls if any of these znodes, or their lists of children, changed. */
    List<Long> lastChanges(List<String> paths) {
        catchUp();
        return getAll("", paths).stream().map(Znode::lastChange).toList();
    }

    @Nullable
    Znode get(String path) {
        List<Znode> found = getAll("", List.of(path));
        return found.isEmpty() ? null : found.get(0);
    }

    /** Those that exist, in the order asked. */
    List<Znode> getAll(String label, List<String> paths) {
        return pipeline(
                label,
                paths,
                (path, done) -> client.getData(
                        path,
                        false,
                        (code, same, context, data, stat) -> done.accept(
                                Code.get(code),
                                stat == null
                                        ? null
                                        : new Znode(
                                                path,
                                                data == null ? new byte[0] : data,
                                                stat.getVersion(),
                                                stat.getNumChildren(),
                                                Math.max(stat.getMzxid(), stat.getPzxid()))),
                        null));
    }

    /** In order, and none if the parent is absent. */
    List<String> childNames(String parent) {
        return childPaths(List.of(parent)).stream().map(Znode::nameOf).toList();
    }

    List<Znode> children(String label, List<String> parents) {
        return getAll(label, childPaths(parents));
    }

    private List<String> childPaths(List<String> parents) {
        List<List<String>> lists = pipeline(
                "",
                parents,
                (path, done) -> client.getChildren(
                        path,
                        false,
                        (code, same, context, names) -> done.accept(
                                Code.get(code),
                                names == null
                                        ? null
                                        : names.stream()
                                                .sorted()
                                                .map(name -> path.equals("/") ? "/" + name : path + "/" + name)
                                                .toList()),
                        null));
        return lists.stream().flatMap(List::stream).toList();
    }

    private <T> List<T> pipeline(String label, List<String> paths, Read<T> read) {
        var results = new AtomicReferenceArray<@Nullable T>(paths.size());
        var failure = new AtomicReference<@Nullable ZooKeeperException>();
        var window = new Semaphore(IN_FLIGHT);
        listener.onBegin(label.isEmpty() ? "Reading ZooKeeper" : label, paths.size());
        try {
            for (int next = 0; next < paths.size() && failure.get() == null; next++) {
                int index = next;
                window.acquireUninterruptibly();
                read.send(paths.get(index), (code, result) -> {
                    if (code != Code.OK && code != Code.NONODE) {
                        failure.compareAndSet(null, failure(code, paths.get(index)));
                    }
                    results.set(index, result);
                    listener.onRead();
                    window.release();
                });
            }
            window.acquireUninterruptibly(IN_FLIGHT);
        } finally {
            listener.onEnd();
        }
        ZooKeeperException failed = failure.get();
        if (failed != null) {
            throw failed;
        }
        List<T> found = new ArrayList<>(paths.size());
        for (int index = 0; index < paths.size(); index++) {
            T result = results.get(index);
            if (result != null) {
                found.add(result);
            }
        }
        return found;
    }

    private static ZooKeeperException failure(Code code, String path) {
        return new ZooKeeperException(
                switch (code) {
                    case NOAUTH, AUTHFAILED, SESSIONCLOSEDREQUIRESASLAUTH ->
                        "ZooKeeper refused to show " + path + " (" + code
                                + "). Log in as the brokers do: with their JAAS file"
                                + " in JAVA_OPTS=-Djava.security.auth.login.config=FILE, or their certificate through"
                                + " --broker-config.";
                    default ->
                        "Reading " + path + " from ZooKeeper failed (" + code + "). Nothing was changed; try again.";
                });
    }

    @Override
    public void close() {
        try {
            client.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
