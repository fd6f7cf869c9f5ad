package dev.quorate.node.protocol.api;

/** The versions of an API that we speak, and the first that has compact lengths and tagged fields. */
public record Versions(int oldest, int latest, int firstFlexible) {
    static final int NEVER_FLEXIBLE = Short.MAX_VALUE;
}
