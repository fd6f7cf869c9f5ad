package dev.quorate.image;

/** How many partitions a broker holds a replica of, leads, and is the preferred leader of. */
public record BrokerLoad(int replicas, int leaders, int preferred) {}
