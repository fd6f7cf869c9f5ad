package dev.quorate.tools.recover.plan;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.cli.JsonLists;
import dev.quorate.tools.cli.Text;
import dev.quorate.tools.describe.Describe;
import dev.quorate.tools.recover.copy.BackupCopy;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.GivenCopies;
import dev.quorate.tools.source.LogPoint;
import java.io.IOException;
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
                + Describe.size(plan.baseState().image()) + ".");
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

    public void writeFields(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("copies");
        for (Copy copy : given.all()) {
            json.writeStartObject();
            json.writeStringField("path", copy.path().toString());
            json.writeNumberField("nodeId", copy.nodeId());
            json.writeNumberField("offset", copy.end().endOffset() - 1);
            json.writeNumberField("epoch", copy.end().epoch());
            json.writeStringField("damage", copy.damage());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeStringField("stateFrom", plan.base().path().toString());
        json.writeNumberField("stateOffset", plan.baseState().endOffset() - 1);
        json.writeNumberField("stateTimestampMs", plan.baseState().timestampMs());
        json.writeStringField("risk", choice.risk().name());
        JsonLists.writeNumbers(json, "unseenBrokers", choice.unseenBrokers());
        JsonLists.writeNumbers(json, "mustRestart", plan.mustRestart());
        JsonLists.writeTexts(json, "returningTopics", List.copyOf(plan.returning()));
        JsonLists.writeTexts(
                json,
                "droppedHistories",
                choice.rivals().stream().map(rival -> rival.newest().path()).toList());
        json.writeObjectFieldStart("margins");
        json.writeNumberField("offsets", margins.offsets());
        json.writeNumberField("raftEpochs", margins.raftEpochs());
        json.writeNumberField("leaderEpochs", margins.leaderEpochs());
        json.writeNumberField("partitionEpochs", margins.partitionEpochs());
        json.writeNumberField("producerIds", margins.producerIds());
        json.writeEndObject();
        writeTopics(json);
    }

    private void writeTopics(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("messageLoss");
        for (MessageLoss loss : plan.losses()) {
            json.writeStartObject();
            json.writeStringField("topic", loss.topic());
            json.writeStringField("cause", loss.cause().name());
            JsonLists.writeNumbers(json, "partitions", loss.partitions());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("setAside");
        for (StrayPartitions stray : strays) {
            json.writeStartObject();
            json.writeStringField("topic", stray.topic());
            json.writeStringField("reason", stray.reason().name());
            JsonLists.writeNumbers(json, "partitions", stray.partitions());
            JsonLists.writeNumbers(json, "brokers", stray.brokers());
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
