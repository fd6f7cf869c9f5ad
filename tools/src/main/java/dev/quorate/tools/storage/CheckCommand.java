package dev.quorate.tools.storage;

import dev.quorate.node.foundation.settings.SettingsAudit;
import dev.quorate.tools.cli.ConfigOption;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "check",
        description = "Say whether Quorate can take over a Kafka node's settings and directory, and which settings it"
                + " would not act on. Changes nothing, so Kafka may be running. Exits with 1 if it cannot.",
        footer = "%nExample:%n  quorate storage check -c /etc/kafka/controller.properties")
final class CheckCommand extends Subcommand {
    @Mixin
    private ConfigOption config = new ConfigOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    protected int run(Terminal terminal) {
        TakeoverCheck.Verdict verdict = TakeoverCheck.check(config, terminal);
        if (json.isWanted()) {
            terminal.printJson(new Fields()
                    .with("canTakeOver", verdict.obstacles().isEmpty())
                    .with("facts", verdict.facts())
                    .with("obstacles", verdict.obstacles())
                    .withEach("ignoredSettings", verdict.ignored(), CheckCommand::toFields));
        } else {
            print(terminal, verdict);
        }
        return verdict.obstacles().isEmpty() ? ExitCode.OK : ExitCode.FAILED;
    }

    private static void print(Terminal terminal, TakeoverCheck.Verdict verdict) {
        verdict.facts().forEach(terminal::println);
        List<String> brokerOnly = new ArrayList<>();
        for (SettingsAudit.Ignored ignored : verdict.ignored()) {
            if (ignored.kind() == SettingsAudit.Kind.BROKER_ONLY) {
                brokerOnly.add(ignored.key());
            } else {
                terminal.println("Not honoured: " + ignored.key() + ". " + ignored.reason());
            }
        }
        if (!brokerOnly.isEmpty()) {
            terminal.println("No effect, as on a Kafka controller: " + String.join(", ", brokerOnly) + ".");
        }
        if (verdict.obstacles().isEmpty()) {
            terminal.println("Quorate can take over. Stop Kafka, then run `quorate server` on the same settings file.");
        } else {
            terminal.println("Quorate cannot take over:");
            verdict.obstacles().forEach(obstacle -> terminal.println("  " + obstacle));
        }
    }

    private static Fields toFields(SettingsAudit.Ignored ignored) {
        return new Fields()
                .with("key", ignored.key())
                .with("kind", ignored.kind().name())
                .with("reason", ignored.reason());
    }
}
