package dev.quorate.tools.server;

import dev.quorate.monitor.Monitor;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.Roles;
import dev.quorate.node.transport.NettyNetwork;
import dev.quorate.server.Server;
import dev.quorate.tools.cli.ExitCode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ties a server to this process: a signal stops the server, and the way it ended becomes the exit code. */
public final class NodeProcess {
    private static final Logger LOG = LoggerFactory.getLogger(NodeProcess.class);

    private static final long STOP_LIMIT_MS = 30_000;

    private final NodeSettings settings;
    private volatile @Nullable Server server;
    private volatile boolean failed;

    NodeProcess(NodeSettings settings) {
        this.settings = settings;
    }

    /** Starts a server that reports by JMX and HTTP, as one that has its own process does. */
    public static Server start(NodeSettings settings) {
        return Server.start(settings, node -> List.of(new Monitor(node)));
    }

    /** Returns when the node has been stopped, and throws what made it fail. */
    void run() {
        NettyNetwork.disableNameCache();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stopAndHalt, "quorate-stop"));
        try (Server running = start(settings)) {
            server = running;
            running.termination().join();
        } catch (RuntimeException | Error fault) {
            failed = true;
            throw fault;
        }
    }

    /** A JVM that a signal ends exits with 143 unless it is halted, and a clean stop is a success. */
    private void stopAndHalt() {
        Server running = server;
        if (running != null && !failed) {
            new Thread(this::haltWhenOverdue, "quorate-stop-limit").start();
            running.close();
            failed = running.termination().isCompletedExceptionally();
        }
        Runtime.getRuntime().halt(failed ? ExitCode.FAILED : ExitCode.OK);
    }

    /** A sync that hangs cannot be interrupted, and would hold up the stop for ever. */
    private void haltWhenOverdue() {
        long limitMs = STOP_LIMIT_MS
                + (settings.roles() == Roles.CONTROLLER ? 0 : settings.broker().requestTimeoutMs());
        try {
            Thread.sleep(limitMs);
            LOG.error(
                    "Node {} has not stopped within {} ms, and exits as if it had been killed. Check its disk.",
                    settings.nodeId(),
                    limitMs);
            Runtime.getRuntime().halt(ExitCode.FAILED);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
