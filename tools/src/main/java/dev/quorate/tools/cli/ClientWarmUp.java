package dev.quorate.tools.cli;

import dev.quorate.node.net.NettyNetwork;
import dev.quorate.node.rpc.Apis;
import java.util.Map;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Sets up the network's classes on a second core while the first parses the command line. Each takes about as long. */
public final class ClientWarmUp implements Runnable {
    private static @Nullable Thread thread;

    private ClientWarmUp() {}

    /** Begins if the command line names a cluster. */
    public static void beginIfNeeded(String... arguments) {
        for (String argument : arguments) {
            if (thread == null && argument.startsWith("--bootstrap-")) {
                thread = new Thread(new ClientWarmUp(), "warm-up");
                thread.setDaemon(true);
                thread.start();
            }
        }
    }

    /** A command waits for this before it runs: two threads that initialise the same classes can deadlock. */
    public static void await() {
        try {
            if (thread != null) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void run() {
        NettyNetwork.forClient(Map.of(), "warm-up").close();
        LoggerFactory.getLogger(ClientWarmUp.class).debug("Ready for {}, {}", Apis.DESCRIBE_QUORUM.name(), Errors.NONE);
    }
}
