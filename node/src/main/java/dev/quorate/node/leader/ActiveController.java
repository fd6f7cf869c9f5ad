package dev.quorate.node.leader;

/** The quorum's leader, as far as this node knows, and where it listens. */
public record ActiveController(int id, int epoch, String host, int port) {}
