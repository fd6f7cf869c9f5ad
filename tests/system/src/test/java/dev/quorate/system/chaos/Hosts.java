package dev.quorate.system.chaos;

import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Processes;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Gives each node a network namespace on one bridge, and a small disk of its own. It must run in fresh network and mount
 * namespaces, with which all of that ends.
 */
final class Hosts {
    private static final String SUBNET = "10.77.0.";

    private Hosts() {}

    static void createBridge() {
        run("mount -t tmpfs tmpfs /run && ip link set lo up && ip link add hub type bridge && ip address add " + SUBNET
                + "254/24 dev hub && ip link set hub up");
    }

    static String addressOf(int nodeId) {
        return SUBNET + nodeId;
    }

    static void create(ClusterNode node) {
        String name = namespace(node);
        run("""
                ip netns add $1 && ip link add $1 type veth peer name wire netns $1 && ip link set $1 master hub up &&
                ip -n $1 address add $2/24 dev wire && ip -n $1 link set wire up && ip -n $1 link set lo up &&
                mkdir -p "$3" && mount -t tmpfs -o size=48m tmpfs "$3"
                """, name, node.host(), node.dataDirectory().toString());
        filter(node, "add table ip faults; add chain ip faults input { type filter hook input priority 0; }");
        node.wrapWith("nsenter", "--net=/run/netns/" + name);
    }

    static void removeDisk(ClusterNode node) {
        run("umount \"$1\"", node.dataDirectory().toString());
    }

    /** The receiver loses so many of each hundred packets from these senders. Clients still reach it. */
    static void drop(ClusterNode receiver, Collection<ClusterNode> senders, int percent) {
        String sources = senders.stream().map(ClusterNode::host).collect(Collectors.joining(","));
        filter(
                receiver,
                "add rule ip faults input ip saddr {" + sources + "} numgen random mod 100 <= " + (percent - 1)
                        + " drop");
    }

    static void heal(ClusterNode node) {
        filter(node, "flush chain ip faults input");
    }

    static void fillDisk(ClusterNode node) {
        run(
                "cat /dev/zero > \"$1/ballast\" 2> /dev/null || true",
                node.dataDirectory().toString());
    }

    static void freeDisk(ClusterNode node) {
        run("rm \"$1/ballast\"", node.dataDirectory().toString());
    }

    private static void filter(ClusterNode node, String commands) {
        run("nsenter --net=/run/netns/$1 nft \"$2\"", namespace(node), commands);
    }

    private static String namespace(ClusterNode node) {
        return "node" + node.id();
    }

    private static void run(String script, String... arguments) {
        var builder = new ProcessBuilder("sh", "-c", script, "sh");
        builder.command().addAll(List.of(arguments));
        Processes.run(builder).successfulOutput();
    }
}
