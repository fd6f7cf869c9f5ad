package dev.quorate.tools.quorum;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.quorate.node.loop.Clock;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Table;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.Survey;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "health",
        description = {
            "Says whether the quorum is healthy and how many more failures it can take.",
            "Exits with 0 if it is healthy, 3 if it works with a voter missing, and 1 if it does not work."
        },
        footer = "%nExample:%n  quorate metadata-quorum --bootstrap-controller localhost:9093 health --can-stop 2")
final class HealthCommand extends QuorumSubcommand {
    private static final long PAUSE_NANOS = 100_000_000;
    private static final int MOST_LEADERS_WATCHED = 3;

    @Option(
            names = "--can-stop",
            paramLabel = "ID",
            description = "Exit with 0 if the quorum keeps a majority without this node, and with 1 if not.")
    private @Nullable Integer toStop;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "Check again, for this long, until the answer is good.")
    private int waitSeconds;

    @Mixin
    private final JsonOption json = new JsonOption();

    private enum Verdict {
        HEALTHY(ExitCode.OK),
        DEGRADED(ExitCode.DEGRADED),
        /** A leader is still in office, but cannot commit. */
        STALLED(ExitCode.FAILED);

        private final int exitCode;

        Verdict(int exitCode) {
            this.exitCode = exitCode;
        }

        static Verdict of(Health health) {
            if (health.isPerfect()) {
                return HEALTHY;
            }
            return health.spareVoters() >= 0 ? DEGRADED : STALLED;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    protected int run(Terminal terminal) {
        long deadline = Clock.SYSTEM.monotonicMs() + TimeUnit.SECONDS.toMillis(waitSeconds);
        try (ClusterClient client = cluster().connect()) {
            int leadersLost = 0;
            while (true) {
                Survey survey = client.survey(ClusterClient.GLANCE_MS);
                Optional<Health> health = survey instanceof Survey.Led led
                        ? watch(client, QuorumView.of(led.response()))
                        : Optional.empty();
                boolean timeIsUp = Clock.SYSTEM.monotonicMs() >= deadline;
                if (health.isPresent()) {
                    if (timeIsUp || exitCode(health.get()) == ExitCode.OK) {
                        return report(health.get(), terminal);
                    }
                } else if (survey instanceof Survey.Leaderless leaderless) {
                    if (timeIsUp) {
                        return LeaderlessReport.print(leaderless, json, terminal);
                    }
                } else if (timeIsUp && ++leadersLost == MOST_LEADERS_WATCHED) {
                    throw Health.leaderChanged();
                }
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    private Optional<Health> watch(ClusterClient client, QuorumView quorum) {
        if (toStop != null && quorum.observer(toStop) == null) {
            quorum.requireVoter(toStop);
        }
        return Health.watch(client, quorum);
    }

    private int report(Health health, Terminal terminal) {
        if (json.isWanted()) {
            terminal.printJson(generator -> write(health, generator));
        } else {
            print(health, terminal);
        }
        return exitCode(health);
    }

    private int exitCode(Health health) {
        if (toStop != null) {
            return health.canStop(toStop) ? ExitCode.OK : ExitCode.FAILED;
        }
        return Verdict.of(health).exitCode;
    }

    private void print(Health health, Terminal terminal) {
        QuorumView quorum = health.quorum();
        terminal.println("The quorum is " + Verdict.of(health).label()
                + (health.isPerfect() ? "" : ": voter " + String.join(", ", health.problems())) + ".");
        int spare = health.spareVoters();
        terminal.println("Controller " + quorum.leader().id() + " leads in epoch " + quorum.epoch() + ". "
                + (spare < 0
                        ? "It lacks a majority, so it cannot commit."
                        : "The quorum can take " + (spare == 0 ? "no" : spare) + " more failure"
                                + (spare == 1 ? "." : "s.")));
        Table table = new Table("NodeId", "Condition", "LogEndOffset", "Lag");
        health.voters().forEach((id, condition) -> {
            Member voter = quorum.requireVoter(id);
            table.row(id, condition.label(), voter.logEndOffset(), quorum.lag(voter));
        });
        table.printTo(terminal);
        if (toStop != null) {
            terminal.println(
                    health.canStop(toStop)
                            ? "Node " + toStop + " can be stopped."
                            : "Do not stop node " + toStop + ": the voters that are left would be no majority.");
        }
    }

    private void write(Health health, JsonGenerator generator) throws IOException {
        QuorumView quorum = health.quorum();
        generator.writeStartObject();
        generator.writeStringField("verdict", Verdict.of(health).label());
        generator.writeNumberField("leaderId", quorum.leader().id());
        generator.writeNumberField("leaderEpoch", quorum.epoch());
        generator.writeNumberField("failuresTolerated", Math.max(0, health.spareVoters()));
        if (toStop != null) {
            generator.writeBooleanField("canStop", health.canStop(toStop));
        }
        generator.writeArrayFieldStart("voters");
        for (Map.Entry<Integer, Health.Condition> voter : health.voters().entrySet()) {
            generator.writeStartObject();
            generator.writeNumberField("id", voter.getKey());
            generator.writeStringField("condition", voter.getValue().label());
            generator.writeNumberField("lag", quorum.lag(quorum.requireVoter(voter.getKey())));
            generator.writeEndObject();
        }
        generator.writeEndArray();
        generator.writeEndObject();
    }
}
