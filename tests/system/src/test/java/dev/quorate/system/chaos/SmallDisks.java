package dev.quorate.system.chaos;

import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Processes;

/** Gives each node a small disk of its own. It must run in a fresh mount namespace. */
final class SmallDisks {
    private SmallDisks() {}

    static void create(ClusterNode node) {
        run("mkdir -p \"$1\" && mount -t tmpfs -o size=48m tmpfs \"$1\"", node);
    }

    static void remove(ClusterNode node) {
        run("umount \"$1\"", node);
    }

    static void fill(ClusterNode node) {
        run("cat /dev/zero > \"$1/ballast\" 2> /dev/null || true", node);
    }

    static void free(ClusterNode node) {
        run("rm \"$1/ballast\"", node);
    }

    private static void run(String script, ClusterNode node) {
        Processes.shell(script, node.dataDirectory().toString());
    }
}
