package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;

/**
 * A way in which an API is treated specially. One with no trait is not forwarded, waits its turn among the clients'
 * requests, is audited if it writes, and may not grow a cluster that has filled its heap.
 */
public enum Trait {
    /** Brokers pass it to the active controller, and hold the reply back until their cache shows the write. */
    FORWARDED_WRITE,
    /** Brokers pass it to the active controller, and its reply straight back. */
    FORWARDED_READ,
    /** A controller takes it from an Envelope, although Quorate's brokers do not forward it. */
    ALLOWED_IN_ENVELOPE,
    /** Its access holds on controllers. On a broker's listener it means something else, which anyone may ask. */
    OPEN_ON_BROKERS,
    /** A broker forwards it only for a client that has proved who it is, and not by a delegation token. */
    NEEDS_FULL_LOGIN,
    /**
     * It keeps the quorum or the brokers running, so a controller serves it before all others. It must need
     * {@link Access#CLUSTER_ACTION}, so that a client that sends it gains only a refusal.
     */
    URGENT,
    /** A plug-in's permission for it stands while the plug-in is asked again, so that a slow one costs no election. */
    KEEPS_PERMISSION,
    /** Brokers' routine traffic. Every other write is an administrator's, and is recorded with its origin. */
    UNAUDITED,
    /** The length of the request bounds its work, so a short one needs no queue. See {@link Api#cost}. */
    WORK_BOUNDED_BY_SIZE,
    /** Its decision may take many steps. Such requests run one at a time, and others pass between the steps. */
    TAKES_STEPS,
    /** Each step stands by itself, so the rest is dropped once the caller has left. Other work is always finished. */
    STOPS_WITH_CALLER,
    /** It keeps partitions available or the cluster upgradable, and what it adds is within the heap rule's margin. */
    ADMITTED_WHEN_FULL,
    /** A full cluster must still be able to replace a node, so registrations have a heap limit of their own. */
    REGISTRATION,
    /** It has a reserve of heap for decoding, so that a broker's large request gets through whatever clients hold. */
    RESERVED_HEAP,
    /** A partition takes a few bytes to name and a few hundred to refuse, so it gets less heap for decoding. */
    LARGE_REFUSALS
}
