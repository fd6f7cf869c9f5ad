package dev.quorate.tools.server;

import dev.quorate.broker.Broker;
import dev.quorate.controller.Controller;
import dev.quorate.monitor.Monitor;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.Roles;
import dev.quorate.node.replica.LiveNode;
import dev.quorate.node.role.Role;
import dev.quorate.node.transport.NettyNetwork;
import dev.quorate.storage.Disk;
import dev.quorate.storage.StorageException;
import dev.quorate.tools.cli.ExitCode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of a process that runs a node: it starts it, reopens it for repair, and stops it on a signal. */
public final class NodeProcess {
    private static final Logger LOG = LoggerFactory.getLogger(NodeProcess.class);

    /** Damage that comes back sooner than this is not being repaired. */
    private static final long SHORTEST_RUN_AFTER_REPAIR_MS = 1_000;

    private static final long STOP_LIMIT_MS = 30_000;

    private final NodeSettings settings;
    private volatile @Nullable LiveNode server;
    private volatile boolean stopping;
    private volatile boolean failed;

    NodeProcess(NodeSettings settings) {
        this.settings = settings;
    }

    /** Starts a node in this JVM, with the roles that its settings name. */
    public static LiveNode start(NodeSettings settings) {
        if (settings.roles() != Roles.CONTROLLER) {
            Broker.checkDirectories(Disk.real(), settings);
        }
        return LiveNode.start(settings, node -> {
            List<Role> roles = new ArrayList<>(List.of(new Monitor(node)));
            if (settings.roles().isController()) {
                roles.add(new Controller(node));
            }
            if (settings.roles() != Roles.CONTROLLER) {
                roles.add(new Broker(node));
            }
            return roles;
        });
    }

    /** Returns when the node has been stopped, and throws what made it fail. */
    void run() {
        NettyNetwork.disableNameCache();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stopAndHalt, "quorate-stop"));
        try {
            runThroughRepairs();
        } catch (RuntimeException | Error fault) {
            failed = true;
            throw fault;
        }
    }

    private void runThroughRepairs() {
        long mayRepairFromMs = 0;
        while (!stopping) {
            try (LiveNode running = start(settings)) {
                server = running;
                LOG.info(
                        "Node {} of cluster {} has started in {}",
                        settings.nodeId(),
                        running.node().clusterId(),
                        settings.directories().metadataDir());
                running.termination().join();
                return;
            } catch (CompletionException fault) {
                if (!(fault.getCause() instanceof StorageException damage)
                        || damage.kind() != StorageException.Kind.DAMAGED
                        || Clock.SYSTEM.monotonicMs() < mayRepairFromMs) {
                    throw fault;
                }
                LOG.error("{}. Opening the directory again to repair it.", damage.getMessage());
                server = null;
                mayRepairFromMs = Clock.SYSTEM.monotonicMs() + SHORTEST_RUN_AFTER_REPAIR_MS;
            }
        }
    }

    /** A JVM that a signal ends exits with 143 unless it is halted, and a clean stop is a success. */
    private void stopAndHalt() {
        stopping = true;
        LiveNode running = server;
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
