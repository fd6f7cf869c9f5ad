package dev.quorate.tools.recover.plan;

import dev.quorate.raft.LogPosition;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Text;
import dev.quorate.tools.recover.copy.BackupCopy;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.GivenCopies;
import dev.quorate.tools.source.LogPoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A plan, as text and as JSON. */
public final class PlanReport {
    private final RecoveryPlan plan;
    private final CounterMargins margins;
    private final HistoryChoice choice;
    private final GivenCopies given;
    private final List<StrayPartitions> strays;

    public PlanReport(RecoveryPlan plan, CounterMargins margins) {
        this.plan = plan;
        this.margins = margins;
        choice = plan.choice();
        given = choice.given();
        strays = StrayPartitions.among(
                given.brokers().stream()
                        .flatMap(copy -> copy.partitions().stream())
                        .toList(),
                plan.image());
    }

    public List<String> lines() {
        List<String> lines =
                new ArrayList<>(List.of("Copies of cluster " + plan.base().clusterId() + ":"));
        given.survivors().forEach(copy -> lines.add(describe(copy, copy instanceof BackupCopy ? "backup" : "voter")));
        given.brokers().forEach(copy -> lines.add(describe(copy, "broker")));
        lines.add("State: " + plan.base().path() + " at " + LogPoint.describe(plan.baseState()) + ", "
                + Text.sizeOf(plan.baseState().image()) + ".");
        if (plan.mode().backup() != null) {
            lines.add(plan.mode().summary() + ". The newest state is that of "
                    + choice.chosen().newest().path() + ".");
        }
        for (HistoryCopies rival : choice.rivals()) {
            lines.add("Dropped: the history of " + rival.newest().path() + ", which went its own way, with every"
                    + " change that was made only there.");
        }
        addRisks(lines);
        lines.add("Margins: " + margins.describe() + ".");
        if (given.brokers().isEmpty()) {
            lines.add("Partitions that brokers will set aside: unknown without --broker-copy.");
        } else {
            lines.add("Partitions that the brokers shown will set aside:" + (strays.isEmpty() ? " none." : ""));
            strays.forEach(stray -> lines.add("  " + stray.describe()));
        }
        return lines;
    }

    private void addRisks(List<String> lines) {
        lines.add((plan.mode().backup() == null ? "May be lost: " : "May be lost from the newest state: ")
                + describeRisk());
        LogPosition newest = choice.chosen().newest().end();
        for (Copy copy : choice.chosen().copies()) {
            if (choice.risk() != RecoveryPlan.Risk.NONE && copy.ceiling().compareTo(newest) > 0) {
                lines.add("Lost to damage: " + copy.path() + " went on to offset "
                        + (copy.ceiling().endOffset() - 1) + ", and no copy holds the records from offset "
                        + newest.endOffset() + " on.");
            }
        }
        if (choice.risk() != RecoveryPlan.Risk.NONE && !choice.unseenBrokers().isEmpty()) {
            lines.add("No sound and current copy was shown for the live brokers " + choice.unseenBrokers()
                    + ". Theirs may be newer.");
        }
        if (choice.risk() != RecoveryPlan.Risk.UNSEEN_CHANGES) {
            lines.add("The new quorum holds back every broker whose copy turns out to be newer, until a recovery has"
                    + " been shown that copy.");
        }
        if (!plan.losses().isEmpty()) {
            lines.add("Topics that may lose MESSAGES:");
            plan.losses().forEach(loss -> lines.add("  " + loss.describe()));
        }
        if (!plan.returning().isEmpty()) {
            lines.add("Topics that come back: " + plan.returning() + ". To keep the MESSAGES in their *-stray folders,"
                    + " follow \"Bring stray folders back\" in docs/how-to/recovery.md on each broker BEFORE it next starts, or"
                    + " it serves them empty. Their in-sync lists are the backup's: if those changed later, a replica"
                    + " that lags can lead, and the others then drop what it lacks.");
        }
        if (!plan.mustRestart().isEmpty()) {
            lines.add("The new quorum holds back the brokers " + plan.mustRestart() + " until they have restarted.");
        }
    }

    private String describe(Copy copy, String kind) {
        return "  " + kind + (copy.nodeId() < 0 ? "" : " " + copy.nodeId()) + ", " + copy.path() + ": "
                + standing(copy)
                + (copy instanceof BackupCopy file
                        ? ", taken at " + Instant.ofEpochMilli(file.backup().takenAtMs())
                        : "")
                + (copy.damage() == null ? "" : "; DAMAGED: " + copy.damage());
    }

    private String standing(Copy copy) {
        if (plan.histories().stream().noneMatch(history -> history.copies().contains(copy))) {
            return "no metadata";
        }
        String place = "offset " + (copy.end().endOffset() - 1) + ", epoch "
                + copy.end().epoch() + ", ";
        HistoryCopies chosen = choice.chosen();
        if (!chosen.copies().contains(copy)) {
            return place + (chosen.covers(copy) ? "from before the last recovery" : "of another history");
        }
        long gap = chosen.newest().end().endOffset() - copy.end().endOffset();
        if (copy.end().equals(chosen.newest().end())) {
            return place + "the newest";
        }
        return place + (gap > 0 ? Text.count(gap, "record") + " behind" : "superseded by a later epoch");
    }

    private String describeRisk() {
        return switch (choice.risk()) {
            case NONE ->
                "nothing. These survivors are a majority of the old voters, unless one of them is an older copy of its disk.";
            case UNSEEN_CHANGES -> "changes after the newest copy, which no live broker had received.";
            case STALE_STATE ->
                "every change after the newest copy, and MESSAGES of any topic: if leaders or in-sync replicas have"
                        + " changed since, a replica that lags can be elected.";
        };
    }

    public Fields toFields() {
        return new Fields()
                .withEach("copies", given.all(), PlanReport::toFields)
                .with("stateFrom", plan.base().path())
                .with("stateOffset", plan.baseState().endOffset() - 1)
                .with("stateTimestampMs", plan.baseState().timestampMs())
                .with("risk", choice.risk())
                .with("unseenBrokers", choice.unseenBrokers())
                .with("mustRestart", plan.mustRestart())
                .with("returningTopics", plan.returning())
                .with(
                        "droppedHistories",
                        choice.rivals().stream()
                                .map(rival -> rival.newest().path())
                                .toList())
                .with("margins", margins.toFields())
                .withEach("messageLoss", plan.losses(), MessageLoss::toFields)
                .withEach("setAside", strays, StrayPartitions::toFields);
    }

    private static Fields toFields(Copy copy) {
        return new Fields()
                .with("path", copy.path())
                .with("nodeId", copy.nodeId())
                .with("offset", copy.end().endOffset() - 1)
                .with("epoch", copy.end().epoch())
                .with("damage", copy.damage());
    }
}
