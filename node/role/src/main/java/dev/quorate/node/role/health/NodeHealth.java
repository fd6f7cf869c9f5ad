package dev.quorate.node.role.health;

import dev.quorate.node.protocol.codec.Tags;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.jspecify.annotations.Nullable;

/**
 * A controller's full account of itself, given on request with a DescribeQuorum response. It travels as triples of
 * subject, name and value, so that a reader skips the subjects of later releases.
 *
 * @param historyId null while the node has none
 * @param isBroker whether the process is a broker too
 * @param staticVoters the ids in its {@code controller.quorum.voters}; empty in a dynamic quorum
 * @param hasMoved whether it advertises another address than the one that the log has for it as a voter
 * @param links for each other voter that it has just tried, {@link #REACHED} or why it failed
 * @param settings the {@link SharedSettings}; empty if the caller may not see them
 */
public record NodeHealth(
        int nodeId,
        String clusterId,
        @Nullable String historyId,
        boolean isBroker,
        List<Integer> staticVoters,
        boolean hasMoved,
        List<HealthProblem> problems,
        Map<Integer, String> links,
        Map<String, String> settings) {
    public static final String REACHED = "";

    /** Of three bytes each at most, these fit the length field of a string. */
    private static final int LONGEST_VALUE_CHARS = 20_000;

    /** Null if the response holds none that we can read, as that of a stock or an older controller does not. */
    public static @Nullable NodeHealth from(DescribeQuorumResponseData response) {
        byte[] field = Tags.NODE_HEALTH.find(response);
        try {
            return field == null ? null : read(new DataInputStream(new ByteArrayInputStream(field)));
        } catch (IOException | NumberFormatException e) {
            return null;
        }
    }

    private static NodeHealth read(DataInputStream in) throws IOException {
        int nodeId = in.readInt();
        String clusterId = in.readUTF();
        Map<String, String> own = new TreeMap<>();
        List<Integer> staticVoters = new ArrayList<>();
        List<HealthProblem> problems = new ArrayList<>();
        Map<Integer, String> links = new TreeMap<>();
        Map<String, String> settings = new TreeMap<>();
        while (in.available() > 0) {
            String subject = in.readUTF();
            String name = in.readUTF();
            String value = in.readUTF();
            switch (subject) {
                case "node" -> own.put(name, value);
                case "voter" -> staticVoters.add(Integer.valueOf(name));
                case "ailment" -> problems.add(new HealthProblem(HealthProblem.Kind.named(name), value));
                case "link" -> links.put(Integer.valueOf(name), value);
                case "setting" -> settings.put(name, value);
                default -> {}
            }
        }
        return new NodeHealth(
                nodeId,
                clusterId,
                own.get("history"),
                Boolean.parseBoolean(own.get("broker")),
                staticVoters,
                Boolean.parseBoolean(own.get("moved")),
                problems,
                links,
                settings);
    }

    public void attachTo(DescribeQuorumResponseData response) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            out.writeInt(nodeId);
            out.writeUTF(clusterId);
            if (historyId != null) {
                write(out, "node", "history", historyId);
            }
            write(out, "node", "broker", Boolean.toString(isBroker));
            write(out, "node", "moved", Boolean.toString(hasMoved));
            for (int voter : staticVoters) {
                write(out, "voter", Integer.toString(voter), "");
            }
            for (HealthProblem problem : problems) {
                write(out, "ailment", problem.kind().name(), problem.fullText());
            }
            for (var link : links.entrySet()) {
                write(out, "link", link.getKey().toString(), link.getValue());
            }
            for (var setting : settings.entrySet()) {
                write(out, "setting", setting.getKey(), setting.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Tags.NODE_HEALTH.put(response, bytes.toByteArray());
    }

    private static void write(DataOutputStream out, String subject, String name, String value) throws IOException {
        out.writeUTF(subject);
        out.writeUTF(name);
        out.writeUTF(
                value.length() <= LONGEST_VALUE_CHARS
                        ? value
                        : value.substring(0, LONGEST_VALUE_CHARS) + "... (hash " + value.hashCode() + ")");
    }
}
