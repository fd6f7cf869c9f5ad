package dev.quorate.tools.demo;

import dev.quorate.broker.ScratchDirectory;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.Main;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.Bootstrap;
import dev.quorate.tools.client.ClusterClient;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings and formatted directories of three controllers and three brokers, on free loopback ports. */
record LocalCluster(ScratchDirectory scratch, Map<Integer, HostPort> addresses) {
    static final List<Integer> CONTROLLERS = List.of(1, 2, 3);
    static final List<Integer> BROKERS = List.of(11, 12, 13);

    static LocalCluster create() throws IOException {
        LocalCluster cluster = new LocalCluster(new ScratchDirectory("quorate-demo-"), freeAddresses());
        try {
            String clusterId = Uuids.text(Uuids.random(new SecureRandom()));
            for (int id : cluster.addresses.keySet()) {
                Files.writeString(cluster.settingsFile(id), cluster.settings(id));
                cluster.format(id, clusterId);
            }
            return cluster;
        } catch (IOException | RuntimeException e) {
            cluster.delete();
            throw e;
        }
    }

    Path directory() {
        return scratch.path();
    }

    HostPort address(int id) {
        return Objects.requireNonNull(addresses.get(id));
    }

    String addressList(List<Integer> ids) {
        return ids.stream().map(id -> address(id).toString()).collect(Collectors.joining(","));
    }

    ClusterClient connect() {
        List<HostPort> controllers = CONTROLLERS.stream().map(this::address).toList();
        return new ClusterClient(new Bootstrap(Bootstrap.Kind.CONTROLLERS, controllers), Map.of());
    }

    Path settingsFile(int id) {
        return directory().resolve("node-" + id + ".properties");
    }

    Path logFile(int id) {
        return directory().resolve("node-" + id + ".log");
    }

    void delete() {
        scratch.close();
    }

    private String settings(int id) throws IOException {
        boolean isController = CONTROLLERS.contains(id);
        Properties settings = new Properties();
        settings.setProperty("process.roles", isController ? "controller" : "broker");
        settings.setProperty("node.id", Integer.toString(id));
        settings.setProperty("listeners", (isController ? "CONTROLLER://" : "PLAINTEXT://") + address(id));
        settings.setProperty("controller.listener.names", "CONTROLLER");
        settings.setProperty(
                "controller.quorum.voters",
                CONTROLLERS.stream().map(voter -> voter + "@" + address(voter)).collect(Collectors.joining(",")));
        settings.setProperty("log.dirs", directory().resolve("node-" + id).toString());
        settings.setProperty("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.setProperty("super.users", "User:ANONYMOUS");
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        settings.store(text, null);
        return text.toString(StandardCharsets.US_ASCII);
    }

    private void format(int id, String clusterId) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output);
        Terminal quiet = new Terminal(new BufferedReader(Reader.nullReader()), writer, writer, false);
        if (Main.run(
                        quiet,
                        "storage",
                        "format",
                        "-t",
                        clusterId,
                        "-c",
                        settingsFile(id).toString())
                != ExitCode.OK) {
            throw new CommandException("Node " + id + " could not be formatted. "
                    + output.toString().strip());
        }
    }

    /** All are held until the last is found, so that they differ. */
    private static Map<Integer, HostPort> freeAddresses() throws IOException {
        Map<Integer, HostPort> addresses = new TreeMap<>();
        List<ServerSocket> held = new ArrayList<>();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try {
            for (int id : Stream.concat(CONTROLLERS.stream(), BROKERS.stream()).toList()) {
                ServerSocket socket = new ServerSocket(0, 1, loopback);
                held.add(socket);
                addresses.put(id, new HostPort(loopback.getHostAddress(), socket.getLocalPort()));
            }
        } finally {
            for (ServerSocket socket : held) {
                socket.close();
            }
        }
        return addresses;
    }
}
