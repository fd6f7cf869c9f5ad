package dev.quorate.raft.membership;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.replication.Progress;
import dev.quorate.raft.replication.Replicator;
import dev.quorate.raft.state.VoterLists;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves a static quorum to the list in its leader's settings. Followers store whatever lists their leader shows.
 *
 * <ol>
 *   <li>Once every voter of the new list runs with it, the leader adds it to the agreed lists.
 *   <li>Once all of them have stored that, and they are a majority of each earlier list, it drops the earlier lists.
 * </ol>
 *
 * In one step, a crash could leave some voters that have dropped the old list beside a majority of the old list that
 * has never heard of the new one, and that the operator then edits back.
 */
public final class VoterListChange {
    private static final Logger LOG = LoggerFactory.getLogger(VoterListChange.class);

    private final VoterLists lists;
    private final Replicator replicator;

    public VoterListChange(VoterLists lists, Replicator replicator) {
        this.lists = lists;
        this.replicator = replicator;
    }

    /** Only fetches bring it nearer, and each causes a poll. */
    public void poll() {
        // A commit in this epoch has put all earlier ones on a majority of the new list.
        if (!lists.isChanging() || replicator.highWatermark() < 0) {
            return;
        }
        List<Integer> wanted = lists.stated();
        List<List<Integer>> joint = new ArrayList<>(lists.agreed());
        joint.remove(wanted);
        joint.add(wanted);
        boolean allHaveStored = joint.equals(lists.agreed());
        for (Progress progress : replicator.tracker().voters()) {
            ControllerInfo controller = progress.controller();
            // Stock Kafka states no list, and would hold up the change for ever.
            if (progress.endOffset() < 0
                    || (controller != null && !controller.configuredVoters().equals(wanted))) {
                return;
            }
            allHaveStored &=
                    controller == null || controller.known().agreedLists().equals(joint);
        }
        if (allHaveStored && lists.isMajority(wanted)) {
            lists.saveAgreedLists(List.of(wanted));
            LOG.info("Every voter runs with the voter list {}, which alone is in force from here on", wanted);
        } else {
            lists.saveAgreedLists(joint);
        }
    }
}
