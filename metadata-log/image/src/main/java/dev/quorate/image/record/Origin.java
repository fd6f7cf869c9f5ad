package dev.quorate.image.record;

/** Who asked for a write. It travels in a tagged field of a record, which stock Kafka skips. */
public record Origin(String principal, String clientAddress, short apiKey) {}
