package dev.quorate.system.differential;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * The far end of a {@link Contestant}'s orders. The controller's monotonic clock can be made to jump, so a session
 * ends when the test says so and never because the machine is slow.
 */
final class Remote {
    static final String JUMP = "jump";
    static final String PUBLISH = "publish";
    static final String DONE = "done";

    private static final AtomicLong JUMPED_NANOS = new AtomicLong();

    private Remote() {}

    static long jumpedNanos() {
        return JUMPED_NANOS.get();
    }

    /** Obeys one order a line until the test closes the input. */
    static void serve(LongConsumer awaitPublished) throws IOException {
        var orders = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        System.out.println(DONE);
        for (String line = orders.readLine(); line != null; line = orders.readLine()) {
            long argument = Long.parseLong(line.substring(line.indexOf(' ') + 1));
            if (line.startsWith(JUMP)) {
                JUMPED_NANOS.addAndGet(TimeUnit.MILLISECONDS.toNanos(argument));
            } else {
                awaitPublished.accept(argument);
            }
            System.out.println(DONE);
        }
        Runtime.getRuntime().halt(0);
    }
}
