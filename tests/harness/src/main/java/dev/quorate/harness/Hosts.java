package dev.quorate.harness;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Gives each node a network namespace on one bridge, and a packet filter of its own. It works only in a program that
 * {@link #commandFor} has put in fresh network and mount namespaces, with which all of that ends.
 */
public final class Hosts {
    public static final String NEEDS = "root, iproute2 and nftables";

    private static final String SUBNET = "10.77.0.";
    private static final String IN_NAMESPACES = "quorate.in.namespaces";

    /** What a firewall does with a packet that it does not let through. */
    public enum Verdict {
        DROP("drop"),
        /** Resets pass, or two hosts that reject each other would never hear of it. */
        REJECT("tcp flags & rst == 0 reject with tcp reset");

        private final String statement;

        Verdict(String statement) {
            this.statement = statement;
        }
    }

    private Hosts() {}

    public static boolean areAvailable() {
        return Processes.run(new ProcessBuilder("sh", "-c", "unshare -nm sh -c 'ip link && nft list ruleset'"))
                        .exitCode()
                == 0;
    }

    /** Runs a main class of this class path in fresh namespaces. */
    public static ProcessBuilder commandFor(Class<?> program, String... arguments) {
        var builder = new ProcessBuilder(
                "unshare",
                "-nm",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-D" + IN_NAMESPACES + "=true",
                "-Dquorate.home=" + Checkout.home(),
                "-Dquorate.log.level=OFF",
                "-cp",
                System.getProperty("java.class.path"),
                program.getName());
        builder.command().addAll(List.of(arguments));
        return builder;
    }

    /** Makes the bridge, and gives each of the plan's nodes a host on it. A program does this once. */
    public static ClusterBuilder spread(ClusterBuilder plan) {
        if (!Boolean.getBoolean(IN_NAMESPACES)) {
            throw new IllegalStateException("This would change the machine's own network. Use Hosts.commandFor.");
        }
        Processes.shell(
                "mount -t tmpfs tmpfs /run && ip link set lo up && ip link add hub type bridge && ip address add "
                        + SUBNET + "254/24 dev hub && ip link set hub up");
        return plan.hosts(id -> SUBNET + id).eachNode(Hosts::create);
    }

    private static void create(ClusterNode node) {
        String name = namespace(node);
        Processes.shell("""
                ip netns add $1 && ip link add $1 type veth peer name wire netns $1 && ip link set $1 master hub up &&
                ip -n $1 address add $2/24 dev wire && ip -n $1 link set wire up && ip -n $1 link set lo up
                """, name, node.host());
        filter(node, """
                add table ip faults
                add chain ip faults input { type filter hook input priority 0; }
                add chain ip faults output { type filter hook output priority 0; }
                """);
        node.wrapWith("nsenter", "--net=/run/netns/" + name);
    }

    /** The receiver loses so many of each hundred packets from these senders. Clients still reach it. */
    public static void drop(ClusterNode receiver, Collection<ClusterNode> senders, int percent) {
        refuse(receiver, senders, "numgen random mod 100 <= " + (percent - 1) + " drop");
    }

    /** No packet passes between the two, in either direction. */
    public static void separate(ClusterNode one, ClusterNode other, Verdict verdict) {
        refuse(one, List.of(other), verdict.statement);
        refuse(other, List.of(one), verdict.statement);
    }

    /** These senders cannot reach the node's listener. The connections that the node makes to them still work. */
    public static void shieldListener(ClusterNode node, Collection<ClusterNode> senders, Verdict verdict) {
        refuse(node, senders, "tcp dport " + node.port() + " " + verdict.statement);
    }

    /** No packet reaches the host or leaves it, as if it had lost its power. */
    public static void vanish(ClusterNode node) {
        filter(node, "add rule ip faults input drop; add rule ip faults output drop");
    }

    public static void heal(ClusterNode node) {
        filter(node, "flush table ip faults");
    }

    private static void refuse(ClusterNode receiver, Collection<ClusterNode> senders, String rule) {
        String sources = senders.stream().map(ClusterNode::host).collect(Collectors.joining(","));
        filter(receiver, "add rule ip faults input ip saddr {" + sources + "} " + rule);
    }

    private static void filter(ClusterNode node, String commands) {
        Processes.shell("nsenter --net=/run/netns/$1 nft \"$2\"", namespace(node), commands);
    }

    private static String namespace(ClusterNode node) {
        return "node" + node.id();
    }
}
