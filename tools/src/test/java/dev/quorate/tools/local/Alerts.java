package dev.quorate.tools.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shipped alert rules that compare one metric with a number. A counter's increase is taken from the node's start. */
public final class Alerts {
    private static final Pattern RULE = Pattern.compile("alert: (\\w+)\\s+expr: (?:>\\s+)?(?:max by \\(job\\) \\()?"
            + "(?:increase\\()?((?:quorate|kafka)_\\w+)(?:\\[\\w+]\\))?\\)? > (\\d+)\\n");

    private Alerts() {}

    /** Those whose condition holds on this node now, however long it must hold before they fire. */
    public static List<String> pendingOn(LocalNode node) {
        String metrics = node.get("/metrics").body();
        try {
            return RULE.matcher(Files.readString(
                            Path.of(System.getProperty("quorate.home"), "config", "prometheus-alerts.yml")))
                    .results()
                    .filter(rule -> {
                        Matcher value = Pattern.compile("(?m)^" + rule.group(2) + " (.*)")
                                .matcher(metrics);
                        return value.find() && Double.parseDouble(value.group(1)) > Double.parseDouble(rule.group(3));
                    })
                    .map(rule -> rule.group(1))
                    // These depend on how busy the machine is.
                    .filter(name -> !name.startsWith("QuorateSlow"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
