package dev.quorate.raft.peers;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Voter;
import dev.quorate.raft.state.LocalReplica;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The address at which this node, when it leads, tells the others to find it. If its advertised one is not the voter
 * set's, then either the node has moved or the setting is wrong, and only its peers can tell which. So it announces the
 * advertised one unless that has failed them, and takes turns for as long as neither brings it a majority.
 */
public final class OwnAddress {
    private final LocalReplica self;
    private boolean advertisedHasFailed;

    public OwnAddress(LocalReplica self) {
        this.self = self;
    }

    public List<Endpoint> announced() {
        Voter entry = self.voters().find(self.id());
        return entry != null && advertisedHasFailed
                ? entry.endpoints()
                : self.config().endpoints();
    }

    /** The one of those at which this node's peers reach it, or else that of its entry. */
    public @Nullable Endpoint leaderEndpoint() {
        Endpoint announced = Endpoint.choose(announced(), self.config().listener());
        Voter entry = self.voters().find(self.id());
        return announced == null && entry != null ? self.endpointOf(entry) : announced;
    }

    public boolean announcesAdvertised() {
        return !advertisedHasFailed;
    }

    /** A leader has tried the advertised address. */
    public void onProbed(boolean answered) {
        advertisedHasFailed = !answered;
    }

    /** This node has led an epoch in which no majority fetched from it. */
    public void onLedWithoutMajority() {
        Voter entry = self.voters().find(self.id());
        advertisedHasFailed = !advertisedHasFailed
                && entry != null
                && !self.config().endpoints().isEmpty()
                && self.changesAddress(entry, self.ownEntry());
    }
}
