package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;

/** What a decision may know about a request. */
public interface Request<Q> {
    Q data();

    short version();

    Caller caller();

    Permissions permissions();

    /** Whether a broker passed it on in an Envelope. */
    default boolean isForwarded() {
        return false;
    }

    /** Whether the connection that it came on has closed. Any thread may ask, even after the reply. */
    default boolean hasCallerLeft() {
        return false;
    }
}
