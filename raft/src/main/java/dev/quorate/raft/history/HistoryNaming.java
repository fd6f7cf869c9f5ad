package dev.quorate.raft.history;

import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.state.LocalReplica;
import java.util.HashSet;
import java.util.Set;

/**
 * Finds an id for a leader whose log has none, because stock Kafka founded it or the file was lost.
 *
 * <p>It takes the id of a voter whose log matches its own. It makes one up only after every voter has fetched in this
 * epoch without one. No other leader can then have made one up: that leader is among them, and would have shown it.
 */
public final class HistoryNaming {
    private final LocalReplica self;
    private final LocalHistory history;
    private final Set<Integer> nameless = new HashSet<>();

    public HistoryNaming(LocalReplica self, LocalHistory history) {
        this.self = self;
        this.history = history;
        nameless.add(self.id());
    }

    public void onVoterMatched(int voterId, SenderInfo senderInfo) {
        // A stock voter cannot say whether its directory holds an id from when it ran Quorate.
        if (history.id() != null || senderInfo.diskState() == SenderInfo.DiskState.UNSTATED) {
            return;
        }
        if (senderInfo.historyId() != null) {
            history.switchTo(senderInfo.historyId());
        } else if (nameless.add(voterId)) {
            nameIfAllHaveSpoken();
        }
    }

    public void nameIfAllHaveSpoken() {
        if (history.id() == null && nameless.containsAll(self.voters().ids())) {
            history.nameExistingLog();
        }
    }
}
