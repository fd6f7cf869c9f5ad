package dev.quorate.raft;

import java.util.List;

/**
 * The address at which this node, when it leads, tells the others to find it. If its advertised one is not the voter
 * set's, then either the node has moved or the setting is wrong, and only its peers can tell which. So it announces the
 * advertised one unless that has failed them, and takes turns for as long as neither brings it a majority.
 */
final class OwnAddress {
    private final Core core;
    private boolean advertisedHasFailed;

    OwnAddress(Core core) {
        this.core = core;
    }

    /** Whether these endpoints would send peers elsewhere than the entry does. */
    static boolean moves(Core core, Voter entry, Voter reported) {
        return !core.endpointOf(entry)
                .address()
                .equals(core.endpointOf(reported).address());
    }

    List<Endpoint> announced() {
        Voter entry = core.voters().find(core.self.id());
        return entry != null && advertisedHasFailed ? entry.endpoints() : core.config.endpoints();
    }

    boolean announcesAdvertised() {
        return !advertisedHasFailed;
    }

    /** A leader has tried the advertised address. */
    void onProbed(boolean answered) {
        advertisedHasFailed = !answered;
    }

    /** This node has led an epoch in which no majority fetched from it. */
    void onLedInVain() {
        Voter entry = core.voters().find(core.self.id());
        advertisedHasFailed = !advertisedHasFailed
                && entry != null
                && !core.config.endpoints().isEmpty()
                && moves(core, entry, core.ownEntry());
    }
}
