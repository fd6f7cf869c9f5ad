package dev.quorate.tools.recover;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.quorate.node.replica.Committed;
import dev.quorate.tools.cli.JsonLists;
import dev.quorate.tools.source.Moment;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What a recovery or a restore will start from, and what that may cost.
 *
 * @param base the copy whose state is taken
 * @param state that copy's state, before the margins
 * @param unseenBrokers those that were live in the newest state and whose copy was not shown
 */
record Plan(
        Evidence evidence,
        Copy base,
        Committed state,
        Risk risk,
        List<Integer> unseenBrokers,
        List<Stray> strays,
        Margins margins) {
    /** How sure it is that the state is the last one on which brokers acted. */
    enum Risk {
        /** The survivors include a voter of every majority. */
        NONE,
        /** A change is lost only if none of the brokers shown had received it. */
        UNSEEN_CHANGES,
        /** Brokers may have acted on a newer state, so an in-sync list may name a replica that lags. */
        STALE_STATE
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>(List.of("Copies of cluster " + base.clusterId() + ":"));
        evidence.survivors().forEach(copy -> lines.add(describe(copy, copy instanceof FileCopy ? "backup" : "voter")));
        evidence.brokers().forEach(copy -> lines.add(describe(copy, "broker")));
        lines.add("State: " + base.path() + " at " + Moment.place(state) + ", " + Words.size(state.image()) + ".");
        lines.add("May be lost: " + describeRisk());
        if (risk != Risk.NONE && !unseenBrokers.isEmpty()) {
            lines.add("No sound copy was shown for the live brokers " + unseenBrokers + ". Theirs may be newer.");
        }
        lines.add("Margins: " + margins.describe() + ".");
        if (evidence.brokers().isEmpty()) {
            lines.add("Partitions that brokers will set aside: unknown without --broker-copy.");
        } else {
            lines.add("Partitions that the brokers shown will set aside:" + (strays.isEmpty() ? " none." : ""));
            strays.forEach(stray -> lines.add("  " + stray.describe()));
        }
        return lines;
    }

    private String describe(Copy copy, String kind) {
        Copy newest = evidence.newest();
        long gap = newest.end().endOffset() - copy.end().endOffset();
        String standing = copy.end().endOffset() == 0
                ? "no metadata"
                : "offset " + (copy.end().endOffset() - 1) + ", epoch "
                        + copy.end().epoch() + ", "
                        + (copy.end().equals(newest.end())
                                ? "the newest"
                                : gap > 0 ? Words.count(gap, "record") + " behind" : "superseded by a later epoch");
        return "  " + kind + (copy.nodeId() < 0 ? "" : " " + copy.nodeId()) + ", " + copy.path() + ": " + standing
                + (copy instanceof FileCopy file
                        ? ", taken at " + Instant.ofEpochMilli(file.backup().takenAtMs())
                        : "") + (copy.damage() == null ? "" : "; DAMAGED: " + copy.damage());
    }

    private String describeRisk() {
        return switch (risk) {
            case NONE -> "nothing. Every majority of the old voters includes one of these survivors.";
            case UNSEEN_CHANGES -> "changes after that offset, which none of the brokers shown had received.";
            case STALE_STATE ->
                "every change after that offset, and MESSAGES: if leaders or in-sync replicas have changed since, a"
                        + " replica that lags can be elected, and the others then drop what it lacks.";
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
        json.writeStringField("stateFrom", base.path().toString());
        json.writeNumberField("stateOffset", state.endOffset() - 1);
        json.writeNumberField("stateTimestampMs", state.timestampMs());
        json.writeStringField("risk", risk.name());
        JsonLists.writeNumbers(json, "unseenBrokers", unseenBrokers);
        json.writeObjectFieldStart("margins");
        json.writeNumberField("offsets", margins.offsets());
        json.writeNumberField("raftEpochs", margins.raftEpochs());
        json.writeNumberField("leaderEpochs", margins.leaderEpochs());
        json.writeNumberField("partitionEpochs", margins.partitionEpochs());
        json.writeNumberField("producerIds", margins.producerIds());
        json.writeEndObject();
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
