package dev.quorate.tools.recover;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.quorate.raft.LogPosition;
import dev.quorate.tools.cli.JsonLists;
import dev.quorate.tools.source.Moment;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A plan, as text and as JSON. */
final class PlanReport {
    private final Plan plan;
    private final Margins margins;
    private final Succession succession;
    private final Evidence evidence;
    private final List<Stray> strays;

    PlanReport(Plan plan, Margins margins) {
        this.plan = plan;
        this.margins = margins;
        succession = plan.succession();
        evidence = succession.evidence();
        strays = Stray.among(
                evidence.brokers().stream()
                        .flatMap(copy -> copy.partitions().stream())
                        .toList(),
                plan.image());
    }

    List<String> lines() {
        List<String> lines =
                new ArrayList<>(List.of("Copies of cluster " + plan.base().clusterId() + ":"));
        evidence.survivors().forEach(copy -> lines.add(describe(copy, copy instanceof FileCopy ? "backup" : "voter")));
        evidence.brokers().forEach(copy -> lines.add(describe(copy, "broker")));
        lines.add("State: " + plan.base().path() + " at " + Moment.place(plan.baseState()) + ", "
                + Words.size(plan.baseState().image()) + ".");
        if (plan.goal().backup() != null) {
            lines.add(plan.goal().summary() + ". The newest state is that of "
                    + succession.chosen().newest().path() + ".");
        }
        for (Branch rival : succession.rivals()) {
            lines.add("Dropped: the history of " + rival.newest().path() + ", which went its own way, with every"
                    + " change that was made only there.");
        }
        addRisks(lines);
        lines.add("Margins: " + margins.describe() + ".");
        if (evidence.brokers().isEmpty()) {
            lines.add("Partitions that brokers will set aside: unknown without --broker-copy.");
        } else {
            lines.add("Partitions that the brokers shown will set aside:" + (strays.isEmpty() ? " none." : ""));
            strays.forEach(stray -> lines.add("  " + stray.describe()));
        }
        return lines;
    }

    private void addRisks(List<String> lines) {
        lines.add((plan.goal().backup() == null ? "May be lost: " : "May be lost from the newest state: ")
                + describeRisk());
        LogPosition newest = succession.chosen().newest().end();
        for (Copy copy : succession.chosen().copies()) {
            if (succession.risk() != Plan.Risk.NONE && copy.ceiling().compareTo(newest) > 0) {
                lines.add("Lost to damage: " + copy.path() + " went on to offset "
                        + (copy.ceiling().endOffset() - 1) + ", and no copy holds the records from offset "
                        + newest.endOffset() + " on.");
            }
        }
        if (succession.risk() != Plan.Risk.NONE && !succession.unseenBrokers().isEmpty()) {
            lines.add("No sound and current copy was shown for the live brokers " + succession.unseenBrokers()
                    + ". Theirs may be newer.");
        }
        if (succession.risk() != Plan.Risk.UNSEEN_CHANGES) {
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
                + (copy instanceof FileCopy file
                        ? ", taken at " + Instant.ofEpochMilli(file.backup().takenAtMs())
                        : "") + (copy.damage() == null ? "" : "; DAMAGED: " + copy.damage());
    }

    private String standing(Copy copy) {
        if (plan.branches().stream().noneMatch(branch -> branch.copies().contains(copy))) {
            return "no metadata";
        }
        String place = "offset " + (copy.end().endOffset() - 1) + ", epoch "
                + copy.end().epoch() + ", ";
        Branch chosen = succession.chosen();
        if (!chosen.copies().contains(copy)) {
            return place + (chosen.covers(copy) ? "from before the last recovery" : "of another history");
        }
        long gap = chosen.newest().end().endOffset() - copy.end().endOffset();
        if (copy.end().equals(chosen.newest().end())) {
            return place + "the newest";
        }
        return place + (gap > 0 ? Words.count(gap, "record") + " behind" : "superseded by a later epoch");
    }

    private String describeRisk() {
        return switch (succession.risk()) {
            case NONE ->
                "nothing. These survivors are a majority of the old voters, unless one of them is an older copy of its disk.";
            case UNSEEN_CHANGES -> "changes after the newest copy, which no live broker had received.";
            case STALE_STATE ->
                "every change after the newest copy, and MESSAGES of any topic: if leaders or in-sync replicas have"
                        + " changed since, a replica that lags can be elected.";
        };
    }

    void writeFields(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("copies");
        for (Copy copy : evidence.all()) {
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
        json.writeStringField("risk", succession.risk().name());
        JsonLists.writeNumbers(json, "unseenBrokers", succession.unseenBrokers());
        JsonLists.writeNumbers(json, "mustRestart", plan.mustRestart());
        JsonLists.writeTexts(json, "returningTopics", List.copyOf(plan.returning()));
        JsonLists.writeTexts(
                json,
                "droppedHistories",
                succession.rivals().stream().map(rival -> rival.newest().path()).toList());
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
        for (Loss loss : plan.losses()) {
            json.writeStartObject();
            json.writeStringField("topic", loss.topic());
            json.writeStringField("cause", loss.cause().name());
            JsonLists.writeNumbers(json, "partitions", loss.partitions());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("setAside");
        for (Stray stray : strays) {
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
