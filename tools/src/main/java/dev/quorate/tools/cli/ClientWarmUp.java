package dev.quorate.tools.cli;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.transport.NettyNetwork;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets up a client's classes on a second core, while the first parses the command line and then connects. */
public final class ClientWarmUp implements Runnable {
    private static @Nullable ClientWarmUp begun;

    private final CountDownLatch networkReady = new CountDownLatch(1);

    private ClientWarmUp() {}

    /** Begins if the command line names a cluster. */
    public static void beginIfNeeded(String... arguments) {
        for (String argument : arguments) {
            if (begun == null && argument.startsWith("--bootstrap-")) {
                begun = new ClientWarmUp();
                Thread thread = new Thread(begun, "warm-up");
                thread.setDaemon(true);
                thread.start();
            }
        }
    }

    /** A command waits for this before it runs: Netty's classes need each other, so two threads could deadlock. */
    public static void await() throws InterruptedException {
        if (begun != null) {
            begun.networkReady.await();
        }
    }

    @Override
    public void run() {
        Logger log;
        try {
            log = LoggerFactory.getLogger(ClientWarmUp.class);
            NettyNetwork.forClient(Map.of(), "warm-up").close();
            log.debug("Ready to send {}", Apis.DESCRIBE_QUORUM);
        } finally {
            networkReady.countDown();
        }
        // It loads an exception for each error code, none of which needs it in turn.
        log.debug("Ready to read {}", Errors.NONE);
    }
}
