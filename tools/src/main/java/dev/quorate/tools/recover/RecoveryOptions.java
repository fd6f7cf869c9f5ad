package dev.quorate.tools.recover;

import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.GivenCopies;
import dev.quorate.tools.recover.plan.CounterMargins;
import dev.quorate.tools.recover.plan.PlanReport;
import dev.quorate.tools.recover.plan.RecoveryPlan;
import dev.quorate.tools.recover.plan.RestoreMode;
import dev.quorate.tools.recover.seed.SeedOptions;
import dev.quorate.tools.recover.seed.SeedSnapshot;
import dev.quorate.tools.recover.seed.SeedTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin with what {@code restore} and {@code storage recover} share: brokers' copies, the risk and the margins. */
final class RecoveryOptions {
    static final String ACCEPT = "--accept-message-loss";

    @Option(
            names = {"-b", "--broker-copy"},
            paramLabel = "PATH",
            description = "A broker's log directory, or a backup taken from its metadata directory since the loss."
                    + " Repeat it for every broker: the newest state wins.")
    private List<Path> brokerCopies = new ArrayList<>();

    @Option(
            names = ACCEPT,
            description = "Go on although a live broker's copy is missing, or the plan names topics that may lose"
                    + " messages.")
    private boolean riskAccepted;

    @Option(
            names = "--prefer",
            paramLabel = "PATH",
            description =
                    "If brokers have followed different histories: a copy, among those shown, of the one to keep.")
    private @Nullable Path preferred;

    @Option(
            names = "--margin-factor",
            paramLabel = "N",
            description = "Multiply the margins by which offsets, epochs and producer ids move forward. Default: 1.")
    private int marginFactor = 1;

    boolean isGiven() {
        return !brokerCopies.isEmpty() || riskAccepted || preferred != null || marginFactor != 1;
    }

    /** Adds the brokers' copies to those given. */
    RecoveryPlan plan(GivenCopies given, RestoreMode mode, SeedTarget target, Terminal terminal) {
        if (marginFactor < 1 || marginFactor > CounterMargins.MAX_FACTOR) {
            throw new CommandException(
                    "--margin-factor is " + marginFactor + ". Choose 1 to " + CounterMargins.MAX_FACTOR + ".");
        }
        brokerCopies.forEach(path -> given.addBroker(Copy.open(path, terminal)));
        if (given.all().isEmpty()) {
            throw new CommandException(target.root() + " is not formatted, and no other copy was shown. Check the"
                    + " settings, or name copies with --survivor and --broker-copy.");
        }
        return new RecoveryPlan(given, mode, preferred, terminal);
    }

    /** Founds the quorum, unless that may lose messages and the operator has not accepted it. */
    int carryOut(RecoveryPlan plan, SeedTarget target, SeedOptions seedOptions, Terminal terminal) throws IOException {
        CounterMargins margins = CounterMargins.times(marginFactor);
        var report = new PlanReport(plan, margins);
        if (plan.mayLoseMessages() && !riskAccepted && !seedOptions.isDryRun()) {
            report.lines().forEach(terminal::warn);
            throw new CommandException("Nothing was changed: " + whyRefused(plan));
        }
        long nowMs = System.currentTimeMillis();
        SeedSnapshot seed = seedOptions.newSeed(
                target,
                plan.base().clusterId(),
                plan.initialState(margins, nowMs, terminal),
                GivenCopies.votersIn(plan.choice().given().all()));
        int exitCode = seedOptions.carryOut(target, seed, report.lines(), report::toFields, terminal);
        // A script could otherwise run a second recovery while the clock still gives the same epochs.
        while (!seedOptions.isDryRun() && CounterMargins.isSameEpoch(nowMs, System.currentTimeMillis())) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
        return exitCode;
    }

    private static String whyRefused(RecoveryPlan plan) {
        if (plan.choice().risk() != RecoveryPlan.Risk.STALE_STATE) {
            return "the topics above may lose messages. Add " + ACCEPT + " to go on all the same.";
        }
        List<Integer> unseen = plan.choice().unseenBrokers();
        return "this state may be older than the brokers', and can lose messages. On "
                + (unseen.isEmpty() ? "every broker" : "each of the brokers " + unseen)
                + ", run 'quorate backup --directory LOG_DIR --output FILE', and show the files with --broker-copy."
                + " A file from before its broker's last start, or from before an earlier recovery, does not count."
                + " Add " + ACCEPT + " only if those copies are gone for good.";
    }
}
