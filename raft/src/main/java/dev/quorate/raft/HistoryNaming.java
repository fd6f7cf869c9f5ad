package dev.quorate.raft;

import java.util.HashSet;
import java.util.Set;

/**
 * Finds an id for a leader whose log has none, because stock Kafka founded it or the file was lost.
 *
 * <p>It takes the id of a voter whose log matches its own. It makes one up only after every voter has fetched in this
 * epoch without one. No other leader can then have made one up: that leader is among them, and would have shown it.
 */
final class HistoryNaming {
    private final Core core;
    private final Set<Integer> nameless = new HashSet<>();

    HistoryNaming(Core core) {
        this.core = core;
        nameless.add(core.self.id());
    }

    void onVoterMatched(int voterId, SenderInfo senderInfo) {
        // A stock voter cannot say whether its directory holds an id from when it ran Quorate.
        if (core.lineage.id() != null || senderInfo.diskState() == SenderInfo.DiskState.UNSTATED) {
            return;
        }
        if (senderInfo.historyId() != null) {
            core.lineage.switchTo(senderInfo.historyId());
        } else if (nameless.add(voterId)) {
            nameIfAllHaveSpoken();
        }
    }

    void nameIfAllHaveSpoken() {
        if (core.lineage.id() == null && nameless.containsAll(core.voters().ids())) {
            core.lineage.nameExistingLog(core.random);
        }
    }
}
