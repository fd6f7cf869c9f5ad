package dev.quorate.monitor.health;

import dev.quorate.node.role.health.NodeHealth;
import dev.quorate.node.role.health.ReplicaReport;
import java.util.Locale;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * What came of asking one address for a {@link NodeHealth}.
 *
 * @param nodeId who answered or, failing that, who should have; negative if neither is known
 * @param gap why there is no report, as a clause; empty if there is one
 */
public record CheckupReply(
        int nodeId,
        String address,
        Software software,
        @Nullable NodeHealth nodeHealth,
        String gap) {
    /** What a controller runs. */
    public enum Software {
        QUORATE,
        KAFKA,
        UNKNOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static CheckupReply of(int expectedId, String address, DescribeQuorumResponseData response) {
        if (response.errorCode() != Errors.NONE.code()) {
            return missing(expectedId, address, "it answered " + Errors.forCode(response.errorCode()));
        }
        ReplicaReport report = ReplicaReport.from(response);
        if (report == null) {
            return new CheckupReply(
                    expectedId, address, Software.KAFKA, null, "Apache Kafka gives no account of itself");
        }
        NodeHealth nodeHealth = NodeHealth.from(response);
        String gap = nodeHealth == null ? "its release of Quorate gives no account of itself" : "";
        return new CheckupReply(report.nodeId(), address, Software.QUORATE, nodeHealth, gap);
    }

    public static CheckupReply missing(int expectedId, String address, String gap) {
        return new CheckupReply(expectedId, address, Software.UNKNOWN, null, gap);
    }

    boolean hasAnswered() {
        return software != Software.UNKNOWN;
    }
}
