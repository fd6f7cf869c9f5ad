package dev.quorate.node.catalog.acl;

import dev.quorate.node.foundation.loop.Clock;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs refusals. Callers choose the names in them and how often they happen, so names are escaped and cut short, and
 * each period has a budget of lines, of which one principal gets only a share.
 */
final class DenialLog {
    static final int LINES_A_PERIOD = 50;
    static final int LINES_A_PRINCIPAL = 5;
    static final long PERIOD_MS = 10_000;

    /** Operators name this logger in their Logback set-up, so it does not follow the class. */
    private static final Logger LOG = LoggerFactory.getLogger("dev.quorate.node.acl.DenialLog");

    private static final int LONGEST_NAME = 300;
    private static final String PEER_REMEDY =
            " If it is a controller or a broker, add it to super.users on every node.";

    private final Clock clock;
    private final Consumer<String> out;
    private final Map<String, Integer> linesByPrincipal = new HashMap<>();
    private long periodEndMs;
    private int lines;
    private long leftOut;

    DenialLog(Clock clock) {
        this(clock, LOG::warn);
    }

    DenialLog(Clock clock, Consumer<String> out) {
        this.clock = clock;
        this.out = out;
    }

    synchronized void denied(
            String principal, InetAddress address, String api, AclOperation operation, ResourceType type, String name) {
        if (admits(principal)) {
            write("Denied " + operation + " on " + type + " " + quote(name) + " to " + who(principal, address) + ", in "
                    + api + "." + (operation == AclOperation.CLUSTER_ACTION ? PEER_REMEDY : ""));
        }
    }

    synchronized void tooEarly(String principal, InetAddress address, String api) {
        if (admits(principal)) {
            write("Refused " + api + " to " + who(principal, address)
                    + ": until the ACLs have loaded, only super.users are served."
                    + " If it is a controller, add it to super.users on every node, or no quorum can form.");
        }
    }

    /** The failure's message is left out: it may hold a secret. */
    synchronized void pluginFailed(String principal, InetAddress address, Throwable failure) {
        if (admits(principal)) {
            StackTraceElement[] trace = failure.getStackTrace();
            write("Refused " + who(principal, address) + ": the authorizer plug-in threw "
                    + failure.getClass().getName() + (trace.length == 0 ? "." : " at " + trace[0] + "."));
        }
    }

    private boolean admits(String principal) {
        long now = clock.monotonicMs();
        if (now >= periodEndMs) {
            periodEndMs = now + PERIOD_MS;
            lines = 0;
            linesByPrincipal.clear();
        }
        if (lines == LINES_A_PERIOD || linesByPrincipal.getOrDefault(principal, 0) == LINES_A_PRINCIPAL) {
            leftOut++;
            return false;
        }
        lines++;
        linesByPrincipal.merge(principal, 1, Integer::sum);
        return true;
    }

    private void write(String line) {
        out.accept(leftOut == 0 ? line : line + " (" + leftOut + " earlier refusals were not logged.)");
        leftOut = 0;
    }

    private static String who(String principal, InetAddress address) {
        return quote(principal) + " at " + address.getHostAddress();
    }

    /** Keeps the text on one line and inside its quotes. */
    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < Math.min(text.length(), LONGEST_NAME); i++) {
            char next = text.charAt(i);
            switch (Character.getType(next)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    quoted.append("\\u").append(HexFormat.of().toHexDigits(next));
                default ->
                    quoted.append(next == '"' || next == '\\' ? "\\" : "").append(next);
            }
        }
        return quoted.append(text.length() > LONGEST_NAME ? "...\"" : "\"").toString();
    }
}
