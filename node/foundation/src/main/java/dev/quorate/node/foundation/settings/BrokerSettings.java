package dev.quorate.node.foundation.settings;

import java.util.Optional;

/**
 * A broker's or an observer's dealings with the controller and with clients.
 *
 * @param requestTimeoutMs how long a forwarded request may take
 * @param maxPartitionsPerResponse the page size of DescribeTopicPartitions
 */
public record BrokerSettings(
        Optional<String> rack,
        int heartbeatIntervalMs,
        int registrationTimeoutMs,
        boolean controlledShutdown,
        int requestTimeoutMs,
        int maxPartitionsPerResponse) {
    static BrokerSettings read(RawSettings raw) {
        return new BrokerSettings(
                raw.text("broker.rack"),
                raw.intValue("broker.heartbeat.interval.ms", 2000, 1),
                raw.intValue("initial.broker.registration.timeout.ms", 60_000, 1),
                raw.flag("controlled.shutdown.enable", true),
                raw.intValue("request.timeout.ms", 30_000, 1),
                raw.intValue("max.request.partition.size.limit", 2000, 1));
    }
}
