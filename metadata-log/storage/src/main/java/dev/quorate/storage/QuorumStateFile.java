package dev.quorate.storage;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.Membership;
import dev.quorate.raft.ReplicaKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's {@code quorum-state}, versions 0 and 1. A flipped digit would still be valid JSON, so we add a checksum
 * field, which Kafka ignores and drops.
 */
final class QuorumStateFile {
    private static final String CHECKSUM = "quorateChecksum";
    private static final Set<String> KAFKAS_FIELDS = Set.of(
            "clusterId",
            "leaderId",
            "leaderEpoch",
            "votedId",
            "votedDirectoryId",
            "appliedOffset",
            "currentVoters",
            "data_version");

    private QuorumStateFile() {}

    static byte[] format(ElectionState state, Membership membership) {
        ReplicaKey vote = state.votedFor() == null ? ReplicaKey.ANONYMOUS : state.votedFor();
        StringBuilder json = new StringBuilder(membership.isDynamic() ? "{" : "{\"clusterId\":\"\",")
                .append("\"leaderId\":")
                .append(state.leaderId())
                .append(",\"leaderEpoch\":")
                .append(state.epoch())
                .append(",\"votedId\":")
                .append(vote.id());
        if (membership.isDynamic()) {
            json.append(",\"votedDirectoryId\":\"")
                    .append(Uuids.text(vote.directory()))
                    .append("\",\"data_version\":1");
        } else {
            vote = ReplicaKey.of(vote.id());
            json.append(",\"appliedOffset\":0,\"currentVoters\":[");
            String separator = "";
            for (int id : membership.voters().ids()) {
                json.append(separator).append("{\"voterId\":").append(id).append('}');
                separator = ",";
            }
            json.append("],\"data_version\":0");
        }
        json.append(",\"" + CHECKSUM + "\":")
                .append(checksum(state.epoch(), state.leaderId(), vote))
                .append('}');
        return json.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Null if it is damaged. */
    static @Nullable ElectionState parse(byte[] content) {
        try {
            Map<String, String> fields = scalarFields(content);
            int version = Integer.parseInt(fields.get("data_version"));
            int epoch = Integer.parseInt(fields.get("leaderEpoch"));
            int leaderId = Integer.parseInt(fields.get("leaderId"));
            UUID directory =
                    version == 0 ? ReplicaKey.NO_DIRECTORY : Uuids.parse(fields.getOrDefault("votedDirectoryId", ""));
            ReplicaKey vote = new ReplicaKey(Integer.parseInt(fields.get("votedId")), directory);
            String stated = fields.get(CHECKSUM);
            // Damage to the checksum's name would otherwise let the rest pass unchecked, as a file of Kafka's.
            boolean sound = stated == null
                    ? KAFKAS_FIELDS.containsAll(fields.keySet())
                    : Long.parseLong(stated) == checksum(epoch, leaderId, vote);
            if (!sound || version < 0 || version > 1 || epoch < 0 || leaderId < ReplicaKey.NO_ID) {
                return null;
            }
            return new ElectionState(epoch, leaderId, vote.id() < 0 ? null : vote);
        } catch (IOException | IllegalArgumentException e) {
            return null;
        }
    }

    /** Whether this is sound and lacks our checksum, which shows that stock Kafka wrote it. */
    static boolean isKafkas(byte @Nullable [] content) {
        return content != null
                && parse(content) != null
                && !new String(content, StandardCharsets.UTF_8).contains(CHECKSUM);
    }

    private static Map<String, String> scalarFields(byte[] content) throws IOException {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser json = new JsonFactory().createParser(new String(content, StandardCharsets.UTF_8))) {
            if (json.nextToken() == JsonToken.START_OBJECT) {
                for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                    json.nextToken();
                    fields.put(name, json.getText());
                    json.skipChildren();
                }
            }
        }
        return fields;
    }

    private static long checksum(int epoch, int leaderId, ReplicaKey vote) {
        byte[] fields = ByteBuffer.allocate(3 * Integer.BYTES + 2 * Long.BYTES)
                .putInt(epoch)
                .putInt(leaderId)
                .putInt(vote.id())
                .putLong(vote.directory().getMostSignificantBits())
                .putLong(vote.directory().getLeastSignificantBits())
                .array();
        return Integer.toUnsignedLong(Checksums.of(fields, 0, fields.length));
    }
}
