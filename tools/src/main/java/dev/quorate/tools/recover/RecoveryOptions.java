package dev.quorate.tools.recover;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.replica.Committed;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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
            description = "Go on with a state that may be older than the brokers'. Its in-sync lists can then elect"
                    + " a replica that lags, which loses messages.")
    private boolean riskAccepted;

    @Option(
            names = "--margin-factor",
            paramLabel = "N",
            description = "Multiply the margins by which offsets, epochs and producer ids move forward. Default: 1.")
    private int marginFactor = 1;

    boolean isGiven() {
        return !brokerCopies.isEmpty() || riskAccepted || marginFactor != 1;
    }

    /**
     * Adds the brokers' copies to the evidence, and founds the quorum.
     *
     * @param choice picks the copy whose state is taken
     */
    int recover(
            Evidence evidence, Function<Evidence, Copy> choice, SeedTarget target, Seeding seeding, Terminal terminal)
            throws IOException {
        Margins margins = margins();
        brokerCopies.forEach(path -> evidence.addBroker(path, terminal));
        if (evidence.all().isEmpty()) {
            throw new CommandException(target.root() + " is not formatted, and no other copy was shown. Check the"
                    + " settings, or name copies with --survivor and --broker-copy.");
        }
        evidence.requireNoBrokerBeforeARecovery();
        Copy base = choice.apply(evidence);
        Committed state = base.state(terminal);
        if (!state.image().features().hasMetadataVersion()) {
            throw new CommandException("No copy holds any metadata"
                    + (base.damage() == null ? "" : " before its damage (" + base.damage() + ")")
                    + ". Show another survivor, a backup or a broker's copy.");
        }
        boolean isNewest = base.end().equals(evidence.newest().end());
        MetadataImage newest =
                isNewest ? state.image() : evidence.newest().state(terminal).image();
        List<Integer> shown = evidence.brokersShown(newest);
        Plan.Risk risk = isNewest ? risk(evidence, shown) : Plan.Risk.STALE_STATE;
        var plan = new Plan(evidence, base, state, risk, unseen(newest, shown), strays(evidence, state), margins);
        if (risk == Plan.Risk.STALE_STATE && !riskAccepted && !seeding.isDryRun()) {
            plan.lines().forEach(terminal::warn);
            throw new CommandException("Nothing was changed: this state may be older than the brokers', and can lose"
                    + " messages. "
                    + (isNewest ? "Show a live broker's sound copy with --broker-copy, or add " : "Add ")
                    + ACCEPT + " to take that risk.");
        }
        Committed advanced = margins.advance(state, newest, evidence.furthest(), System.currentTimeMillis(), terminal);
        Seed seed = seeding.newSeed(target, base.clusterId(), advanced, evidence.oldVoters());
        return seeding.carryOut(target, seed, plan.lines(), plan::writeFields, terminal);
    }

    private Margins margins() {
        if (marginFactor < 1 || marginFactor > Margins.MAX_FACTOR) {
            throw new CommandException(
                    "--margin-factor is " + marginFactor + ". Choose 1 to " + Margins.MAX_FACTOR + ".");
        }
        return Margins.times(marginFactor);
    }

    private static Plan.Risk risk(Evidence evidence, List<Integer> brokersShown) {
        if (evidence.isComplete()) {
            return Plan.Risk.NONE;
        }
        return brokersShown.isEmpty() ? Plan.Risk.STALE_STATE : Plan.Risk.UNSEEN_CHANGES;
    }

    private static List<Integer> unseen(MetadataImage image, List<Integer> shown) {
        return image.brokers().all().stream()
                .filter(broker -> !broker.fenced() && !shown.contains(broker.brokerId()))
                .map(RegisterBrokerRecord::brokerId)
                .toList();
    }

    private static List<Stray> strays(Evidence evidence, Committed state) {
        return Stray.among(
                evidence.brokers().stream()
                        .flatMap(copy -> copy.partitions().stream())
                        .toList(),
                state.image());
    }
}
