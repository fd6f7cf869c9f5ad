package dev.quorate.system;

import dev.quorate.harness.Logs;
import java.time.Instant;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestWatcher;

/** Prints the end of the nodes' logs when a system test fails. JUnit finds it as a service. */
public final class LogsOnFailure implements BeforeAllCallback, TestWatcher, LifecycleMethodExecutionExceptionHandler {
    private Instant since = Instant.now();

    @Override
    public void beforeAll(ExtensionContext context) {
        since = Instant.now();
    }

    @Override
    public void testSuccessful(ExtensionContext context) {
        since = Instant.now();
    }

    @Override
    public void testFailed(ExtensionContext context, Throwable cause) {
        printLogs(context);
    }

    @Override
    public void handleBeforeAllMethodExecutionException(ExtensionContext context, Throwable cause) throws Throwable {
        printLogs(context);
        throw cause;
    }

    private void printLogs(ExtensionContext context) {
        System.err.println("Logs for " + context.getDisplayName() + ":\n" + Logs.tailsSince(since));
        since = Instant.now();
    }
}
