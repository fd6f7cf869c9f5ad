package dev.quorate.tools.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.monitor.Monitor;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.replica.LiveNode;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.node.role.Role;
import dev.quorate.server.Assembly;
import dev.quorate.tools.Invocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** A real node in this JVM, whose disk can fill, whose state loop can stick, and whose requests can be lost. */
public final class LocalNode {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    public final int id;
    public final Faults faults = new Faults();

    private final Path home;
    private final Map<String, String> settings = new TreeMap<>();

    /** Bound but not listening, so that peers are refused and nobody else is given the port. */
    private final List<Socket> reservations = new ArrayList<>();

    private final int httpPort = reserve(0);
    private int port = reserve(0);
    private LiveNode server;
    private CompletableFuture<Void> unstuck = CompletableFuture.completedFuture(null);

    LocalNode(int id, String roles, Path home) {
        this.id = id;
        this.home = home;
        set("node.id", id).set("process.roles", roles).set("log.dirs", home.resolve("data" + id));
        set("controller.listener.names", "CONTROLLER").set("quorate.http.listener", "127.0.0.1:" + httpPort);
        set("listeners", (roles.equals("controller") ? "CONTROLLER://" : "PLAINTEXT://") + address());
    }

    public LocalNode set(String key, Object value) {
        settings.put(key, value.toString());
        return this;
    }

    public int port() {
        return port;
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    /** Gives a stopped controller another port. */
    public void move() {
        port = reserve(0);
        set("listeners", "CONTROLLER://" + address());
    }

    /** Another address for a listener that the test sets up itself. */
    public String spareAddress() {
        return "127.0.0.1:" + reserve(0);
    }

    public LocalNode format(String... options) {
        List<String> lines = new ArrayList<>();
        settings.forEach((key, value) -> lines.add(key + "=" + value));
        try {
            Path file = Files.write(home.resolve(id + ".properties"), lines);
            List<String> words =
                    new ArrayList<>(List.of("storage", "format", "-t", LocalNodes.CLUSTER_ID, "-c", file.toString()));
            words.addAll(List.of(options));
            Invocation run = Invocation.of(words.toArray(String[]::new));
            assertThat(run.exitCode()).as(run.err()).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public LocalNode start() {
        releasePorts();
        NodeSettings parsed = NodeSettings.of(settings);
        server = LiveNode.start(
                parsed,
                faults.disk(),
                Clock.SYSTEM,
                real -> Assembly.open(parsed, withFaults(real)),
                LocalNode::rolesOf);
        return this;
    }

    private Platform withFaults(Platform real) {
        return new Platform(
                real.clock(),
                real.raftLoop(),
                real.stateLoop(),
                real.diskWorker(),
                real.markWorker(),
                real.background(),
                real.queries(),
                real.disk(),
                faults.network(real.network(), real.raftLoop()),
                real.random());
    }

    private static List<Role> rolesOf(Node node) {
        List<Role> roles = new ArrayList<>(List.of(new Monitor(node)));
        roles.addAll(Assembly.roles(node));
        return roles;
    }

    public Node node() {
        return server.node();
    }

    /** Blocks the state loop, as a plug-in that hangs does. */
    public void stick() {
        unstuck = new CompletableFuture<>();
        node().platform().stateLoop().execute(unstuck::join);
    }

    public void unstick() {
        unstuck.complete(null);
    }

    /** Ends the node at once, with no word to the others. */
    public void kill() {
        if (server != null) {
            unstick();
            node().fail("The test has killed this node.");
            server.close();
            server = null;
            reserve(port);
            reserve(httpPort);
        }
    }

    public HttpResponse<String> get(String path) {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + httpPort + path));
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    public double metric(String name) {
        return get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Node " + id + " has no metric " + name));
    }

    void releasePorts() {
        try {
            for (Socket reservation : reservations) {
                reservation.close();
            }
            reservations.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int reserve(int wanted) {
        try {
            var reservation = new Socket();
            reservations.add(reservation);
            reservation.setReuseAddress(true);
            reservation.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), wanted));
            return reservation.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
